#include "cli/parts/plan.h"

#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "cli/parts/step_summary.h"
#include "common/json/message_json.h"
#include "common/limits.h"
#include "common/named.h"
#include "common/project/fields.h"
#include "common/project/version.h"
#include "common/status.h"
#include "common/time.h"

namespace weir::cli {
namespace {

using Steps = google::protobuf::RepeatedPtrField<v1::Step>;
using Scenarios = std::vector<const v1::Scenario*>;

class Planner {
 public:
  explicit Planner(const v1::Project& project) {
    for (const v1::Scenario& scenario : project.scenarios()) {
      by_name_[scenario.name()] = {&scenario};
      for (const std::string_view keyword : scenario.keywords()) {
        Scenarios& known = by_keyword_[keyword];
        if (known.empty() || known.back() != &scenario) known.push_back(&scenario);
      }
    }
  }

  PlannedStep OfScenario(const v1::Scenario& scenario, uint32_t depth) {
    PlannedStep planned{.name = std::string(scenario.name()), .verb = "scenario"};
    if (depth >= kMaxTreeDepth) return planned;
    if (!listed_.insert(&scenario).second) {
      planned.detail = "as above";
      return planned;
    }
    planned.steps = OfSteps(scenario.steps(), depth);
    for (const auto& [name, steps] :
         {std::pair{"on_failure", &scenario.on_failure()}, {"finally", &scenario.finally()}}) {
      if (steps->empty()) continue;
      planned.steps.push_back({.name = name, .verb = name, .steps = OfSteps(*steps, depth)});
    }
    return planned;
  }

 private:
  std::vector<PlannedStep> OfSteps(const Steps& steps, uint32_t depth) {
    std::vector<PlannedStep> planned;
    for (const v1::Step& step : steps) {
      planned.push_back({.name = std::string(step.name()),
                         .verb = std::string(project::VerbName(step)),
                         .detail = SummaryOf(step),
                         .steps = Inside(step, depth)});
    }
    return planned;
  }

  std::vector<PlannedStep> Inside(const v1::Step& step, uint32_t depth) {
    if (step.has_parallel()) return OfSteps(step.parallel().steps(), depth);
    if (step.has_steps()) return OfSteps(step.steps().steps(), depth);
    std::vector<PlannedStep> started;
    if (!step.has_start()) return started;
    const v1::Start& start = step.start();
    for (const v1::Scenario* scenario :
         start.keyword().empty() ? by_name_[start.scenario()] : by_keyword_[start.keyword()]) {
      started.push_back(OfScenario(*scenario, depth + 1));
    }
    return started;
  }

  // Looking up an unknown name adds it, which must not move the lists that are being walked.
  absl::node_hash_map<std::string_view, Scenarios> by_name_;
  absl::node_hash_map<std::string_view, Scenarios> by_keyword_;
  absl::flat_hash_set<const v1::Scenario*> listed_;
};

absl::StatusOr<NamedValues> PlanParameters(const v1::Project& project, const v1::Scenario& scenario,
                                           const NamedValues& given) {
  NamedValues params;
  for (const v1::NamedValue& param : given) {
    if (FindNamed(scenario.params(), param.name()) != nullptr) continue;
    const v1::Declaration* variable = FindNamed(project.variables(), param.name());
    if (variable == nullptr) {
      return Invalid(UnknownName("parameter", param.name(), NamesOf(scenario.params())));
    }
    WEIR_ASSIGN_OR_RETURN(v1::Value value, ConformValue(param.value(), *variable));
    SetValue(params, param.name(), std::move(value));
  }
  for (const v1::Declaration& declared : scenario.params()) {
    const v1::NamedValue* param = FindNamed(given, declared.name());
    if (param == nullptr && !declared.has_default_()) {
      return Invalid(scenario.name(), " needs the parameter '", declared.name(), "'; pass -p ",
                     declared.name(), "=VALUE");
    }
    WEIR_ASSIGN_OR_RETURN(
        v1::Value value,
        ConformValue(param == nullptr ? declared.default_() : param->value(), declared));
    SetValue(params, declared.name(), std::move(value));
  }
  return params;
}

Outline StepOutline(const PlannedStep& step) {
  Outline row{.name = Line(step.name, step.verb == "scenario" ? Style::kBold : Style::kPlain),
              .facts = Line(step.detail, Style::kDim)};
  for (const PlannedStep& inner : step.steps) row.branches.push_back(StepOutline(inner));
  return row;
}

void WriteSteps(JsonWriter& json, const std::vector<PlannedStep>& steps) {
  json.Key("steps").BeginArray();
  for (const PlannedStep& step : steps) {
    json.BeginObject().Key("name").Text(step.name).Key("verb").Text(step.verb);
    WriteSteps(json.Key("detail").TextOrNull(step.detail), step.steps);
    json.EndObject();
  }
  json.EndArray();
}

}  // namespace

absl::StatusOr<Plan> MakePlan(const v1::Project& project, const v1::StartSessionRequest& request) {
  const v1::Scenario* scenario = FindNamed(project.scenarios(), request.scenario());
  if (scenario == nullptr) {
    return NotFound(UnknownName("scenario", request.scenario(), NamesOf(project.scenarios())));
  }
  const std::string_view version = request.version();
  if (!version.empty() && !MeansNewest(version) && version != scenario->version()) {
    return Invalid("--dry-run reads the project's files, and they do not hold version ", version);
  }
  if (request.context().empty() && project.require_context()) {
    return Invalid("this project requires a context; pass --context");
  }
  if (!request.context().empty() && FindNamed(project.contexts(), request.context()) == nullptr) {
    return NotFound(UnknownName("context", request.context(), NamesOf(project.contexts())));
  }
  if (!request.today().empty()) WEIR_RETURN_IF_ERROR(ParseDate(request.today()).status());
  WEIR_ASSIGN_OR_RETURN(NamedValues params, PlanParameters(project, *scenario, request.params()));
  return Plan{std::move(params), Planner(project).OfScenario(*scenario, 0)};
}

Outline PlanOutline(const Plan& plan) {
  Outline outline = StepOutline(plan.scenario);
  for (const v1::NamedValue& param : plan.params) {
    outline.facts.Add(absl::StrCat(param.name(), "=", ValueText(param.value()), " "));
  }
  return outline;
}

void WritePlan(JsonWriter& json, const Plan& plan) {
  json.BeginObject().Key("scenario").Text(plan.scenario.name).Key("params").BeginObject();
  for (const v1::NamedValue& param : plan.params) WriteValue(json.Key(param.name()), param.value());
  WriteSteps(json.EndObject(), plan.scenario.steps);
  json.EndObject();
}

}  // namespace weir::cli
