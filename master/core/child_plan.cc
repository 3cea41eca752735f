#include "master/core/child_plan.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "absl/container/btree_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "common/named.h"
#include "common/project/resolve.h"
#include "common/status.h"
#include "master/core/frames.h"
#include "master/core/launch.h"
#include "master/core/scope.h"
#include "master/core/verbs.h"
#include "master/core/work.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

// A stored plan is a list of these lists.
enum PlanPart : uint8_t { kScenarios, kItems, kWeights };

bool IsStored(const v1::Start& start) {
  return !start.keyword().empty() || (start.has_for_each() && !start.for_each().has_count());
}

std::string PlanKey(const Session& session) {
  return Key(Table::kItems, session.id(), session.frame().run().number());
}

// The enabled scenarios with the keyword, each after those that it needs.
absl::StatusOr<v1::Value> ScenariosWithKeyword(const State& state, const Session& session,
                                               const v1::Start& start) {
  const std::string& context = start.context().empty() ? session.view().context() : start.context();
  absl::btree_map<std::string_view, const v1::Scenario*> left;
  bool any = false;
  for (const v1::Scenario& scenario : session.revision->project().scenarios()) {
    if (&scenario == session.scenario) continue;
    if (std::ranges::count(scenario.keywords(), start.keyword()) == 0) continue;
    any = true;
    if (state.catalog.IsEnabled(scenario.name(), context)) left[scenario.name()] = &scenario;
  }
  if (!any && !start.allow_none()) {
    return NotFound("no scenario has the keyword '", start.keyword(),
                    "'; `allow_none: true` lets that pass");
  }
  v1::Value ordered;
  const std::function<void(std::string_view)> add = [&](std::string_view name) {
    const auto entry = left.extract(name);
    if (entry.empty()) return;
    for (const std::string& need : entry.mapped()->needs()) add(need);
    *ordered.add_items() = TextValue(name);
  };
  while (!left.empty()) add(left.begin()->first);
  return ordered;
}

MaybeOutcome FindItems(State& state, Session& session, const v1::ForEach& each, v1::Value& items,
                       v1::Value& weights) {
  if (each.query().empty()) {
    items = *ConvertValue(each.items(), v1::VALUE_TYPE_LIST);
    return Done();
  }
  const std::unique_ptr<v1::Result> result = AwaitWork(state, session, v1::WORK_KIND_ITEMS);
  if (!result) return std::nullopt;
  if (HasFailed(result->status())) return OutcomeOf(*result);
  items.mutable_items()->Swap(result->mutable_items());
  for (const double weight : result->weights()) {
    *weights.add_items() = TextValue(absl::StrFormat("%.15g", weight));
  }
  const auto is_short = [&](const v1::Value& row) {
    return row.items_size() < each.columns_size();
  };
  if (std::ranges::any_of(items.items(), is_short)) {
    return Failed("the agent gave no `columns`; upgrade weir on it");
  }
  return Done();
}

MaybeOutcome MakePlan(State& state, Session& session, const v1::Start& start, v1::Value& plan) {
  v1::Value& scenarios = *plan.add_items();
  v1::Value& items = *plan.add_items();
  uint64_t total = 1;
  if (start.for_each().has_count()) {
    total = start.for_each().count();
  } else if (start.has_for_each()) {
    const MaybeOutcome found =
        FindItems(state, session, start.for_each(), items, *plan.add_items());
    if (!IsDone(found)) return found;
    total = items.items_size();
  }
  absl::Status room = CheckRoomForChildren(session, total, start.mode());
  if (room.ok() && !start.keyword().empty()) {
    absl::StatusOr<v1::Value> found = ScenariosWithKeyword(state, session, start);
    if (!found.ok()) return Failed(found.status().message());
    scenarios = *std::move(found);
    total *= scenarios.items_size();
    room = CheckRoomForChildren(session, total, start.mode());
  }
  if (!room.ok()) return Failed(room.message());
  session.frame().set_child_total(total);
  if (IsStored(start)) state.writes.Put(PlanKey(session), plan);
  return Done();
}

