#include "master/core/wait_members.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "common/status.h"
#include "common/text.h"
#include "master/core/barrier.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

constexpr size_t kMostTallies = 16;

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

// Null unless the barrier counts the waiter's own children anew, and needs no order among them.
Tally* TallyFor(Session& waiter, const v1::Wait& wait) {
  if (OwnerOf(waiter, wait) != waiter.id() || TakesTheRest(waiter, wait) ||
      wait.until() == v1::WAIT_UNTIL_ANY) {
    return nullptr;
  }
  const std::string filter = wait.SerializeAsString();
  const auto known = std::ranges::find(waiter.tallies, filter, &Tally::filter);
  if (known != waiter.tallies.end()) return &*known;
  if (waiter.tallies.size() == kMostTallies) waiter.tallies.erase(waiter.tallies.begin());
  return &waiter.tallies.emplace_back(Tally{.filter = filter});
}

// Gives whether the child has succeeded. The first barrier to take such a child keeps it, so that a
// tally changes nothing that is stored.
bool TakeChild(State& state, const Session& waiter, SessionId id) {
  std::optional<v1::ChildRecord> child = ReadChild(state.writes, waiter.id(), id);
  if (!child) return false;
  const bool succeeded = child->status() == v1::STATUS_DONE;
  if (!succeeded || child->taken_by() == 0) {
    child->set_taken_by(waiter.frame().run().number());
    state.sessions.SaveChild(waiter.id(), id, *child);
  }
  return succeeded;
}

}  // namespace

absl::Status ArmWait(State& state, Session& waiter, const v1::Wait& wait) {
  const SessionId owner = OwnerOf(waiter, wait);
  if (owner != waiter.id()) WEIR_RETURN_IF_ERROR(state.sessions.Load(owner).status());
  v1::Frame& frame = waiter.frame();
  if (frame.members_through() == 0) frame.set_members_through(state.repository.last_session_id());
  const bool takes_the_rest = TakesTheRest(waiter, wait);
  const SessionId excluded = OwnLineUnder(state, waiter, owner);

  Barrier& barrier = ArmBarrier(waiter);
  barrier.passes_over_replaced = true;
  const auto consider = [&](SessionId id, const v1::ChildRecord& child) {
    if (id > frame.members_through()) return false;
    const bool counts = (child.mode() != v1::MODE_SYNC || wait.every_child()) &&
                        !(child.replaced() && HasEnded(child.status())) && id != excluded;
    const bool taken = takes_the_rest && WasTaken(id, child, 0, frame.run().number());
    if (counts && !taken && PassesFilter(state, id, wait)) AddMember(state, waiter, id, child);
    return true;
  };
  SessionId after = takes_the_rest ? frame.taken_before() : 0;
  if (const Tally* tally = TallyFor(waiter, wait)) {
    after = tally->through;
    barrier.done_before = tally->done;
    for (const SessionId id : tally->others) {
      if (const auto child = ReadChild(state.writes, owner, id)) consider(id, *child);
    }
  }
  ScanChildren(state.writes, owner, after, consider);
  if (barrier.size() == 0 && HasFilter(wait) && !wait.allow_none()) return NothingMatches(wait);
  return absl::OkStatus();
}

void TakeMembers(State& state, Session& waiter, const v1::Wait& wait) {
  if (OwnerOf(waiter, wait) != waiter.id()) return;
  const Barrier& barrier = *waiter.barrier;
  const bool only_first = wait.until() == v1::WAIT_UNTIL_ANY && !wait.cancel_rest();
  if (TakesTheRest(waiter, wait) && barrier.pending.empty() && !only_first) {
    waiter.record.set_taken_through(waiter.frame().members_through());
    return;
  }
  absl::btree_set<SessionId> others = barrier.pending;
  for (const SessionId id : barrier.ended) {
    if (only_first && id != barrier.first_ended.id) continue;
    if (!TakeChild(state, waiter, id)) others.insert(id);
  }
  if (Tally* tally = TallyFor(waiter, wait)) {
    tally->through = waiter.frame().members_through();
    tally->done = barrier.size() - others.size();
    tally->others = std::move(others);
  }
}

}  // namespace weir::master
