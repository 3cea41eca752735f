#include "master/core/admission.h"

#include "master/core/barrier.h"
#include "master/core/frames.h"
#include "master/core/wait_cycle.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

// Stores the one reason that serves everyone in the line, or forgets a gate that nobody uses.
void ExplainLine(State& state, const std::string& gate) {
  const auto line = state.gates.find(gate);
  const auto& [holders, waiters] = line->second;
  std::string key = Key(Table::kSharedWaits, gate);
  if (waiters.empty() || holders.empty()) {
    state.writes.Delete(std::move(key));
    if (waiters.empty() && holders.empty()) state.gates.erase(line);
    return;
  }
  state.writes.Put(
      std::move(key),
      absl::StrCat(gate, ", held by ", Describe(state.sessions.Find(*holders.begin())->view()),
                   holders.size() > 1 ? absl::StrCat(" and ", holders.size() - 1, " more") : ""));
}

const v1::Gate* FullGateOf(const State& state, const Session& session) {
  for (const v1::Gate& gate : session.record.gates()) {
    const auto line = state.gates.find(gate.name());
    if (line != state.gates.end() && line->second.holders.size() >= gate.limit()) return &gate;
  }
  return nullptr;
}

void Admit(State& state, Session& session) {
  HoldGates(state, session);
  session.record.set_admitted(true);
  state.sessions.Touch(session);
  // A restart resumes it with children, and inside blocks whose time starts anew.
  for (const SessionId child : session.awaited_children) state.sessions.Wake(child);
  StartBlockTimeouts(state, session);
}

void StepOutOfLine(State& state, Session& session) {
  state.gates.at(session.record.shared_wait()).waiters.erase(session.ticket());
  session.queued_at_gate = false;
  session.record.clear_shared_wait();
}

void AdmitWaiters(State& state, const std::string& gate) {
  const GateLine& line = state.gates.at(gate);
  while (!line.waiters.empty()) {
    Session& next = *state.sessions.Find(line.waiters.begin()->id);
    const v1::Gate* full = FullGateOf(state, next);
    if (full != nullptr && full->name() == gate) break;
    StepOutOfLine(state, next);
    // If another gate holds it back, it joins that line in its turn.
    if (full == nullptr) Admit(state, next);
    state.sessions.Wake(next.id());
  }
  ExplainLine(state, gate);
}

MaybeOutcome AwaitNeeds(State& state, Session& session) {
  if (session.record.needs().empty()) return Done();
  if (!session.barrier) {
    ArmBarrier(session);
    for (const SessionId need : session.record.needs()) {
      if (auto sibling = ReadChild(state.writes, session.view().parent_id(), need)) {
        AddMember(state, session, need, *sibling);
      }
    }
  }
  const Barrier& barrier = *session.barrier;
  if (const SessionId unmet = barrier.failed > 0 ? barrier.first_failed.id : barrier.first_unmet.id;
      unmet != 0) {
    return MakeOutcome(v1::STATUS_SKIPPED, "it needs ",
                       Describe(state.sessions.Load(unmet)->session()), ", which did not succeed");
  }
  if (!barrier.pending.empty()) {
    session.mutable_view().set_waiting_for(absl::StrCat(
        Describe(state.sessions.Find(*barrier.pending.begin())->view()), ", which it needs"));
    return std::nullopt;
  }
  session.barrier.reset();
  session.record.clear_needs();
  return Done();
}

}  // namespace

MaybeOutcome SeekAdmission(State& state, Session& session) {
  if (session.queued_at_gate) return std::nullopt;
  // After a restart, a child must not run before its parent has its lock again.
  const Session* parent = state.sessions.Find(session.view().parent_id());
  if (parent != nullptr && !parent->record.admitted() && !parent->record.has_failure() &&
      parent->awaited_children.contains(session.id())) {
    session.mutable_view().set_waiting_for("its parent, which is queued");
    return std::nullopt;
  }
  if (MaybeOutcome needs = AwaitNeeds(state, session); !IsDone(needs)) {
    return needs;
  }
  const v1::Gate* full = FullGateOf(state, session);
  if (full == nullptr) {
    Admit(state, session);
    return Done();
  }
  GateLine& line = state.gates.at(full->name());
  line.waiters.insert(session.ticket());
  session.queued_at_gate = true;
  session.record.set_shared_wait(full->name());
  if (line.waiters.size() == 1) ExplainLine(state, full->name());
  if (const auto cycle = FindWaitCycle(state, session)) return Failed(*cycle);
  return std::nullopt;
}

void HoldGates(State& state, const Session& session) {
  for (const v1::Gate& gate : session.record.gates()) {
    state.gates[gate.name()].holders.insert(session.id());
  }
}

void LeaveGates(State& state, Session& session) {
  if (session.queued_at_gate) {
    const std::string gate = session.record.shared_wait();
    StepOutOfLine(state, session);
    AdmitWaiters(state, gate);
  }
  if (!session.record.admitted()) return;
  session.record.set_admitted(false);
  for (const v1::Gate& gate : session.record.gates()) {
    state.gates.at(gate.name()).holders.erase(session.id());
  }
  for (const v1::Gate& gate : session.record.gates()) AdmitWaiters(state, gate.name());
}

}  // namespace weir::master
