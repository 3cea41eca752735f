#include "master/core/launch.h"

#include <algorithm>

#include "common/limits.h"
#include "common/project/resolve.h"
#include "common/selector.h"
#include "common/status.h"
#include "common/text.h"
#include "common/time.h"
#include "master/core/outcome.h"
#include "master/core/parameters.h"
#include "master/core/scope.h"

namespace weir::master {
namespace {

std::unique_ptr<Session> NewSession(const State& state) {
  auto session = std::make_unique<Session>();
  session->mutable_view().set_id(state.repository.last_session_id() + 1);
  *session->mutable_view().mutable_created_at() = ToProto(state.now);
  session->record.set_epoch(state.repository.epoch());
  session->record.set_phase(v1::PHASE_STEPS);
  return session;
}

std::unique_ptr<Session> Inherit(const State& state, const Session& parent, v1::Mode mode) {
  std::unique_ptr<Session> child = NewSession(state);
  child->revision = parent.revision;
  child->settings = parent.settings;
  child->detached_above = parent.detached_above;
  if (parent.view().mode() == v1::MODE_DETACHED && !parent.IsLap()) {
    child->detached_above.push_back(parent.view().scenario());
  }
  v1::Session& view = child->mutable_view();
  view.set_parent_id(parent.id());
  view.set_root_id(parent.view().root_id());
  view.set_parent_step(parent.frame().run().number());
  view.set_mode(mode);
  view.set_context(parent.view().context());
  view.set_today(parent.view().today());
  view.set_started_by(parent.view().started_by());
  v1::SessionRecord& record = child->record;
  record.set_selector(parent.record.selector());
  record.set_priority(parent.record.priority());
  record.set_log_level(parent.record.log_level());
  record.set_full_refresh(parent.record.full_refresh());
  record.set_depth(mode == v1::MODE_DETACHED ? 1 : parent.record.depth() + 1);
  return child;
}

void NameScenario(Session& session, const v1::Scenario& scenario) {
  session.scenario = &scenario;
  v1::Session& view = session.mutable_view();
  view.set_scenario(scenario.name());
  view.set_version(session.revision->VersionOf(scenario));
  view.set_revision(session.revision->number());
  session.record.set_settings_revision(session.settings->number());
}

// The selector, lock, concurrency and priority.
absl::Status SetPlacement(const State& state, Session& session, const v1::Start& start) {
  const v1::Scenario& scenario = *session.scenario;
  const auto expand = [&](std::string_view text) {
    return ExpandText(text, [&](std::string_view name) { return LookUp(state, session, name); });
  };
  if (start.agent() != "same" && !(start.agent().empty() && scenario.agent().empty())) {
    WEIR_ASSIGN_OR_RETURN(const std::string selector,
                          start.agent().empty() ? expand(scenario.agent()) : start.agent());
    WEIR_RETURN_IF_ERROR(Within("agent", CheckSelector(selector)));
    session.record.set_selector(selector);
  }
  if (!scenario.lock().empty()) {
    WEIR_ASSIGN_OR_RETURN(const std::string lock, expand(scenario.lock()));
    AddGate(session, absl::StrCat("the lock '", lock, "'"), 1);
  }
  if (scenario.has_concurrency()) {
    AddGate(session, absl::StrCat("the concurrency limit of '", scenario.name(), "'"),
            scenario.concurrency());
  }
  if (scenario.priority() != 0) session.record.set_priority(scenario.priority());
  return absl::OkStatus();
}

// Makes the session a run of the scenario that `start` names.
absl::Status BindScenario(State& state, Session& session, const v1::Start& start) {
  if (!start.version().empty()) {
    WEIR_ASSIGN_OR_RETURN(session.revision,
                          state.catalog.WithVersion(start.scenario(), start.version()));
    // An old version runs with today's connections; a newer one may need its own.
    if (session.revision->number() > session.settings->number()) {
      session.settings = session.revision;
    }
  }
  WEIR_ASSIGN_OR_RETURN(const v1::Scenario* scenario,
                        session.revision->FindScenario(start.scenario()));
  NameScenario(session, *scenario);

  v1::Session& view = session.mutable_view();
  if (!start.context().empty()) view.set_context(start.context());
  WEIR_RETURN_IF_ERROR(session.settings->CheckContext(view.context()));
  view.set_name(start.session_name().empty() ? scenario->name() : start.session_name());
  *view.mutable_keywords() = scenario->keywords();
  for (const std::string& keyword : start.keywords()) {
    if (std::ranges::count(view.keywords(), keyword) == 0) view.add_keywords(keyword);
  }
  if (start.log_level() > kMaxLogLevel) return Invalid("log_level must be from 0 to 6");
  if (start.has_log_level()) session.record.set_log_level(start.log_level());

  if (absl::Status bound = BindParameters(session, start.params()); !bound.ok()) {
    return Within(absl::StrCat("scenario '", scenario->name(), "'"), bound);
  }
  return SetPlacement(state, session, start);
}

// A scenario that starts itself twice would fill the memory long before its tree is too deep.
absl::Status CountRecursion(const State& state, const Session& child) {
  Session* top = nullptr;
  int repeats = 0;
  for (const Session* below = &child; below->view().mode() != v1::MODE_DETACHED; below = top) {
    Session* above = state.sessions.Find(below->view().parent_id());
    if (above == nullptr) break;
    top = above;
    if (top->entry == nullptr && top->view().scenario() == child.view().scenario()) ++repeats;
  }
  // A loop may have any number of laps, so of those only the live ones count.
  const bool too_many = child.IsLap()
                            ? state.sessions.HasRunAway(child.view().root_id())
                            : repeats >= 2 && ++top->recursive_sessions > kMaxRecursiveSessions;
  if (!too_many) return absl::OkStatus();
  return Refused("scenario '", child.view().scenario(),
                 "' keeps starting itself, and a tree may have at most ",
                 WithCommas(kMaxRecursiveSessions), " such sessions; give that `start` an `if`");
}

Session& Launch(State& state, std::unique_ptr<Session> session) {
  state.repository.set_last_session_id(session->id());
  state.repository_changed = true;
  return state.sessions.Create(std::move(session));
}

absl::StatusOr<std::string> TodayOf(const State& state, const v1::StartSessionRequest& request,
                                    const v1::Project& project) {
  if (!request.today().empty()) {
    WEIR_RETURN_IF_ERROR(Within("today", ParseDate(request.today()).status()));
    return request.today();
  }
  WEIR_ASSIGN_OR_RETURN(const absl::TimeZone zone, LoadZone(project.timezone()));
  return absl::FormatCivilTime(absl::ToCivilDay(state.now, zone));
}

v1::Start AsStart(const v1::StartSessionRequest& request) {
  v1::Start start;
  start.set_scenario(request.scenario());
  start.set_version(request.version());
  *start.mutable_params() = request.params();
  start.set_context(request.context());
  start.set_agent(request.agent());
  start.set_session_name(request.name());
  *start.mutable_keywords() = request.keywords();
  start.set_log_level(request.has_log_level() ? request.log_level() : kDefaultLogLevel);
  return start;
}

}  // namespace

void AddGate(Session& session, std::string name, uint32_t limit) {
  v1::Gate& gate = *session.record.add_gates();
  gate.set_name(std::move(name));
  gate.set_limit(limit);
}

absl::StatusOr<SessionId> LaunchRoot(State& state, const v1::StartSessionRequest& request,
                                     std::string_view who) {
  std::unique_ptr<Session> root = NewSession(state);
  WEIR_ASSIGN_OR_RETURN(root->revision, state.catalog.Newest());
  root->settings = root->revision;
  const v1::Project& project = root->settings->project();
  if (project.require_context() && request.context().empty()) {
    return Invalid("this project has require_context; choose one with --context");
  }
  v1::Session& view = root->mutable_view();
  view.set_root_id(root->id());
  view.set_started_by(who);
  WEIR_ASSIGN_OR_RETURN(*view.mutable_today(), TodayOf(state, request, project));
  root->record.set_depth(1);
  root->record.set_full_refresh(request.full_refresh());
  WEIR_RETURN_IF_ERROR(BindScenario(state, *root, AsStart(request)));
  if (!state.catalog.IsEnabled(view.scenario(), view.context())) {
    return Refused("scenario '", view.scenario(), "' is disabled; `weir enable ", view.scenario(),
                   view.context().empty() ? "" : " --context ", view.context(), "` switches it on");
  }
  return Launch(state, std::move(root)).id();
}

absl::StatusOr<std::unique_ptr<Session>> DraftChild(State& state, const Session& parent,
                                                    const v1::Start& start) {
  const v1::Mode mode = start.mode() == v1::MODE_UNSPECIFIED ? v1::MODE_SYNC : start.mode();
  std::unique_ptr<Session> child = Inherit(state, parent, mode);
  WEIR_RETURN_IF_ERROR(BindScenario(state, *child, start));
  WEIR_RETURN_IF_ERROR(CountRecursion(state, *child));
  if (start.agent() == "same") child->mutable_view().set_agent(parent.view().agent());
  if (!state.catalog.IsEnabled(child->view().scenario(), child->view().context())) {
    *child->record.mutable_failure() = MakeOutcome(v1::STATUS_SKIPPED, "its scenario is disabled");
    child->record.set_phase(v1::PHASE_LAST_JOIN);
  }
  return child;
}

std::unique_ptr<Session> DraftEntry(const State& state, const Session& parent,
                                    const v1::Step& entry) {
  std::unique_ptr<Session> child = Inherit(state, parent, v1::MODE_SYNC);
  NameScenario(*child, *parent.scenario);
  child->entry = &entry;
  child->values = parent.values;
  child->mutable_view().set_name(entry.name());
  v1::SessionRecord& record = child->record;
  record.set_entry_phase(parent.entry == nullptr ? parent.record.phase()
                                                 : parent.record.entry_phase());
  *record.mutable_entry_path() = parent.record.entry_path();
  // An entry's own step is both the end of its path and its first frame.
  for (int depth = parent.entry == nullptr ? 0 : 1; depth < parent.record.frames_size(); ++depth) {
    record.add_entry_path(parent.record.frames(depth).run().name());
  }
  record.add_entry_path(entry.name());
  return child;
}

const Session* LaunchChild(State& state, Session& parent, std::unique_ptr<Session> child,
                           std::optional<uint32_t> max_parallel) {
  v1::Frame& frame = parent.frame();
  if (max_parallel) {
    AddGate(*child,
            absl::StrCat("max_parallel of step '", frame.run().name(), "' of ",
                         Describe(parent.view())),
            std::max(*max_parallel, 1U));
  }
  if (frame.children_made() == 0) frame.set_first_child(child->id());
  frame.set_children_made(frame.children_made() + 1);
  parent.record.set_child_count(parent.record.child_count() + 1);
  if (child->view().mode() != v1::MODE_SYNC) parent.record.set_last_async_child(child->id());
  return &Launch(state, std::move(child));
}

absl::Status CheckRoomForChildren(const Session& parent, uint64_t more, v1::Mode mode) {
  if (more > kMaxChildren - parent.record.child_count()) {
    return Refused("a session may have at most ", WithCommas(kMaxChildren),
                   " children, and this step asks for ", WithCommas(more));
  }
  if (more > 0 && mode != v1::MODE_DETACHED && parent.record.depth() >= kMaxTreeDepth) {
    return Refused("a tree may be at most ", kMaxTreeDepth,
                   " sessions deep; a scenario that loops must start itself as `detached`");
  }
  return absl::OkStatus();
}

}  // namespace weir::master
