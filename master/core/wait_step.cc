#include <algorithm>

#include "absl/strings/str_join.h"
#include "common/status.h"
#include "common/text.h"
#include "master/core/barrier.h"
#include "master/core/frames.h"
#include "master/core/scope.h"
#include "master/core/stop.h"
#include "master/core/verbs.h"
#include "master/core/wait_cycle.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

bool HasFilter(const v1::Wait& wait) {
  return !wait.name_like().empty() || !wait.keywords().empty();
}

SessionId OwnerOf(const Session& waiter, const v1::Wait& wait) {
  return wait.has_parent() ? wait.parent() : waiter.id();
}

// The plain barrier, over the waiter's own children that no other has taken.
bool TakesTheRest(const Session& waiter, const v1::Wait& wait) {
  return OwnerOf(waiter, wait) == waiter.id() && !HasFilter(wait) && !wait.every_child();
}

bool Matches(const v1::Session& child, const v1::Wait& wait) {
  return (wait.name_like().empty() || MatchesLike(child.name(), wait.name_like())) &&
         std::ranges::all_of(wait.keywords(), [&](const std::string& keyword) {
           return std::ranges::count(child.keywords(), keyword) > 0;
         });
}

bool PassesFilter(const State& state, SessionId id, const v1::Wait& wait) {
  if (!HasFilter(wait)) return true;
  if (const Session* live = state.sessions.Find(id)) return Matches(live->view(), wait);
  return Matches(state.sessions.Load(id)->session(), wait);
}

// The child of `owner` that is the waiter or one of its ancestors, or 0.
SessionId OwnLineUnder(const State& state, const Session& waiter, SessionId owner) {
  SessionId id = waiter.id();
  SessionId parent = waiter.view().parent_id();
  while (parent > owner) {
    id = parent;
    parent = state.sessions.Load(id)->session().parent_id();
  }
  return parent == owner ? id : 0;
}

absl::Status NothingMatches(const v1::Wait& wait) {
  std::vector<std::string> filters;
  if (!wait.name_like().empty()) filters.push_back("a name like '" + wait.name_like() + "'");
  for (const std::string& word : wait.keywords()) filters.push_back("the keyword '" + word + "'");
  return NotFound("no async or detached child has ", absl::StrJoin(filters, " and "),
                  "; `allow_none: true` lets that pass");
}

absl::Status Arm(State& state, Session& waiter, const v1::Wait& wait) {
  const SessionId owner = OwnerOf(waiter, wait);
  if (owner != waiter.id()) WEIR_RETURN_IF_ERROR(state.sessions.Load(owner).status());
  v1::Frame& frame = waiter.frame();
  if (frame.members_through() == 0) frame.set_members_through(state.repository.last_session_id());
  const bool takes_the_rest = TakesTheRest(waiter, wait);
  const SessionId excluded = OwnLineUnder(state, waiter, owner);

  Barrier& barrier = ArmBarrier(waiter);
  barrier.passes_over_replaced = true;
  ScanChildren(state.writes, owner, takes_the_rest ? frame.taken_before() : 0,
               [&](SessionId id, const v1::ChildRecord& child) {
                 if (id > frame.members_through()) return false;
                 const bool counts = (child.mode() != v1::MODE_SYNC || wait.every_child()) &&
                                     !(child.replaced() && HasEnded(child.status())) &&
                                     id != excluded;
                 const bool taken = takes_the_rest && WasTaken(id, child, 0, frame.run().number());
                 if (counts && !taken && PassesFilter(state, id, wait)) {
                   AddMember(state, waiter, id, child);
                 }
                 return true;
               });
  if (barrier.pending.empty() && barrier.ended.empty() && HasFilter(wait) && !wait.allow_none()) {
    return NothingMatches(wait);
  }
  return absl::OkStatus();
}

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

// A barrier takes the members that it judged or stopped. Others are left for a later one.
void Take(State& state, Session& waiter, const v1::Wait& wait) {
  if (OwnerOf(waiter, wait) != waiter.id()) return;
  const Barrier& barrier = *waiter.barrier;
  const bool only_first = wait.until() == v1::WAIT_UNTIL_ANY && !wait.cancel_rest();
  if (TakesTheRest(waiter, wait) && barrier.pending.empty() && !only_first) {
    waiter.record.set_taken_through(waiter.frame().members_through());
    return;
  }
  for (const SessionId id : barrier.ended) {
    if (only_first && id != barrier.first_ended.id) continue;
    if (auto child = ReadChild(state.writes, waiter.id(), id)) {
      child->set_taken_by(waiter.frame().run().number());
      state.sessions.SaveChild(waiter.id(), id, *child);
    }
  }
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
    if (const absl::Status armed = Arm(state, session, wait); !armed.ok()) {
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
  Take(state, session, wait);
  return frame.verdict();
}

}  // namespace weir::master
