#include "master/server/api/logs.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "common/limits.h"
#include "master/server/api/own_work.h"
#include "master/server/queries/tree.h"
#include "master/store/output.h"

namespace weir::master {
namespace {

std::string StepName(const KeyValueView& view, const v1::SessionRecord& record, uint32_t number) {
  for (const v1::Frame& frame : record.frames()) {
    if (frame.run().number() == number) return frame.run().name();
  }
  const auto run = Read<v1::StepRun>(view, Key(Table::kSteps, record.session().id(), number));
  return run ? run->name() : "";
}

// Gathers pieces into messages, and remembers how far each session was sent.
class LogSender {
 public:
  LogSender(Backend& backend, const Call& call, Reply<v1::ReadLogsResponse> reply, bool follow)
      : backend_(backend), call_(call), reply_(reply), follow_(follow) {}

  absl::Status SendTree(const v1::ReadLogsRequest& request) {
    const SlowReaders::Entry reader(backend_.loop.slow_readers(), call_.hang_up);
    const auto view = backend_.store.repository().Snapshot();
    const auto add = [&](const v1::SessionRecord& record) { return Add(*view, record); };
    if (request.max_sessions() == 0) {
      WEIR_RETURN_IF_ERROR(WalkTree(*view, request.id(), add));
      return Flush();
    }
    WEIR_ASSIGN_OR_RETURN(v1::SessionRecord top, FindSession(*view, request.id()));
    const uint32_t most = std::min(request.max_sessions(), kMaxWatchedSessions);
    for (const auto& record : SampleTree(*view, std::move(top), most)) {
      WEIR_RETURN_IF_ERROR(add(record));
    }
    return Flush();
  }

  absl::Status SendNew(const std::set<SessionId>& writers, const v1::Session& top) {
    if (writers.empty()) return absl::OkStatus();
    const SlowReaders::Entry reader(backend_.loop.slow_readers(), call_.hang_up);
    const auto view = backend_.store.repository().Snapshot();
    for (const SessionId id : writers) {
      const auto record = FindSession(*view, id);
      if (record.ok() && IsWithin(*view, record->session(), top)) {
        WEIR_RETURN_IF_ERROR(Add(*view, *record));
      }
    }
    return Flush();
  }

 private:
  absl::Status Add(const KeyValueView& view, const v1::SessionRecord& record) {
    if (record.last_attempt() == 0) return absl::OkStatus();
    const SessionId id = record.session().id();
    OutputCursor once;
    absl::Status status = call_.Check();
    v1::ReadLogsResponse::Piece origin;
    origin.set_session_id(id);
    origin.set_session_name(record.session().name());
    ReadOutput(*backend_.store.output().Latest(), id, follow_ ? cursors_[id] : once,
               [&](const OutputPiece& stored) {
                 if (origin.step_number() != stored.step_number) {
                   origin.set_step_number(stored.step_number);
                   origin.set_step_name(StepName(view, record, stored.step_number));
                 }
                 v1::ReadLogsResponse::Piece& piece = *response_.add_pieces() = origin;
                 piece.set_attempt(stored.attempt);
                 piece.set_dropped_bytes(stored.dropped_bytes);
                 piece.set_data(stored.data);
                 if ((bytes_ += piece.ByteSizeLong()) >= kMessageBytes) status = Flush();
                 return status.ok();
               });
    return status;
  }

  absl::Status Flush() {
    if (std::exchange(bytes_, 0) == 0) return absl::OkStatus();
    return call_.Send(reply_, std::exchange(response_, {}));
  }

  // Small, so that a reader who wants only the start of a large tree has it soon.
  static constexpr size_t kMessageBytes = 64 * kKiB;

  Backend& backend_;
  const Call& call_;
  const Reply<v1::ReadLogsResponse> reply_;
  const bool follow_;
  absl::flat_hash_map<SessionId, OutputCursor> cursors_;
  v1::ReadLogsResponse response_;
  size_t bytes_ = 0;
};

}  // namespace

absl::StatusOr<v1::SendOutputResponse> SendOutput(Backend& backend, const Call& call,
                                                  const v1::SendOutputRequest& request) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_AGENT));
  std::vector<v1::Output> own;
  for (const v1::Output& output : request.outputs()) {
    if (IsOwnWork(*backend.store.repository().Latest(), call, output.attempt())) {
      own.push_back(output);
    }
  }
  absl::Status stored = StoreOutput(backend.store.output(), own);
  if (!stored.ok() && backend.store.Recover().ok()) {
    stored = StoreOutput(backend.store.output(), own);
  }
  // The agent keeps the output, and tries again.
  if (!stored.ok()) return absl::ResourceExhaustedError(stored.message());
  backend.loop.changes().OutputStored(own);
  return v1::SendOutputResponse();
}

absl::Status ReadLogs(Backend& backend, const Call& call, const v1::ReadLogsRequest& request,
                      Reply<v1::ReadLogsResponse> reply) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_VIEWER));
  LogSender sender(backend, call, reply, request.follow());
  if (!request.follow()) return sender.SendTree(request);

  const auto read = [&] { return FindSession(*backend.store.repository().Latest(), request.id()); };
  WEIR_ASSIGN_OR_RETURN(v1::SessionRecord top, read());
  Changes& changes = backend.loop.changes();
  Changes::Subscription subscription(changes, request.id(), request.id(),
                                     Changes::Subscription::Output::kCollect);
  WEIR_RETURN_IF_ERROR(sender.SendTree(request));
  while (true) {
    const bool last_look = changes.closed();
    // Output is stored before its step's end, so this order misses none.
    WEIR_ASSIGN_OR_RETURN(top, read());
    WEIR_RETURN_IF_ERROR(sender.SendNew(subscription.TakeWriters(), top.session()));
    if (HasEnded(top.session().status())) return absl::OkStatus();
    if (last_look) return ShuttingDown();
    subscription.Wait(kCallCheckInterval);
    WEIR_RETURN_IF_ERROR(call.Check());
  }
}

}  // namespace weir::master
