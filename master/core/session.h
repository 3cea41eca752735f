// A live session: its stored record, and what the core can work out again from the records.
#pragma once

#include <compare>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "master/core/catalog.h"
#include "master/records/keys.h"
#include "weir/v1/repository.pb.h"
#include "weir/v1/work.pb.h"

namespace weir::master {

using StepList = std::span<const v1::Step* const>;

// The count of a set of sessions that one session waits for. See barrier.h.
struct Barrier {
  // A member that stands out, with the order among its kind: lowest first.
  struct Pick {
    SessionId id = 0;
    std::pair<bool, int64_t> order;
  };

  size_t size() const { return pending.size() + ended.size() + done_before; }

  absl::btree_set<SessionId> pending;
  std::vector<SessionId> ended;
  // Members that are only counted. See Tally.
  size_t done_before = 0;
  uint32_t failed = 0;
  uint32_t skipped = 0;
  // A `wait` lets a replaced member end, since it may still be writing, and does not judge it.
  bool passes_over_replaced = false;

  Pick first_ended;
  Pick first_failed;
  Pick first_warned;
  Pick first_unmet;
};

// What a `wait` with a filter has learnt of the waiter's children. Those that are done stay so, and
// are not read again when a loop comes back to it.
struct Tally {
  std::string filter;
  // Of the members up to this id: how many are done, and all others.
  SessionId through = 0;
  size_t done = 0;
  absl::btree_set<SessionId> others;
};

// What a `start` step still needs in order to make its children.
struct ChildPlan {
  // The step as written, less its `for_each`, which would be copied for every child.
  v1::Step step;
  // For a `keyword`: the scenarios, each after those that it needs, and the children so far.
  std::vector<std::string> scenarios;
  std::vector<SessionId> made;
  // Empty for a `count`.
  v1::Value items;
  // One for each item, if they are balanced groups.
  std::vector<double> weights;
};

// A place in a queue: higher priority first, then the older session.
struct Ticket {
  int64_t rank;
  SessionId id;
  auto operator<=>(const Ticket&) const = default;
};

struct Session {
  v1::SessionRecord record;
  v1::ValuesRecord values;

  SharedRevision revision;
  SharedRevision settings;
  const v1::Scenario* scenario = nullptr;
  // The one step of a session that is an entry of `parallel`.
  const v1::Step* entry = nullptr;

  // Live sync and async children: it cannot end before them.
  absl::btree_set<SessionId> awaited_children;
  // Sessions whose barrier may count this one.
  absl::InlinedVector<SessionId, 1> watchers;
  // Sessions that wait for the cache that it builds. They look again after its next turn.
  absl::btree_set<SessionId> cache_waiters;

  // Emptied when children are replaced. A recovered session begins with none.
  std::vector<Tally> tallies;

  // These four belong to the current step.
  std::unique_ptr<v1::Step> resolved_step;
  std::unique_ptr<Barrier> barrier;
  std::unique_ptr<ChildPlan> child_plan;
  std::unique_ptr<v1::Result> result;

  // What it is queued for on an agent, and since when.
  v1::WorkKind queued_work = v1::WORK_KIND_UNSPECIFIED;
  absl::Time queued_since;
  bool queued_at_gate = false;
  // As its ChildRecord says, which its end would otherwise have to read.
  bool replaced = false;
  // At the top of a tree: the sessions below whose scenario stands twice among their ancestors.
  uint32_t recursive_sessions = 0;
  // The scenarios of its detached ancestors, each once. A recovered session begins with none.
  std::vector<std::string> detached_above;

  absl::Time wake_at = absl::InfiniteFuture();
  bool runnable = false;
  bool changed = false;
  bool values_changed = false;

  SessionId id() const { return record.session().id(); }
  const v1::Session& view() const { return record.session(); }
  v1::Session& mutable_view() { return *record.mutable_session(); }
  Ticket ticket() const { return {-int64_t{record.priority()}, id()}; }

  // Whether it is a detached run of a scenario that an ancestor ran detached, as in a loop.
  bool IsLap() const;

  // The innermost step that it is in.
  v1::Frame& frame() { return *record.mutable_frames()->rbegin(); }
  const v1::Frame& frame() const { return *record.frames().rbegin(); }
  const v1::Step& step() const { return *ListAt(record.frames_size() - 1)[frame().index()]; }

  // The list in which the frame at `depth` stands, or would stand.
  StepList ListAt(int depth) const;

  // Points `scenario` and `entry` into `revision`.
  absl::Status FindOwnSteps();
};

StepList AsList(const google::protobuf::RepeatedPtrField<v1::Step>& steps);
// -1 if no step has that name.
int IndexOf(StepList steps, std::string_view name);

// "fact_sales (session 12)".
std::string Describe(const v1::Session& session);

}  // namespace weir::master
