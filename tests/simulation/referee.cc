#include "tests/simulation/referee.h"

#include "absl/strings/str_cat.h"
#include "master/records/records.h"

namespace weir::simulation {

using master::Key;
using master::Table;

void Referee::Require(bool holds, std::string_view promise, SessionId session) {
  if (!holds && violation_.empty()) violation_ = absl::StrCat(promise, " (session ", session, ")");
}

void Referee::Committed(const testing::MemoryStore& store, const std::vector<master::Write>& writes,
                        bool settled) {
  std::set<SessionId> changed;
  std::vector<std::pair<SessionId, v1::StepRun>> ended_steps;
  for (const master::Write& write : writes) {
    const auto table = static_cast<Table>(write.key[0]);
    if (table == Table::kSessions) changed.insert(master::LastNumber(write.key));
    if (table == Table::kChildren) {
      CheckChild(master::LastNumber(write.key), master::Parse<v1::ChildRecord>(*write.value));
    }
    if (table == Table::kSteps) {
      ended_steps.emplace_back(master::LastNumber(write.key.substr(0, 1 + sizeof(SessionId))),
                               master::Parse<v1::StepRun>(*write.value));
    }
  }
  std::vector<SessionId> just_ended;
  for (const SessionId id : changed) {
    auto record = *master::Read<v1::SessionRecord>(store, Key(Table::kSessions, id));
    const v1::Session& before = sessions_[id].session();
    const v1::Session& after = record.session();
    const bool restarted = after.restarts() != before.restarts();
    // A retry that resumed it within this commit may have started children since its barrier.
    if (restarted) std::erase_if(ended_steps, [&](const auto& step) { return step.first == id; });
    Require(!HasEnded(before.status()) || restarted || after.status() == before.status(),
            "an ended session changed its status", id);
    if (HasEnded(after.status()) && (!HasEnded(before.status()) || restarted)) {
      just_ended.push_back(id);
    }
    if (HasEnded(after.status())) {
      live_.erase(id);
    } else {
      live_.insert(id);
    }
    sessions_[id] = std::move(record);
  }
  for (const SessionId id : just_ended) CheckEnd(sessions_[id]);
  for (const auto& [id, run] : ended_steps) CheckBarrier(id, run);
  CheckLimits(store, settled);
}

void Referee::CheckEnd(const v1::SessionRecord& record) {
  const v1::Session& parent = record.session();
  Require(!HasFailed(parent.status()) || !parent.error().empty(), "a failure has no reason",
          parent.id());
  for (auto other = sessions_.upper_bound(parent.id()); other != sessions_.end(); ++other) {
    const v1::Session& child = other->second.session();
    if (child.parent_id() != parent.id() || child.mode() == v1::MODE_DETACHED) continue;
    Require(HasEnded(child.status()), "a parent ended before its child", parent.id());
    Require(parent.status() != v1::STATUS_DONE || child.status() != v1::STATUS_FAILED,
            "a parent is done over a failed child", parent.id());
  }
}

void Referee::CheckChild(SessionId id, const v1::ChildRecord& child) {
  Require(child.replaced() || !started_anew_.contains(id), "a replaced child counts again", id);
  if (child.replaced() && child.taken_by() == 0) started_anew_.insert(id);
}

void Referee::CheckBarrier(SessionId waiter, const v1::StepRun& run) {
  const bool passed = run.status() == v1::STATUS_DONE || run.status() == v1::STATUS_WARNING;
  if (!passed || !run.name().starts_with("all")) return;
  for (const SessionId id : live_) {
    const v1::Session& child = sessions_[id].session();
    // One that was restarted may have been taken by an earlier barrier.
    Require(
        child.parent_id() != waiter || child.parent_step() > run.number() || child.restarts() > 0,
        "a barrier passed early", waiter);
  }
}

void Referee::CheckLimits(const testing::MemoryStore& store, bool settled) {
  std::map<std::string, uint32_t> in_use;
  for (const SessionId id : live_) {
    const v1::SessionRecord& record = sessions_[id];
    for (const v1::Gate& gate : record.gates()) {
      Require(!record.admitted() || ++in_use[gate.name()] <= gate.limit(), "a gate is overfull",
              id);
    }
    if (!record.has_work()) {
      const bool explained = !record.session().waiting_for().empty() ||
                             store.Get(Key(Table::kSharedWaits, record.shared_wait())).has_value();
      Require(explained || !settled, "a session waits and does not say why", id);
      continue;
    }
    Require(record.admitted(), "a session works without its locks", id);
    const std::string& agent = record.work().agent();
    const auto known = master::Read<v1::AgentRecord>(store, Key(Table::kAgents, agent));
    Require(known && ++in_use[agent] <= known->agent().slots(), "an agent is overfull", id);
    for (const std::string& connection : record.work().connections()) {
      Require(++in_use[connection] <= 1, "max_connections was passed", id);
    }
  }
}

void Referee::StartAcknowledged(SessionId id) {
  Require(sessions_.contains(id), "an acknowledged start was lost", id);
}

uint32_t Referee::UserRestartsOf(SessionId id) {
  const auto found = sessions_.find(id);
  return found == sessions_.end() ? 0 : user_restarts_[found->second.session().root_id()];
}

void Referee::UserRestarted(SessionId id) { ++user_restarts_[sessions_[id].session().root_id()]; }

void Referee::WorkBegan(const v1::Assignment& assignment) {
  if (assignment.idempotent()) return;
  const SessionId id = assignment.attempt().session_id();
  const Execution now{.attempt = assignment.attempt().number(),
                      .user_restarts = UserRestartsOf(id)};
  const auto [entry, is_first] = executions_.try_emplace({id, assignment.step_number()}, now);
  Execution& last = entry->second;
  // An assignment from before a restart may reach a cut-off agent after the one that replaced it.
  if (is_first || now.attempt < last.attempt) return;
  const auto& lost = sessions_[id].lost_work();
  const bool bidden = last.surely_failed || now.user_restarts > last.user_restarts ||
                      (now.user_restarts > 0 && lost.cancelled());
  Require(now.attempt != last.attempt && bidden, "a step ran twice unbidden", id);
  last = now;
}

void Referee::WorkEnded(const v1::Assignment& assignment, v1::Status status) {
  const auto last = executions_.find({assignment.attempt().session_id(), assignment.step_number()});
  if (last != executions_.end() && last->second.attempt == assignment.attempt().number()) {
    last->second.surely_failed = status != v1::STATUS_DONE;
  }
}

void Referee::ResultAcknowledged(const v1::Attempt& attempt) {
  const auto session = sessions_.find(attempt.session_id());
  Require(session != sessions_.end() && session->second.work().attempt() != attempt.number(),
          "an acknowledged result was lost", attempt.session_id());
}

void Referee::RequireRest(const testing::MemoryStore& store) {
  std::string waits;
  for (const SessionId id : live_) {
    const v1::Session session = master::ShowSession(store, sessions_[id], master::Steps::kOmit);
    absl::StrAppend(&waits, "\n", id, ", child of ", session.parent_id(), ", restarted ",
                    session.restarts(), " times, waits for ", session.waiting_for());
  }
  Require(live_.empty(), "a tree never ended:" + waits);
  for (const Table table : {Table::kLive, Table::kSharedWaits}) {
    store.Scan(master::Range(table), master::Order::kAscending, [&](auto key, auto) {
      Require(false, absl::StrCat("a key was left behind: ", key));
      return false;
    });
  }
}

}  // namespace weir::simulation
