#include "agent/data/cubes/report.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "agent/data/cubes/abc.h"
#include "agent/data/cubes/request.h"
#include "agent/data/cubes/rollup_state.h"
#include "agent/data/cubes/source.h"
#include "agent/data/sql/query.h"
#include "agent/data/values/types.h"
#include "arrow/type.h"
#include "common/named.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent {
namespace {

struct Obstacle {
  std::string reason;
  // A rollup step would remove it.
  bool passing = false;
};

// What keeps a rollup from giving the exact answer.
std::optional<Obstacle> ObstacleOf(const CubeModel& model, const RollupState& state,
                                   const ReportRequest& request) {
  const CubeSource source(model, *state.rollup, state.table.value_or(Table()));
  const std::string grain = EnumWord(state.rollup->grain);
  for (const Axis& axis : request.axes) {
    if (!source.Has(axis.fact_column)) return Obstacle{"it lacks the dimension " + axis.name};
  }
  for (const ReportRequest::Group& group : request.groups) {
    if (!group.period || source.Resolves(*group.period)) continue;
    return Obstacle{absl::StrCat("a ", group.name, " is not made of whole ", grain, "s")};
  }
  if (!source.Resolves(request.days)) return Obstacle{"the dates cut a " + grain};
  if (!state.built) {
    return Obstacle{state.table ? "its definition has changed" : "it was never built", true};
  }
  for (const Measure* measure : request.measures) {
    if (!source.Combined(*measure)) return Obstacle{measure->name + " cannot be added up"};
  }
  if (!AnyOverlaps(state.stale.days, request.days)) return std::nullopt;
  return Obstacle{"it is stale for " + DaysText(Merged(state.stale.days)), true};
}

absl::StatusOr<CubeSource> NamedSource(const CubeModel& model, const std::string& table,
                                       const std::vector<RollupState>& states,
                                       const ReportRequest& request) {
  std::vector<std::string> known = {model.cube->table()};
  for (const RollupState& state : states) {
    known.push_back(state.rollup->name);
    if (state.rollup->name != table) continue;
    if (const auto obstacle = ObstacleOf(model, state, request)) {
      return Refused(table, " cannot give the exact answer: ", obstacle->reason);
    }
    return CubeSource(model, *state.rollup, *state.table);
  }
  if (table == model.cube->table()) return CubeSource(model);
  return Invalid(UnknownName("table", table, known));
}

// Adds to `remark` if a rollup step would have made the answer faster.
CubeSource SmallestExactSource(const CubeModel& model, const std::vector<RollupState>& states,
                               const ReportRequest& request, std::string& remark) {
  const RollupState* best = nullptr;
  bool behind = false;
  for (const RollupState& state : states) {
    if (const auto obstacle = ObstacleOf(model, state, request)) {
      behind |= obstacle->passing;
    } else if (best == nullptr || state.entry->rows <= best->entry->rows) {
      best = &state;
    }
  }
  if (best != nullptr) return {model, *best->rollup, *best->table};
  if (behind) remark = ", as a rollup is not up to date; the `rollup` step refreshes it";
  return CubeSource(model);
}

// Only the database knows a measure's type, so it is asked for the query's columns and no row.
absl::Status RequireNumberToRank(const Statement& query, const ReportRequest& request,
                                 Connector& database) {
  WEIR_ASSIGN_OR_RETURN(
      const auto none,
      database.Query(Statement::Of("SELECT * FROM (", query, ") AS weir_report WHERE 1 = 0"), {}));
  WEIR_RETURN_IF_ERROR(NextRows(*none).status());
  if (HoldsNumbers(*none->schema()->fields()[request.groups.size()])) return absl::OkStatus();
  return Invalid("an ABC analysis ranks by the first measure, and ", request.measures[0]->name,
                 " is not a number; put a numeric measure first");
}

absl::StatusOr<Statement> QueryOf(const CubeModel& model, const v1::Report& report,
                                  const ReportRequest& request, const CubeSource& source,
                                  Connector& database) {
  std::vector<std::string> names;
  std::vector<std::string> columns;
  const auto add = [&](const std::string& name, const std::string& value) {
    names.push_back(model.dialect->QuoteName(name));
    columns.push_back(absl::StrCat(value, " AS ", names.back()));
  };
  std::vector<size_t> groups;
  for (const ReportRequest::Group& group : request.groups) {
    add(group.name, group.period ? source.Period(*group.period) : group.value);
    groups.push_back(columns.size());
  }
  for (const Measure* measure : request.measures) add(measure->name, *source.Combined(*measure));

  Statement query = absl::StrCat("SELECT ", absl::StrJoin(columns, ", "), " FROM ", source.From());
  for (const Axis& axis : request.axes) query.Append(axis.join);
  query.Append(Statement::Of(" WHERE ", source.During(request.days)));
  for (const Statement& filter : request.filters) query.Append(Statement::Of(" AND ", filter));
  if (!groups.empty()) query.Append(" GROUP BY " + absl::StrJoin(groups, ", "));
  if (report.abc()) {
    WEIR_RETURN_IF_ERROR(RequireNumberToRank(query, request, database));
    return WithAbc(query, names, groups.size(), report);
  }
  if (groups.empty()) return query;
  return Statement::Of(query, " ORDER BY ", absl::StrJoin(groups, " NULLS LAST, "), " NULLS LAST");
}

}  // namespace

absl::StatusOr<ReportPlan> PlanReport(const CubeModel& model, const v1::Report& report,
                                      Connector& database) {
  WEIR_ASSIGN_OR_RETURN(const ReportRequest request, ReportRequest::Of(model, report, database));
  WEIR_ASSIGN_OR_RETURN(const std::vector<RollupState> states, ReadRollupStates(model, database));
  std::string remark;
  WEIR_ASSIGN_OR_RETURN(const CubeSource source,
                        report.table().empty()
                            ? SmallestExactSource(model, states, request, remark)
                            : NamedSource(model, report.table(), states, request));
  WEIR_ASSIGN_OR_RETURN(Statement query, QueryOf(model, report, request, source, database));
  return ReportPlan{std::move(query), absl::StrCat("answered from ", source.name(), remark)};
}

}  // namespace weir::agent
