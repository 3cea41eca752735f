// The live sessions: who is due a turn, and what must be written, with every index.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "master/core/session.h"
#include "master/records/pending_writes.h"

namespace weir::master {

class Sessions {
 public:
  explicit Sessions(PendingWrites& writes) : writes_(writes) {}

  // Null unless it is live.
  Session* Find(SessionId id) const;
  // Live or ended.
  absl::StatusOr<v1::SessionRecord> Load(SessionId id) const;
  size_t size() const { return live_.size(); }
  // Oldest first.
  std::vector<SessionId> LiveInTree(SessionId root) const;
  bool TreeIsLive(SessionId root) const;
  // Their roots.
  std::vector<SessionId> LiveTrees() const;

  // Whether the tree's live laps have reached their limit. It then stays so until they have all
  // ended, or each lap that was refused would make room for another.
  bool HasRunAway(SessionId root) const;

  // Each of these three makes a session live and gives it a turn.
  Session& Create(std::unique_ptr<Session> session);
  // For one that had ended. It becomes queued.
  Session& Revive(std::unique_ptr<Session> session);
  // For one that is stored as live. Parents come first.
  Session& Recover(std::unique_ptr<Session> session);

  void MarkRunning(Session& session, absl::Time now);
  void Place(Session& session, std::string_view agent);
  // Stores it as ended, destroys it, and returns what barriers need to know of it.
  v1::ChildRecord End(Session& session, v1::Status status, absl::Time now);

  // Changes a session's record, whether it is live or not.
  void Edit(SessionId id, absl::FunctionRef<void(v1::SessionRecord&)> edit);
  void SaveChild(SessionId parent, SessionId id, const v1::ChildRecord& child);
  // Its record is written at the end of the round.
  void Touch(Session& session);
  void WriteChanged();

  // Turns are given in the order asked for. An id that is not live is ignored.
  void Wake(SessionId id);
  Session* NextRunnable();
  bool AnyRunnable() const { return !runnable_.empty(); }

  // A session has one timer, for the earliest of its deadlines.
  void SetTimer(Session& session, absl::Time time);
  void FireTimers(absl::Time now);
  absl::Time NextTimer() const;

 private:
  struct Laps {
    uint32_t live = 0;
    bool ran_away = false;
  };

  Session& Add(std::unique_ptr<Session> session);
  void SetStatus(Session& session, v1::Status status);
  void MarkLive(Session& session);
  void Write(Session& session);

  PendingWrites& writes_;
  absl::flat_hash_map<SessionId, std::unique_ptr<Session>> live_;
  absl::btree_set<std::pair<SessionId, SessionId>> by_root_;
  absl::flat_hash_map<SessionId, Laps> laps_by_root_;
  std::vector<SessionId> changed_;
  std::deque<SessionId> runnable_;
  absl::btree_set<std::pair<absl::Time, SessionId>> timers_;
};

// What barriers know of a session, less what only its parent's barriers write.
v1::ChildRecord ChildRecordOf(const v1::SessionRecord& record);

}  // namespace weir::master
