#include "master/core/barrier.h"

#include <algorithm>
#include <limits>

#include "absl/strings/numbers.h"
#include "common/status.h"
#include "common/text.h"
#include "master/core/frames.h"
#include "master/core/outcome.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

constexpr size_t kNamedInReason = 3;

void Consider(Barrier::Pick& pick, SessionId id, std::pair<bool, int64_t> order) {
  if (pick.id == 0 || order < pick.order) pick = {id, order};
}

void CountEnd(Barrier& barrier, SessionId id, const v1::ChildRecord& member) {
  const std::pair order(false, member.ended_at_micros());
  barrier.ended.push_back(id);
  Consider(barrier.first_ended, id, order);
  if (member.status() == v1::STATUS_WARNING) Consider(barrier.first_warned, id, order);
  if (member.status() == v1::STATUS_SKIPPED) ++barrier.skipped;
  if (member.unmet_need()) Consider(barrier.first_unmet, id, order);
  if (!HasFailed(member.status())) return;
  ++barrier.failed;
  // A failure explains more than a cancellation.
  Consider(barrier.first_failed, id, {member.status() != v1::STATUS_FAILED, order.second});
}

}  // namespace

Barrier& ArmBarrier(Session& waiter) {
  waiter.barrier = std::make_unique<Barrier>();
  return *waiter.barrier;
}

void ArmOverOwnChildren(State& state, Session& waiter) {
  ArmBarrier(waiter);
  ForEachOwnChild(state, waiter, [&](SessionId id, const v1::ChildRecord& child) {
    AddMember(state, waiter, id, child);
  });
}

void AddMember(State& state, Session& waiter, SessionId id, const v1::ChildRecord& member) {
  if (HasEnded(member.status())) return CountEnd(*waiter.barrier, id, member);
  waiter.barrier->pending.insert(id);
  auto& watchers = state.sessions.Find(id)->watchers;
  if (watchers.empty() || watchers.back() != waiter.id()) watchers.push_back(waiter.id());
}

void TellWatcher(State& state, SessionId watcher, SessionId id, const v1::ChildRecord& member) {
  Session* waiter = state.sessions.Find(watcher);
  if (waiter == nullptr || !waiter->barrier || waiter->barrier->pending.erase(id) == 0) return;
  if (!member.replaced() || !waiter->barrier->passes_over_replaced) {
    CountEnd(*waiter->barrier, id, member);
  }
  state.sessions.Wake(watcher);
}

bool WasTaken(SessionId id, const v1::ChildRecord& child, uint64_t taken_through,
              uint32_t step_number) {
  return id <= taken_through || (child.taken_by() != 0 && child.taken_by() < step_number);
}

absl::StatusOr<uint32_t> FailureLimit(const Barrier& barrier, std::string_view max_errors) {
  if (max_errors.empty()) return 1;
  if (max_errors == "never") return std::numeric_limits<uint32_t>::max();
  if (max_errors == "all") return std::max<size_t>(1, barrier.size() - barrier.skipped);
  if (uint32_t limit = 0; absl::SimpleAtoi(max_errors, &limit) && limit > 0) return limit;
  return Invalid("max_errors is '", max_errors, "'; it must be a number from 1, all or never");
}

v1::Outcome Judge(const State& state, const Barrier& barrier, uint32_t failure_limit) {
  const SessionId culprit = barrier.failed > 0 ? barrier.first_failed.id : barrier.first_warned.id;
  if (culprit == 0) return Done();
  v1::Outcome outcome;
  outcome.set_status(barrier.failed >= failure_limit ? v1::STATUS_FAILED : v1::STATUS_WARNING);
  outcome.set_cause(CauseOf(state, culprit));

  const size_t members = barrier.size();
  outcome.set_error(barrier.failed == 0 || members == 1
                        ? outcome.cause()
                        : absl::StrCat(WithCommas(barrier.failed), " of ", WithCommas(members),
                                       " children failed; ", outcome.cause()));
  return outcome;
}

std::string CauseOf(const State& state, SessionId id) {
  const absl::StatusOr<v1::SessionRecord> record = state.sessions.Load(id);
  if (!record.ok()) return std::string(record.status().message());
  const v1::Session& session = record->session();
  const v1::Outcome& outcome = record->has_failure() ? record->failure() : record->warning();
  if (!outcome.cause().empty()) return outcome.cause();
  const std::string ending = session.status() == v1::STATUS_FAILED ? "failed"
                             : session.status() == v1::STATUS_WARNING
                                 ? "warned"
                                 : absl::StrCat("was ", EnumWord(session.status()));
  return absl::StrCat(Describe(session), " ", ending, ": ", session.error());
}

std::string DescribePending(const State& state, const absl::btree_set<SessionId>& pending,
                            size_t total) {
  std::string text = total <= 1 ? "child"
                                : absl::StrCat(WithCommas(pending.size()), " of ",
                                               WithCommas(total), " children:");
  size_t named = 0;
  for (const SessionId id : pending) {
    if (named == kNamedInReason) return absl::StrCat(text, ", ...");
    absl::StrAppend(&text, named++ == 0 ? " " : ", ", Describe(state.sessions.Find(id)->view()));
  }
  return text;
}

std::string DescribePending(const State& state, const Barrier& barrier) {
  return DescribePending(state, barrier.pending, barrier.size());
}

void ShowPending(const State& state, Session& waiter) {
  waiter.mutable_view().set_waiting_for(DescribePending(state, *waiter.barrier));
}

}  // namespace weir::master
