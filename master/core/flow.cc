#include "master/core/flow.h"

#include <algorithm>
#include <cmath>

#include "common/time.h"
#include "master/core/appends.h"
#include "master/core/frames.h"
#include "master/core/replacement.h"
#include "master/core/restart.h"
#include "master/core/resume.h"
#include "master/core/scope.h"
#include "master/core/verbs.h"
#include "master/core/work.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

// A loop of steps that never wait must still let other sessions, and a stop, have their turn.
constexpr int kStepsPerTurn = 64;
constexpr absl::Duration kLongestRetryDelay = absl::Hours(24 * 365);

bool RunsOnAgent(const v1::Step& step) { return step.verb_case() >= v1::Step::kLog; }

MaybeOutcome PursueVerb(State& state, Session& session, const v1::Step& step) {
  switch (step.verb_case()) {
    case v1::Step::kStart:
      return PursueStart(state, session, step);
    case v1::Step::kParallel:
      return PursueParallel(state, session, step);
    case v1::Step::kWait:
      return PursueWait(state, session, step);
    case v1::Step::kUntil:
      return PursueUntil(state, session, step);
    case v1::Step::kFail:
      return Failed(step.fail().empty() ? "a `fail` step with no message" : step.fail());
    case v1::Step::kSleep:
      if (IsPaused(state, session, "the end of its sleep")) return std::nullopt;
      return IsInterrupted(session) ? Cancelled() : Done();
    case v1::Step::kSteps:
      if (session.step().steps().steps().empty()) return Done();
      EndAttempt(session);
      EnterStep(session, 0);
      return std::nullopt;
    default:
      return PursueWork(state, session, step);
  }
}

// Done when the step is to be attempted now.
MaybeOutcome ClearForAttempt(State& state, Session& session) {
  v1::Frame& frame = session.frame();
  if (IsPaused(state, session, "its next try")) return std::nullopt;
  // A skip is used up, or the later laps of a loop would lose their work too.
  auto& skips = *session.record.mutable_skips();
  if (const auto used = std::ranges::remove(skips, frame.run().name()); !used.empty()) {
    skips.erase(used.begin(), used.end());
    return MakeOutcome(v1::STATUS_SKIPPED, "passed over by a restart");
  }
  if (!session.step().if_().empty() && !frame.condition_held()) {
    const std::unique_ptr<v1::Result> result = AwaitWork(state, session, v1::WORK_KIND_CONDITION);
    if (!result) return std::nullopt;
    if (HasFailed(result->status())) return OutcomeOf(*result);
    if (!result->holds()) return MakeOutcome(v1::STATUS_SKIPPED);
    frame.set_condition_held(true);
  }
  return IsInterrupted(session) ? Cancelled() : Done();
}

void BeginAttempt(State& state, Session& session, const v1::Step& step) {
  v1::Frame& frame = session.frame();
  // A work step's time counts from when an agent gets it.
  if (!RunsOnAgent(step)) MarkStepRunning(state, session);
  if (!RunsOnAgent(step) || step.has_until()) StartStepTimeout(state, frame, step);
  if (step.has_sleep()) Pause(state, session, FromProto(step.sleep()));
  if (frame.retries_used() > 0 && frame.children_made() > 0) ReviveOwnChildren(state, session);
  if (frame.retries_used() > 0 && step.has_steps()) UndoTriesOfBlock(state, session);
}

MaybeOutcome Pursue(State& state, Session& session) {
  v1::Frame& frame = session.frame();
  const bool begins = !frame.in_attempt();
  if (begins) {
    MaybeOutcome cleared = ClearForAttempt(state, session);
    if (!IsDone(cleared)) return cleared;
    frame.set_in_attempt(true);
    frame.mutable_run()->set_attempts(frame.run().attempts() + 1);
    frame.mutable_run()->clear_error();
  }
  const absl::StatusOr<const v1::Step*> step = ResolvedStep(state, session);
  if (!step.ok()) {
    // After a recovery, a changed variable can spoil a step that an agent already has.
    if (session.record.has_work() || session.result) {
      return PursueWork(state, session, session.step());
    }
    return Failed(step.status().message());
  }
  if (begins) BeginAttempt(state, session, **step);
  return PursueVerb(state, session, **step);
}

