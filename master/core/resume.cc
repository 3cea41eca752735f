#include "master/core/resume.h"

#include <algorithm>
#include <ranges>

#include "common/named.h"
#include "common/status.h"
#include "master/core/frames.h"
#include "master/core/parameters.h"
#include "master/core/successor.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

StepList MainSteps(const Session& session) {
  return session.entry == nullptr ? AsList(session.scenario->steps()) : StepList(&session.entry, 1);
}

// Appends the indexes down to the step, and on the way gathers the names that it passes.
bool FindStep(StepList list, std::string_view name, std::vector<uint32_t>& path,
              std::vector<std::string>& passed) {
  if (const int index = IndexOf(list, name); index >= 0) {
    path.push_back(index);
    return true;
  }
  for (uint32_t index = 0; index < list.size(); ++index) {
    passed.push_back(list[index]->name());
    path.push_back(index);
    if (FindStep(AsList(list[index]->steps().steps()), name, path, passed)) return true;
    path.pop_back();
  }
  return false;
}

// Moves each frame from its place in `old_lists` to that in the session's revision.
absl::Status FollowEdits(Session& session, const std::vector<StepList>& old_lists,
                         bool at_named_step) {
  v1::SessionRecord& record = session.record;
  for (int depth = 0; depth < record.frames_size(); ++depth) {
    v1::Frame& frame = *record.mutable_frames(depth);
    const StepList list = session.ListAt(depth);
    const v1::Start& old_start = old_lists[depth][frame.index()]->start();
    std::optional<Successor> next = FindSuccessor(old_lists[depth], frame.index(), list);
    if (next && next->carries_on && frame.children_made() > 0 &&
        !TakesTheSameItems(old_start, list[next->index]->start())) {
      next.reset();
    }
    if (next && next->carries_on) {
      // A `start` that has made no child looks for its items again.
      if (frame.children_made() == 0) frame.clear_child_total();
      frame.set_index(next->index);
      frame.mutable_run()->set_name(list[next->index]->name());
    } else if (at_named_step) {
      record.clear_frames();
    } else if (next) {
      record.mutable_frames()->DeleteSubrange(depth, record.frames_size() - depth);
      EnterStep(session, next->index);
    } else {
      return Refused("it stopped at step '", frame.run().name(),
                     "', which has gone or moved in the newest revision, or has another kind of "
                     "`for_each`; name the step to go on from, as in `weir restart ",
                     session.id(), " --latest --from STEP`");
    }
  }
  return absl::OkStatus();
}

}  // namespace

void SaveResumePoint(Session& session, std::vector<v1::Frame> unwound) {
  v1::SessionRecord& record = session.record;
  if (record.has_resume()) return;
  v1::ResumePoint& point = *record.mutable_resume();
  point.set_phase(record.phase());
  point.set_taken_through(unwound.empty() ? record.taken_through() : unwound[0].taken_before());
  point.set_step_number(unwound.empty() ? record.last_step_number() + 1
                                        : unwound[0].run().number());
  for (v1::Frame& frame : unwound | std::views::reverse) *point.add_frames() = std::move(frame);
}

absl::StatusOr<std::unique_ptr<Session>> LoadSession(State& state, v1::SessionRecord record) {
  auto session = std::make_unique<Session>();
  session->record = std::move(record);
  WEIR_ASSIGN_OR_RETURN(session->revision, state.catalog.Get(session->view().revision()));
  WEIR_ASSIGN_OR_RETURN(session->settings, state.catalog.Get(session->record.settings_revision()));
  WEIR_RETURN_IF_ERROR(session->FindOwnSteps());
  if (auto values = Read<v1::ValuesRecord>(state.writes, Key(Table::kValues, session->id()))) {
    session->values = *std::move(values);
  }
  return session;
}

