#include "master/core/lifecycle.h"

#include <algorithm>

#include "common/text.h"
#include "master/core/admission.h"
#include "master/core/alerts.h"
#include "master/core/barrier.h"
#include "master/core/flow.h"
#include "master/core/frames.h"
#include "master/core/resume.h"
#include "master/core/scope.h"
#include "master/core/stop.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

bool IsJoin(v1::Phase phase) { return phase == v1::PHASE_JOIN || phase == v1::PHASE_LAST_JOIN; }

// Waits for every sync and async child, and judges the async ones that no barrier took.
MaybeOutcome Join(State& state, Session& session) {
  v1::SessionRecord& record = session.record;
  if (!session.awaited_children.empty()) {
    if (record.admitted()) MarkSessionRunning(state, session);
    session.mutable_view().set_waiting_for(
        DescribePending(state, session.awaited_children, record.child_count()));
    return std::nullopt;
  }
  const bool judged_already =
      record.phase() == v1::PHASE_LAST_JOIN && session.scenario->finally().empty();
  if (record.has_failure() || judged_already ||
      record.last_async_child() <= record.taken_through()) {
    return Done();
  }
  const Barrier& barrier = ArmBarrier(session);
  ScanChildren(state.writes, session.id(), record.taken_through(),
               [&](SessionId id, const v1::ChildRecord& child) {
                 if (child.mode() == v1::MODE_ASYNC && child.taken_by() == 0 && !child.replaced()) {
                   AddMember(state, session, id, child);
                 }
                 return true;
               });
  v1::Outcome outcome = Judge(state, barrier, 1);
  session.barrier.reset();
  if (outcome.status() == v1::STATUS_WARNING) Warn(session, outcome);
  return outcome;
}

void NoteFailure(State& state, Session& session, const v1::Outcome& outcome) {
  v1::SessionRecord& record = session.record;
  if (!record.has_failure()) {
    *record.mutable_failure() = outcome;
  } else if (outcome.status() == v1::STATUS_FAILED) {
    // A handler failed too, or a stop found a step's outcome unknown.
    absl::StrAppend(record.mutable_failure()->mutable_error(), "\nthen ", outcome.error());
  }
  StopQueuedChildren(state, session);
}

v1::Phase NextPhase(const v1::SessionRecord& record) {
  const v1::Phase phase = record.phase();
  if (phase == v1::PHASE_FINALLY) return v1::PHASE_LAST_JOIN;
  if (record.failure().status() == v1::STATUS_FAILED && !record.on_failure_ran() &&
      !record.stopping()) {
    return v1::PHASE_ON_FAILURE;
  }
  return phase == v1::PHASE_JOIN ? v1::PHASE_FINALLY : v1::PHASE_JOIN;
}

void EnterNextPhase(Session& session) {
  v1::SessionRecord& record = session.record;
  record.set_phase(NextPhase(record));
  record.set_interrupted(false);
  if (record.phase() == v1::PHASE_ON_FAILURE) record.set_on_failure_ran(true);
  if (record.phase() == v1::PHASE_FINALLY) record.clear_deadline();
  if (record.has_failure() && !session.ListAt(0).empty()) {
    SetOwnVariable(session, "error", TextValue(record.failure().error()));
  }
}

v1::Outcome FinalOutcome(Session& session) {
  const v1::SessionRecord& record = session.record;
  if (record.has_failure()) return record.failure();
  // However it came to be passed over, a failed child is never hidden behind `done`.
  if (record.failed_children() > 0) {
    Warn(session, MakeOutcome(v1::STATUS_WARNING,
                              Counted(record.failed_children(), "child", "children"), " failed"));
  }
  return record.has_warning() ? MakeOutcome(v1::STATUS_WARNING, record.warning().error()) : Done();
}

void End(State& state, Session& session) {
  const v1::Outcome outcome = FinalOutcome(session);
  if (outcome.status() != v1::STATUS_CANCELLED && outcome.status() != v1::STATUS_SKIPPED) {
    MarkSessionRunning(state, session);
  }
  session.mutable_view().set_error(outcome.error());
  session.record.clear_deadline();
  RaiseEnd(state, session, outcome.status());
  LeaveGates(state, session);

  const SessionId id = session.id();
  const SessionId root = session.view().root_id();
  const auto watchers = std::move(session.watchers);
  const v1::ChildRecord ended = state.sessions.End(session, outcome.status(), state.now);
  for (const SessionId watcher : watchers) TellWatcher(state, watcher, id, ended);
  state.decisions.ended_sessions.push_back(id);
  if (!state.sessions.TreeIsLive(root)) state.decisions.ended_trees.push_back(root);
}

}  // namespace

void TakeTurn(State& state, Session& session) {
  v1::SessionRecord& record = session.record;
  state.sessions.Touch(session);
  session.mutable_view().clear_waiting_for();
  for (const SessionId id : std::exchange(session.cache_waiters, {})) state.sessions.Wake(id);
  ExpireDeadlines(state, session);

  if (!record.admitted() && !record.has_failure()) {
    const MaybeOutcome admission = SeekAdmission(state, session);
    if (!admission) return;
    if (admission->status() != v1::STATUS_DONE) {
      Abandon(state, session, *admission);
      StopQueuedChildren(state, session);
    }
  }
  while (const MaybeOutcome outcome =
             IsJoin(record.phase()) ? Join(state, session) : RunSteps(state, session)) {
    if (HasFailed(outcome->status())) NoteFailure(state, session, *outcome);
    if (outcome->status() == v1::STATUS_SKIPPED && !record.has_failure()) {
      *record.mutable_failure() = *outcome;
    }
    // With no step to blame, it resumes where it waits for its children.
    if (record.has_failure() && !record.has_resume()) {
      SaveResumePoint(session, {});
      record.mutable_resume()->set_phase(std::max(record.phase(), v1::PHASE_JOIN));
    }
    if (record.phase() == v1::PHASE_LAST_JOIN) return End(state, session);
    EnterNextPhase(session);
  }
  SetTimer(state, session);
}

}  // namespace weir::master
