// Checks the promises, from what was stored and what agents really did. It shares no logic with
// the core.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "master/records/keys.h"
#include "tests/support/memory_store.h"
#include "weir/v1/repository.pb.h"
#include "weir/v1/work.pb.h"

namespace weir::simulation {

using master::SessionId;

class Referee {
 public:
  // The first promise that was broken, or empty.
  const std::string& violation() const { return violation_; }
  void Require(bool holds, std::string_view promise, SessionId session = 0);

  // `settled` says that the core has no turns left over.
  void Committed(const testing::MemoryStore& store, const std::vector<master::Write>& writes,
                 bool settled);
  void StartAcknowledged(SessionId id);
  void UserRestarted(SessionId id);

  void WorkBegan(const v1::Assignment& assignment);
  void WorkEnded(const v1::Assignment& assignment, v1::Status status);
  void ResultAcknowledged(const v1::Attempt& attempt);

  // Once every tree should have ended.
  void RequireRest(const testing::MemoryStore& store);
  const std::map<SessionId, v1::SessionRecord>& sessions() const { return sessions_; }

 private:
  // A step that must not run again unbidden.
  struct Execution {
    uint32_t attempt = 0;
    bool surely_failed = false;
    uint32_t user_restarts = 0;
  };

  void CheckEnd(const v1::SessionRecord& record);
  void CheckChild(SessionId id, const v1::ChildRecord& child);
  void CheckBarrier(SessionId waiter, const v1::StepRun& run);
  void CheckLimits(const testing::MemoryStore& store, bool settled);
  uint32_t UserRestartsOf(SessionId id);

  std::string violation_;
  std::map<SessionId, v1::SessionRecord> sessions_;
  std::set<SessionId> live_;
  std::set<SessionId> started_anew_;
  std::map<SessionId, uint32_t> user_restarts_;
  std::map<std::pair<SessionId, uint32_t>, Execution> executions_;
};

}  // namespace weir::simulation