void Rewind(Session& session, const v1::ResumePoint& point) {
  v1::SessionRecord& record = session.record;
  record.set_phase(point.phase());
  record.set_taken_through(point.taken_through());
  *record.mutable_frames() = point.frames();
  for (v1::Frame& frame : *record.mutable_frames()) {
    ClearAttempt(frame);
    frame.set_in_attempt(&frame != &session.frame());
    frame.clear_retries_used();
    frame.clear_holds_unknown();
    frame.clear_pause_until();
    v1::StepRun& run = *frame.mutable_run();
    run.set_status(frame.in_attempt() ? v1::STATUS_RUNNING : v1::STATUS_QUEUED);
    run.clear_ended_at();
    run.clear_error();
    // The hours before a restart are no part of its time. A step with children spans theirs.
    if (!frame.in_attempt() && frame.children_made() == 0) run.clear_started_at();
  }
  record.clear_failure();
  record.clear_stopping();
  record.clear_interrupted();
  record.clear_on_failure_ran();
  record.clear_resume();
  session.mutable_view().clear_error();
  session.mutable_view().set_restarts(session.view().restarts() + 1);
  // `finally` must not see the failure that this restart is to mend.
  for (v1::NamedValue& variable : *session.values.mutable_variables()) {
    if (variable.name() == "error" && !record.has_warning()) variable.clear_value();
  }
}

absl::Status MoveToNewestRevision(State& state, Session& session, bool at_named_step) {
  v1::SessionRecord& record = session.record;
  const SharedRevision old_revision = session.revision;
  std::vector<StepList> old_lists;
  old_lists.reserve(record.frames_size());
  for (int depth = 0; depth < record.frames_size(); ++depth) {
    old_lists.push_back(session.ListAt(depth));
  }
  const v1::Step* const old_entry = session.entry;
  if (old_entry != nullptr && !old_lists.empty()) old_lists[0] = StepList(&old_entry, 1);

  WEIR_ASSIGN_OR_RETURN(session.revision, state.catalog.Newest());
  session.settings = session.revision;
  WEIR_RETURN_IF_ERROR(session.FindOwnSteps());
  WEIR_RETURN_IF_ERROR(session.settings->CheckContext(session.view().context()));
  session.mutable_view().set_revision(session.revision->number());
  session.mutable_view().set_version(session.revision->VersionOf(*session.scenario));
  record.set_settings_revision(session.revision->number());

  NamedValues kept;
  for (const v1::NamedValue& given : session.values.params()) {
    if (FindNamed(session.scenario->params(), given.name()) != nullptr) *kept.Add() = given;
  }
  WEIR_RETURN_IF_ERROR(BindParameters(session, kept));
  return FollowEdits(session, old_lists, at_named_step);
}

absl::Status MoveToStep(Session& session, std::string_view name) {
  v1::SessionRecord& record = session.record;
  std::vector<uint32_t> path;
  std::vector<std::string> passed;
  if (!FindStep(MainSteps(session), name, path, passed)) {
    return NotFound(UnknownName("step", name, passed));
  }
  if (record.phase() == v1::PHASE_STEPS &&
      std::ranges::equal(record.frames(), path, {}, &v1::Frame::index)) {
    return absl::OkStatus();
  }
  record.set_phase(v1::PHASE_STEPS);
  record.clear_frames();
  for (const uint32_t index : path) {
    if (!record.frames().empty()) {
      session.frame().set_in_attempt(true);
      session.frame().mutable_run()->set_attempts(1);
      session.frame().mutable_run()->set_status(v1::STATUS_RUNNING);
    }
    EnterStep(session, index);
  }
  return absl::OkStatus();
}

bool HasStep(const Session& session, std::string_view name) {
  std::vector<uint32_t> path;
  std::vector<std::string> passed;
  return FindStep(MainSteps(session), name, path, passed) ||
         (session.entry == nullptr &&
          FindStep(AsList(session.scenario->finally()), name, path, passed));
}

}  // namespace weir::master
