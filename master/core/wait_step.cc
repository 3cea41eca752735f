#include <algorithm>

#include "common/status.h"
#include "common/text.h"
#include "master/core/barrier.h"
#include "master/core/frames.h"
#include "master/core/scope.h"
#include "master/core/stop.h"
#include "master/core/verbs.h"
#include "master/core/wait_cycle.h"
#include "master/core/wait_members.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

// It has always waited for its own async children, so only other members can close a cycle.
std::optional<std::string> FindCycleThroughBarrier(const State& state, const Session& waiter) {
  const auto is_own = [&](SessionId id) { return waiter.awaited_children.contains(id); };
  if (std::ranges::all_of(waiter.barrier->pending, is_own)) return std::nullopt;
  return FindWaitCycle(state, waiter);
}

// Judges the first member to end, as though it were the only one, and names it.
v1::Outcome JudgeFirst(State& state, Session& waiter, uint32_t failure_limit) {
  const SessionId first = waiter.barrier->first_ended.id;
  const v1::SessionRecord record = *state.sessions.Load(first);
  SetOwnVariable(waiter, "first_name", TextValue(record.session().name()));
  SetOwnVariable(waiter, "first_status", TextValue(EnumWord(record.session().status())));
  Barrier alone{.ended = {first}};
  if (HasFailed(record.session().status())) {
    alone.failed = 1;
    alone.first_failed.id = first;
  } else if (record.session().status() == v1::STATUS_WARNING) {
    alone.first_warned.id = first;
  }
  return Judge(state, alone, failure_limit);
}

MaybeOutcome Decide(State& state, Session& waiter, const v1::Wait& wait) {
  const Barrier& barrier = *waiter.barrier;
  const absl::StatusOr<uint32_t> limit = FailureLimit(barrier, wait.max_errors());
  if (!limit.ok()) return Failed(limit.status().message());
  if (wait.until() == v1::WAIT_UNTIL_ANY) {
    if (!barrier.ended.empty()) return JudgeFirst(state, waiter, *limit);
    SetOwnVariable(waiter, "first_name", {});
    SetOwnVariable(waiter, "first_status", {});
  }
  const bool enough_errors = wait.until() == v1::WAIT_UNTIL_ERROR && barrier.failed >= *limit;
  if (barrier.pending.empty() || enough_errors) return Judge(state, barrier, *limit);
  return std::nullopt;
}

}  // namespace

MaybeOutcome PursueWait(State& state, Session& session, const v1::Step& step) {
  const v1::Wait& wait = step.wait();
  if (session.frame().timed_out() && session.barrier && !session.barrier->pending.empty()) {
    return MakeOutcome(v1::STATUS_CANCELLED, "it waited for ",
                       DescribePending(state, *session.barrier));
  }
  if (IsInterrupted(session)) return Cancelled();
  bool waits_anew = !session.barrier;
  if (waits_anew) {
    if (const absl::Status armed = ArmWait(state, session, wait); !armed.ok()) {
      return Failed(armed.message());
    }
  }
  v1::Frame& frame = session.frame();
  if (!frame.has_verdict()) {
    if (MaybeOutcome verdict = Decide(state, session, wait)) {
      *frame.mutable_verdict() = *std::move(verdict);
      waits_anew = true;
      if (wait.cancel_rest()) StopMembers(state, session, "a barrier no longer needed it");
    }
  }
  if (!frame.has_verdict() || (wait.cancel_rest() && !session.barrier->pending.empty())) {
    const auto cycle = waits_anew ? FindCycleThroughBarrier(state, session) : std::nullopt;
    if (cycle) return Failed(*cycle);
    ShowPending(state, session);
    return std::nullopt;
  }
  TakeMembers(state, session, wait);
  return frame.verdict();
}

}  // namespace weir::master
