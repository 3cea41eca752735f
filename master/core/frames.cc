#include "master/core/frames.h"

#include <algorithm>

#include "common/project/fields.h"
#include "common/project/resolve.h"
#include "common/time.h"
#include "master/core/scope.h"
#include "master/records/records.h"

namespace weir::master {

void EnterStep(Session& session, uint32_t index) {
  v1::SessionRecord& record = session.record;
  const int depth = record.frames_size();
  const v1::Step& step = *session.ListAt(depth)[index];
  record.set_last_step_number(record.last_step_number() + 1);
  v1::Frame& frame = *record.add_frames();
  frame.set_index(index);
  frame.set_taken_before(record.taken_through());
  v1::StepRun& run = *frame.mutable_run();
  run.set_number(record.last_step_number());
  run.set_name(step.name());
  run.set_verb(project::VerbName(step));
  run.set_depth(depth);
  run.set_status(v1::STATUS_QUEUED);
}

v1::Frame LeaveStep(State& state, Session& session, const v1::Outcome& outcome) {
  v1::Frame frame = std::move(session.frame());
  session.record.mutable_frames()->RemoveLast();
  v1::StepRun& run = *frame.mutable_run();
  run.set_status(outcome.status());
  run.set_error(outcome.error());
  *run.mutable_ended_at() = ToProto(state.now);
  state.writes.Put(Key(Table::kSteps, session.id(), run.number()), run);
  return frame;
}

void ClearAttempt(v1::Frame& frame) {
  frame.set_in_attempt(false);
  frame.set_timed_out(false);
  frame.set_warned(false);
  frame.clear_deadline();
  frame.clear_verdict();
  frame.clear_building_cache();
}

void EndAttempt(Session& session) {
  session.resolved_step.reset();
  session.barrier.reset();
  session.child_plan.reset();
  session.result.reset();
}

void ForEachOwnChild(const State& state, const Session& session,
                     absl::FunctionRef<void(SessionId, const v1::ChildRecord&)> visit) {
  const v1::Frame& frame = session.frame();
  if (frame.children_made() == 0) return;
  ScanChildren(state.writes, session.id(), frame.first_child() - 1,
               [&](SessionId id, const v1::ChildRecord& child) {
                 if (child.parent_step() == frame.run().number()) visit(id, child);
                 return true;
               });
}

void MarkSessionRunning(State& state, Session& session) {
  if (session.view().status() == v1::STATUS_RUNNING) return;
  state.sessions.MarkRunning(session, state.now);
  if (session.entry == nullptr && session.scenario->has_timeout()) {
    *session.record.mutable_deadline() =
        ToProto(state.steady + FromProto(session.scenario->timeout()));
    SetTimer(state, session);
  }
}

void MarkStepRunning(State& state, Session& session) {
  MarkSessionRunning(state, session);
  v1::StepRun& run = *session.frame().mutable_run();
  run.set_status(v1::STATUS_RUNNING);
  if (!run.has_started_at()) *run.mutable_started_at() = ToProto(state.now);
}

void StartStepTimeout(const State& state, v1::Frame& frame, const v1::Step& step) {
  if (step.has_timeout()) {
    *frame.mutable_deadline() = ToProto(state.steady + FromProto(step.timeout()));
  }
}

void StartBlockTimeouts(const State& state, Session& session) {
  const auto lookup = [&](std::string_view name) { return LookUp(state, session, name); };
  for (int depth = 0; depth + 1 < session.record.frames_size(); ++depth) {
    v1::Frame& frame = *session.record.mutable_frames(depth);
    const auto block = ResolveStep(*session.ListAt(depth)[frame.index()], lookup);
    if (block.ok()) StartStepTimeout(state, frame, *block);
  }
}

bool IsInterrupted(const Session& session) {
  return IsInterruptedFromOutside(session) || session.frame().timed_out();
}

bool IsInterruptedFromOutside(const Session& session) {
  const auto& frames = session.record.frames();
  return session.record.interrupted() ||
         std::any_of(frames.begin(), frames.end() - 1,
                     [](const v1::Frame& frame) { return frame.timed_out(); });
}

void Pause(const State& state, Session& session, absl::Duration duration) {
  *session.frame().mutable_pause_until() = ToProto(state.steady + duration);
}

bool IsPaused(const State& state, Session& session, std::string_view what) {
  v1::Frame& frame = session.frame();
  if (!frame.has_pause_until()) return false;
  const absl::Duration left = FromProto(frame.pause_until()) - state.steady;
  if (left <= absl::ZeroDuration() || IsInterrupted(session)) {
    frame.clear_pause_until();
    return false;
  }
  session.mutable_view().set_waiting_for(
      absl::StrCat(what, ", at ", InstantText(state.now + left)));
  return true;
}

void SetTimer(State& state, Session& session) {
  absl::Time first = absl::InfiniteFuture();
  if (session.record.has_deadline()) first = FromProto(session.record.deadline());
  for (const v1::Frame& frame : session.record.frames()) {
    if (frame.has_deadline()) first = std::min(first, FromProto(frame.deadline()));
    if (frame.has_pause_until()) first = std::min(first, FromProto(frame.pause_until()));
  }
  state.sessions.SetTimer(session, first);
}

}  // namespace weir::master
