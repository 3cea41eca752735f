#include <algorithm>

#include "master/core/barrier.h"
#include "master/core/child_plan.h"
#include "master/core/frames.h"
#include "master/core/launch.h"
#include "master/core/stop.h"
#include "master/core/verbs.h"

namespace weir::master {
namespace {

// Few enough that agents get the first children while the rest are still being made.
constexpr int kChildrenPerTurn = 256;

bool IsSync(const v1::Start& start) {
  return start.mode() == v1::MODE_SYNC || start.mode() == v1::MODE_UNSPECIFIED;
}

// For `agent: same` in a session that has done no work yet. False while no agent is there.
bool PlaceParent(State& state, Session& session) {
  const Agent* own = state.fleet.Find(session.view().agent());
  if (own != nullptr && !own->record.lost()) return true;
  const Choice choice = state.dispatcher.placement().Choose(
      {.selector = session.record.selector(), .takes_slot = false});
  if (choice.agent == nullptr) {
    session.mutable_view().set_waiting_for(choice.reason);
    state.awaiting_agent.insert(session.id());
    return false;
  }
  state.sessions.Place(session, choice.agent->name());
  return true;
}

// Sync children go one by one, or `max_parallel` at a time, and none starts after a failure.
bool MayStartAnother(const Session& session, const v1::Start& start) {
  if (session.frame().children_made() >= session.frame().child_total()) return false;
  return !IsSync(start) || (session.barrier->failed == 0 &&
                            session.barrier->pending.size() < std::max(start.max_parallel(), 1U));
}

// Done when no more children may be started for now.
MaybeOutcome StartChildren(State& state, Session& session, const v1::Start& start) {
  std::optional<uint32_t> max_parallel;
  if (!IsSync(start) && start.has_max_parallel()) max_parallel = start.max_parallel();
  for (int made = 0; MayStartAnother(session, start); ++made) {
    if (made == kChildrenPerTurn) {
      state.sessions.Wake(session.id());
      return std::nullopt;
    }
    if (start.agent() == "same" && !PlaceParent(state, session)) return std::nullopt;
    absl::StatusOr<std::unique_ptr<Session>> draft = DraftNextChild(state, session, start);
    if (!draft.ok()) return Failed(draft.status().message());
    const Session* child = LaunchChild(state, session, *std::move(draft), max_parallel);
    if (IsSync(start)) AddMember(state, session, child->id(), ChildRecordOf(child->record));
  }
  return Done();
}

}  // namespace

MaybeOutcome PursueStart(State& state, Session& session, const v1::Step& step) {
  const v1::Start& start = step.start();
  if (MaybeOutcome planned = PlanChildren(state, session, start); !IsDone(planned)) {
    return planned;
  }
  if (IsSync(start) && !session.barrier) ArmOverOwnChildren(state, session);
  if (IsInterrupted(session)) return IsSync(start) ? StopOwnChildren(state, session) : Cancelled();

  MaybeOutcome outcome = StartChildren(state, session, start);
  if (!IsDone(outcome)) return outcome;
  if (IsSync(start)) {
    if (!session.barrier->pending.empty()) {
      session.mutable_view().set_waiting_for(
          DescribePending(state, session.barrier->pending, session.barrier->pending.size()));
      return std::nullopt;
    }
    outcome = Judge(state, *session.barrier, 1);
  }
  if (outcome->status() != v1::STATUS_FAILED) ForgetPlan(state, session, start);
  return outcome;
}

}  // namespace weir::master
