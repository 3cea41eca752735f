#include "master/core/core.h"

#include <algorithm>

#include "common/status.h"
#include "common/time.h"
#include "common/value.h"
#include "master/core/agents.h"
#include "master/core/assignment.h"
#include "master/core/cache_registry.h"
#include "master/core/lifecycle.h"
#include "master/core/recovery.h"
#include "master/core/restart.h"
#include "master/core/schedules.h"
#include "master/core/start_request.h"
#include "master/core/state.h"
#include "master/core/stop.h"
#include "master/core/work.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

// Bounds the time between commits, whatever the sessions have to do.
constexpr int kTurnsPerRound = 512;

// Stores what the next master needs in order to go on with the steady clock.
void KeepClock(State& state) {
  v1::RepositoryRecord& repository = state.repository;
  const absl::Duration skew = state.steady - state.now;
  const bool wall_was_set =
      absl::AbsDuration(skew - FromProto(repository.clock_skew())) > absl::Seconds(1);
  const bool is_behind = state.steady - FromProto(repository.steady_at_least()) > absl::Seconds(1);
  if (!wall_was_set && (!is_behind || state.writes.empty())) return;
  *repository.mutable_clock_skew() = ToProto(skew);
  *repository.mutable_steady_at_least() = ToProto(state.steady);
  state.repository_changed = true;
}

}  // namespace

Core::Core(const KeyValueView& stored, const CoreOptions& options, Clocks now)
    : state_(std::make_unique<State>(stored, options, now)), recovery_(Recover(*state_)) {}

Core::~Core() = default;

void Core::SetTime(Clocks now) {
  State& state = *state_;
  const absl::Time before = std::exchange(state.steady, state.steady_origin + now.monotonic);
  state.now = now.wall;
  // Rounds come more often than this, so the master itself was frozen, and heard nobody.
  if (state.steady - before > state.options.lease / 2) RenewAllLeases(state);
}

Decisions Core::Finish() {
  State& state = *state_;
  ExpireLeases(state);
  state.sessions.FireTimers(state.steady);
  for (int turn = 0; turn < kTurnsPerRound; ++turn) {
    Session* session = state.sessions.NextRunnable();
    if (session == nullptr) break;
    TakeTurn(state, *session);
  }
  FireSchedules(state);
  DispatchWork(state);
  state.sessions.WriteChanged();
  KeepClock(state);
  if (std::exchange(state.repository_changed, false)) {
    state.writes.Put(Key(Table::kRepository), state.repository);
  }

  Decisions decisions = std::exchange(state.decisions, {});
  decisions.writes = state.writes.Take();
  decisions.messages = state.fleet.TakeMessages();
  absl::Time next = state.sessions.NextTimer();
  if (state.next_lease_check != absl::InfiniteFuture()) {
    next = std::min({next, state.next_lease_check, state.steady + state.options.lease / 4});
  }
  if (state.sessions.AnyRunnable() || state.dispatcher.stale()) next = state.steady;
  decisions.next_round =
      std::max(std::min(next - state.steady, UntilNextSchedule(state)), absl::ZeroDuration());
  return decisions;
}

absl::StatusOr<v1::PublishResponse> Core::Publish(v1::PublishRequest request,
                                                  std::string_view who) {
  // An embedded master belongs to its folder, whatever the project there is called.
  if (!request.replace() && !state_->options.embedded) {
    WEIR_RETURN_IF_ERROR(state_->catalog.CheckIsSameProject(request.project()));
  }
  WEIR_ASSIGN_OR_RETURN(
      v1::PublishResponse response,
      state_->catalog.Publish(std::move(*request.mutable_project()), who, state_->now));
  if (response.changed()) {
    state_->repository.set_last_revision(response.revision());
    state_->repository_changed = true;
    LoadSchedules(*state_);
  }
  return response;
}

absl::StatusOr<v1::StartSessionResponse> Core::StartSession(const v1::StartSessionRequest& request,
                                                            std::string_view who) {
  return StartOnce(*state_, request, who);
}

absl::StatusOr<v1::StopSessionResponse> Core::StopSession(const v1::StopSessionRequest& request,
                                                          std::string_view who) {
  WEIR_RETURN_IF_ERROR(StopTree(*state_, request.id(), who));
  return v1::StopSessionResponse();
}

absl::StatusOr<v1::RestartSessionResponse> Core::RestartSession(
    const v1::RestartSessionRequest& request) {
  WEIR_ASSIGN_OR_RETURN(const SessionId id, Restart(*state_, request));
  v1::RestartSessionResponse response;
  response.set_id(id);
  return response;
}

