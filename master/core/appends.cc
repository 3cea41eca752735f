#include "master/core/appends.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "common/named.h"
#include "common/time.h"

namespace weir::master {
namespace {

std::string PathOfStep(const Session& session) {
  std::string path = absl::StrCat(session.record.phase());
  for (const v1::Frame& frame : session.record.frames()) {
    absl::StrAppend(&path, "/", frame.run().name());
  }
  return path;
}

}  // namespace

std::string MarkerOf(const Session& session) {
  const std::string path = PathOfStep(session);
  const v1::Append* append = FindNamed(session.record.appends(), path);
  // Copies of a data folder, as in a container image, share the epoch and the next session's id.
  const int64_t created = absl::ToUnixMicros(FromProto(session.view().created_at()));
  return absl::StrFormat("%016x-%x-%d-%d-%s", session.record.epoch(), created, session.id(),
                         append == nullptr ? 0 : append->lap(), path);
}

MaybeOutcome OutcomeOfRepeatedAppend(const Session& session) {
  const v1::Append* append = FindNamed(session.record.appends(), PathOfStep(session));
  if (append == nullptr || !append->finished()) return std::nullopt;
  // A step that ran again before it may have deleted those rows, so someone must be told.
  return MakeOutcome(session.frame().index() == 0 ? v1::STATUS_DONE : v1::STATUS_WARNING,
                     "this session has appended these rows already, so they were not added again; "
                     "if they have been deleted since, start a new session");
}

void NoteAppendFinished(Session& session) {
  const std::string path = PathOfStep(session);
  auto& appends = *session.record.mutable_appends();
  const auto found =
      std::ranges::find_if(appends, [&](const v1::Append& one) { return one.name() == path; });
  v1::Append& append = found == appends.end() ? *appends.Add() : *found;
  append.set_name(path);
  // Handlers run anew after each restart.
  if (session.record.phase() == v1::PHASE_STEPS) {
    append.set_finished(true);
  } else {
    append.set_lap(append.lap() + 1);
  }
}

void BeginLap(Session& session, StepList loop) {
  const std::string around = PathOfStep(session);
  for (v1::Append& append : *session.record.mutable_appends()) {
    const std::string path = append.name() + "/";
    const auto holds_it = [&](const v1::Step* step) {
      return path.starts_with(absl::StrCat(around, "/", step->name(), "/"));
    };
    if (!append.finished() || std::ranges::none_of(loop, holds_it)) continue;
    append.set_lap(append.lap() + 1);
    append.set_finished(false);
  }
}

}  // namespace weir::master
