#include "agent/data/cubes/request.h"

#include <algorithm>
#include <map>

#include "common/named.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent {
namespace {

std::map<std::string, v1::Grain> PeriodsByName() {
  std::map<std::string, v1::Grain> periods;
  for (int grain = v1::GRAIN_DAY; grain <= v1::Grain_MAX; ++grain) {
    periods[EnumWord(static_cast<v1::Grain>(grain))] = static_cast<v1::Grain>(grain);
  }
  return periods;
}

// `others` are names that the error may suggest besides the dimensions.
absl::StatusOr<Axis> UseAxis(const CubeModel& model, const std::string& name,
                             const std::vector<std::string>& others, Connector& database,
                             std::vector<Axis>& axes) {
  const auto used = std::ranges::find(axes, name, &Axis::name);
  if (used != axes.end()) return *used;
  const v1::Dimension* const dimension = FindNamed(model.cube->dimensions(), name);
  if (dimension == nullptr) {
    std::vector<std::string> known = NamesOf(model.cube->dimensions());
    known.insert(known.end(), others.begin(), others.end());
    return Invalid(UnknownName("dimension", name, known));
  }
  WEIR_ASSIGN_OR_RETURN(Axis axis, Axis::Of(model, *dimension, axes.size(), database));
  return axes.emplace_back(std::move(axis));
}

absl::Status RefuseRepeatedColumns(const ReportRequest& request, bool abc) {
  std::vector<std::string> names;
  if (abc) names = {"share", "cumulative", "class"};
  for (const ReportRequest::Group& group : request.groups) names.push_back(group.name);
  for (const Measure* measure : request.measures) names.push_back(measure->name);
  std::ranges::sort(names);
  const auto twice = std::ranges::adjacent_find(names);
  if (twice == names.end()) return absl::OkStatus();
  return Invalid("the report would have two columns named ", *twice);
}

}  // namespace

absl::StatusOr<ReportRequest> ReportRequest::Of(const CubeModel& model, const v1::Report& report,
                                                Connector& database) {
  ReportRequest request;
  WEIR_ASSIGN_OR_RETURN(request.days, ParseWindow(report.from(), report.to()));
  const std::vector<std::string> all = NamesOf(model.cube->measures());
  for (const std::string& name : report.measures().empty() ? all
                                                           : std::vector(report.measures().begin(),
                                                                         report.measures().end())) {
    const auto measure = std::ranges::find(model.measures, name, &Measure::name);
    if (measure == model.measures.end()) return Invalid(UnknownName("measure", name, all));
    request.measures.push_back(&*measure);
  }
  const std::map<std::string, v1::Grain> periods = PeriodsByName();
  std::vector<std::string> period_names;
  period_names.reserve(periods.size());
  for (const auto& [name, grain] : periods) period_names.push_back(name);
  for (const std::string& name : report.by()) {
    if (periods.contains(name)) {
      request.groups.push_back({.name = name, .period = periods.at(name)});
      continue;
    }
    WEIR_ASSIGN_OR_RETURN(const Axis axis,
                          UseAxis(model, name, period_names, database, request.axes));
    request.groups.push_back({.name = name, .value = axis.value});
  }
  std::map<std::string, std::vector<std::string>> wanted;
  for (const v1::Report::Filter& filter : report.where()) {
    std::vector<std::string>& values = wanted[filter.dimension()];
    values.insert(values.end(), filter.values().begin(), filter.values().end());
  }
  for (const auto& [name, values] : wanted) {
    WEIR_ASSIGN_OR_RETURN(const Axis axis, UseAxis(model, name, {}, database, request.axes));
    WEIR_ASSIGN_OR_RETURN(request.filters.emplace_back(), axis.IsOneOf(values));
  }
  WEIR_RETURN_IF_ERROR(RefuseRepeatedColumns(request, report.abc()));
  return request;
}

}  // namespace weir::agent