absl::StatusOr<v1::SetEnabledResponse> Core::SetEnabled(const v1::SetEnabledRequest& request) {
  WEIR_RETURN_IF_ERROR(state_->catalog.SetEnabled(request));
  return v1::SetEnabledResponse();
}

absl::StatusOr<v1::SetVariableResponse> Core::SetVariable(const v1::SetVariableRequest& request,
                                                          std::string_view who) {
  const v1::VariableName& name = request.variable();
  WEIR_ASSIGN_OR_RETURN(const SharedRevision newest, state_->catalog.Newest());
  WEIR_ASSIGN_OR_RETURN(const v1::Declaration* variable, FindVariable(*newest, name));
  WEIR_ASSIGN_OR_RETURN(v1::Value value, ConformValue(request.value(), *variable));
  state_->variables.Store(name.name(), {name.context(), name.scenario()}, std::move(value), who,
                          state_->now);
  return v1::SetVariableResponse();
}

absl::StatusOr<v1::VariableValue> Core::GetVariable(const v1::VariableName& name) const {
  WEIR_ASSIGN_OR_RETURN(const SharedRevision newest, state_->catalog.Newest());
  WEIR_ASSIGN_OR_RETURN(const v1::Declaration* variable, FindVariable(*newest, name));
  return state_->variables.Get(*newest, *variable, {name.context(), name.scenario()});
}

absl::StatusOr<v1::DrainAgentResponse> Core::DrainAgent(const v1::DrainAgentRequest& request) {
  WEIR_RETURN_IF_ERROR(master::DrainAgent(*state_, request));
  return v1::DrainAgentResponse();
}

absl::StatusOr<v1::PauseScheduleResponse> Core::PauseSchedule(
    const v1::PauseScheduleRequest& request) {
  WEIR_RETURN_IF_ERROR(master::PauseSchedule(*state_, request));
  return v1::PauseScheduleResponse();
}

absl::StatusOr<v1::ListSchedulesResponse> Core::ListSchedules(std::string_view name) const {
  return master::ListSchedules(*state_, name);
}

absl::Status Core::AgentJoined(const v1::Hello& hello) { return JoinAgent(*state_, hello); }

void Core::AgentReported(std::string_view name, v1::AgentMessage message) {
  Agent* agent = state_->fleet.Find(name);
  if (agent != nullptr && agent->connected) HearAgent(*state_, *agent, std::move(message));
}

void Core::AgentDisconnected(std::string_view name) {
  Agent* agent = state_->fleet.Find(name);
  if (agent != nullptr && agent->connected) DisconnectAgent(*state_, *agent);
}

absl::StatusOr<PlacedQuestion> Core::PlaceQuestion(const v1::Question& question,
                                                   std::string_view context) {
  return master::PlaceQuestion(*state_, question, context);
}

std::vector<PlacedQuestion> Core::AskForCache(std::string_view id) const {
  const v1::CacheRecord record = FindCache(*state_, id).value_or(v1::CacheRecord());
  std::vector<PlacedQuestion> questions;
  for (std::string& holder : HoldersOf(*state_, record, IsConnected)) {
    PlacedQuestion& placed = questions.emplace_back(std::move(holder));
    *placed.assignment.mutable_question()->mutable_cache() = record.version();
  }
  return questions;
}

void Core::DropCacheHolder(std::string_view id, std::string_view agent) {
  DropHolder(*state_, id, agent);
}

std::vector<v1::CacheSummary> Core::ListCaches() const { return master::ListCaches(*state_); }

std::vector<v1::Agent> Core::ListAgents() const {
  std::vector<v1::Agent> agents;
  for (const auto& [name, agent] : state_->fleet.agents()) {
    v1::Agent& view = agents.emplace_back(agent.record.agent());
    view.set_status(agent.status());
    view.set_slots_in_use(agent.working.size());
  }
  return agents;
}

absl::StatusOr<std::vector<v1::ScenarioSummary>> Core::ListScenarios(
    std::string_view context) const {
  return state_->catalog.List(context);
}

bool Core::IsWorkOf(std::string_view agent, const v1::Attempt& attempt) const {
  return master::IsWorkOf(*state_, agent, attempt);
}

bool Core::TreeIsLive(SessionId root) const { return state_->sessions.TreeIsLive(root); }

size_t Core::live_sessions() const { return state_->sessions.size(); }

}  // namespace weir::master