bool ScheduleRetry(State& state, Session& session, const v1::Retry& retry,
                   const v1::Outcome& outcome) {
  v1::Frame& frame = session.frame();
  if (frame.holds_unknown() || frame.retries_used() >= retry.count()) return false;
  const double growth = retry.has_backoff() ? std::pow(retry.backoff(), frame.retries_used()) : 1;
  Pause(state, session,
        retry.has_delay() ? std::min(FromProto(retry.delay()) * growth, kLongestRetryDelay)
                          : absl::ZeroDuration());
  frame.set_retries_used(frame.retries_used() + 1);
  frame.mutable_run()->set_error(outcome.error());
  ClearAttempt(frame);
  MarkStepRunning(state, session);
  return true;
}

// Enters the step that follows, or returns how the list ended.
MaybeOutcome GoOn(Session& session, uint32_t from, std::string_view link) {
  const StepList list = session.ListAt(session.record.frames_size());
  const size_t next = link.empty() ? from + 1 : link == "end" ? list.size() : IndexOf(list, link);
  if (next >= list.size()) return Done();
  if (next <= from) BeginLap(session, list.subspan(next, from - next + 1));
  EnterStep(session, next);
  return std::nullopt;
}

// Applies the current step's outcome. If that ends its list, this returns the list's outcome.
// `unwound` gathers the frames that a failure has passed through, innermost first.
MaybeOutcome Conclude(State& state, Session& session, v1::Outcome outcome,
                      std::vector<v1::Frame>& unwound) {
  const v1::Step& written = session.step();
  const bool may_recover = !IsInterruptedFromOutside(session);
  const bool failed = HasFailed(outcome.status());
  bool names_its_step = !unwound.empty();
  if (failed && may_recover) {
    const v1::Step& step = *ResolvedStep(state, session).value_or(&written);
    if (session.frame().timed_out() && outcome.status() == v1::STATUS_CANCELLED) {
      const bool has_detail = !names_its_step && !outcome.error().empty();
      outcome = Failed("timed out after ", DurationText(FromProto(step.timeout())),
                       has_detail ? absl::StrCat("; ", outcome.error()) : "");
      names_its_step = false;
    }
    if (ScheduleRetry(state, session, step.retry(), outcome)) {
      EndAttempt(session);
      return std::nullopt;
    }
  }
  EndAttempt(session);
  if (outcome.status() == v1::STATUS_DONE && session.frame().warned()) {
    outcome.set_status(v1::STATUS_WARNING);
  }
  v1::Frame frame = LeaveStep(state, session, outcome);
  const bool warns = failed || outcome.status() == v1::STATUS_WARNING;
  if (warns && !names_its_step) {
    outcome.set_error(absl::StrCat("step '", written.name(),
                                   "': ", outcome.error().empty() ? "cancelled" : outcome.error()));
  }

  const std::string& on_error = written.on_error();
  if (failed && (!may_recover || on_error.empty() || on_error == "fail")) {
    unwound.push_back(std::move(frame));
    return outcome;
  }
  unwound.clear();
  if (failed) SetOwnVariable(session, "error", TextValue(outcome.error()));
  if (warns) Warn(session, outcome);
  if (warns && !session.record.frames().empty()) session.frame().set_warned(true);

  const bool skipped = outcome.status() == v1::STATUS_SKIPPED;
  if (skipped && session.entry == &written) return outcome;
  // A false `if` takes no link, which is what makes a jump conditional.
  if (skipped && outcome.error().empty()) return GoOn(session, frame.index(), "");
  return GoOn(session, frame.index(), failed && on_error != "continue" ? on_error : written.next());
}

}  // namespace

MaybeOutcome RunSteps(State& state, Session& session) {
  const auto& frames = session.record.frames();
  if (frames.empty()) {
    if (session.ListAt(0).empty()) return Done();
    EnterStep(session, 0);
  }
  for (int steps = 0; steps < kStepsPerTurn; ++steps) {
    const int depth = frames.size();
    MaybeOutcome outcome = Pursue(state, session);
    if (!outcome && frames.size() == depth) return std::nullopt;
    std::vector<v1::Frame> unwound;
    while (outcome && !frames.empty()) {
      outcome = Conclude(state, session, *std::move(outcome), unwound);
    }
    if (!outcome) continue;
    if (HasFailed(outcome->status())) SaveResumePoint(session, std::move(unwound));
    return outcome;
  }
  state.sessions.Wake(session.id());
  return std::nullopt;
}

void Warn(Session& session, const v1::Outcome& reason) {
  if (!session.record.has_warning()) *session.record.mutable_warning() = reason;
}

}  // namespace weir::master
