#include "master/core/recovery.h"

#include "common/status.h"
#include "master/core/admission.h"
#include "master/core/resume.h"
#include "master/core/schedules.h"
#include "master/core/stop.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

void Resume(State& state, Session& session) {
  if (session.record.admitted()) HoldGates(state, session);
  if (const v1::Work& work = session.record.work(); session.record.has_work()) {
    state.dispatcher.Hold(session.id(), work, *state.fleet.Find(work.agent()));
  } else {
    session.record.clear_shared_wait();
  }
}

void GiveUp(State& state, Session& session, std::string_view why) {
  v1::SessionRecord& record = session.record;
  if (record.has_work()) *record.mutable_lost_work() = record.work();
  record.clear_work();
  record.clear_shared_wait();
  record.set_admitted(false);
  const v1::Outcome outcome =
      Failed("outcome unknown: ", why, " while the session was live; `weir restart ",
             session.view().root_id(), "` resumes it");
  Abandon(state, session, outcome);
}

}  // namespace

absl::Status Recover(State& state) {
  if (const uint64_t newest = state.repository.last_revision(); newest != 0) {
    WEIR_RETURN_IF_ERROR(state.catalog.Get(newest).status());
  }
  state.timetable.started_at = state.now;
  LoadSchedules(state);
  if (state.repository.restored()) PauseAllSchedules(state);

  std::string_view reason_to_give_up;
  if (state.options.embedded) reason_to_give_up = "weir was stopped or crashed";
  if (state.repository.restored()) reason_to_give_up = "the backup that was restored was taken";
  if (state.repository.restored() || state.repository.epoch() == 0) {
    state.repository.set_epoch(state.options.fresh_epoch);
    state.repository.set_restored(false);
    state.repository_changed = true;
  }

  std::vector<Session*> sessions;
  absl::Status status;
  state.writes.Scan(Range(Table::kLive), Order::kAscending, [&](std::string_view key, auto) {
    auto session = LoadSession(state, *state.sessions.Load(LastNumber(key)));
    status = session.status();
    if (status.ok()) sessions.push_back(&state.sessions.Recover(*std::move(session)));
    return status.ok();
  });
  WEIR_RETURN_IF_ERROR(status);
  for (Session* session : sessions) {
    if (reason_to_give_up.empty()) {
      Resume(state, *session);
    } else {
      GiveUp(state, *session, reason_to_give_up);
    }
  }
  return absl::OkStatus();
}

}  // namespace weir::master