// A `keyword` starts many scenarios, and each takes the parameters that it knows.
void KeepKnownParameters(const Session& parent, const v1::Scenario& scenario, v1::Start& start) {
  NamedValues known;
  for (const v1::NamedValue& entry : start.params()) {
    if (FindNamed(scenario.params(), entry.name()) != nullptr ||
        FindNamed(parent.settings->project().variables(), entry.name()) != nullptr) {
      *known.Add() = entry;
    }
  }
  *start.mutable_params() = std::move(known);
}

absl::StatusOr<std::unique_ptr<Session>> DraftByKeyword(State& state, Session& session,
                                                        v1::Start start) {
  ChildPlan& plan = *session.child_plan;
  const auto& names = plan.scenarios;
  const size_t position = plan.made.size() % names.size();
  WEIR_ASSIGN_OR_RETURN(const v1::Scenario* scenario,
                        session.revision->FindScenario(names[position]));
  start.set_scenario(scenario->name());
  KeepKnownParameters(session, *scenario, start);
  WEIR_ASSIGN_OR_RETURN(std::unique_ptr<Session> child, DraftChild(state, session, start));
  for (const std::string& need : scenario->needs()) {
    const size_t at = std::ranges::find(names, need) - names.begin();
    if (at < position) child->record.add_needs(plan.made[plan.made.size() - position + at]);
  }
  plan.made.push_back(child->id());
  return child;
}

}  // namespace

MaybeOutcome PlanChildren(State& state, Session& session, const v1::Start& start) {
  if (session.child_plan) return Done();
  v1::Value stored;
  if (!session.frame().has_child_total()) {
    const MaybeOutcome made = MakePlan(state, session, start, stored);
    if (!IsDone(made)) return made;
  } else if (IsStored(start)) {
    stored = Read<v1::Value>(state.writes, PlanKey(session)).value_or(stored);
  }
  while (stored.items_size() <= kWeights) stored.add_items();

  ChildPlan& plan = *(session.child_plan = std::make_unique<ChildPlan>());
  plan.items = std::move(*stored.mutable_items(kItems));
  for (const v1::Value& weight : stored.items(kWeights).items()) {
    std::ignore = absl::SimpleAtod(weight.text(), &plan.weights.emplace_back());
  }
  for (const v1::Value& name : stored.items(kScenarios).items()) {
    plan.scenarios.push_back(name.text());
  }
  if (start.has_for_each() && session.step().has_templates()) {
    plan.step = session.step();
    plan.step.mutable_start()->clear_for_each();
  }
  if (!plan.scenarios.empty()) {
    ForEachOwnChild(state, session, [&](SessionId id, const auto&) { plan.made.push_back(id); });
  }
  return Done();
}

absl::StatusOr<std::unique_ptr<Session>> DraftNextChild(State& state, Session& session,
                                                        const v1::Start& start) {
  const ChildPlan& plan = *session.child_plan;
  v1::Step for_item;
  const int index = static_cast<int>(session.frame().children_made() /
                                     std::max<size_t>(1, plan.scenarios.size()));
  if (plan.step.has_start()) {
    const auto lookup = [&](std::string_view name) -> std::optional<v1::Value> {
      const auto& columns = start.for_each().columns();
      if (const auto column = std::ranges::find(columns, name); column != columns.end()) {
        return plan.items.items(index).items(static_cast<int>(column - columns.begin()));
      }
      if (name != "item") return LookUp(state, session, name);
      return index < plan.items.items_size() ? plan.items.items(index) : IntValue(index + 1);
    };
    WEIR_ASSIGN_OR_RETURN(for_item, ResolveStep(plan.step, lookup));
    for_item.mutable_start()->set_mode(start.mode());
  }
  const v1::Start& own = for_item.has_start() ? for_item.start() : start;
  auto child = plan.scenarios.empty() ? DraftChild(state, session, own)
                                      : DraftByKeyword(state, session, own);
  if (child.ok() && !plan.weights.empty()) (*child)->mutable_view().set_weight(plan.weights[index]);
  return child;
}

void ForgetPlan(State& state, const Session& session, const v1::Start& start) {
  if (IsStored(start)) state.writes.Delete(PlanKey(session));
}

}  // namespace weir::master
