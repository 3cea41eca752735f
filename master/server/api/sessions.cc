#include "master/server/api/sessions.h"

#include <algorithm>
#include <chrono>

#include "common/limits.h"
#include "master/server/api/own_work.h"
#include "master/server/queries/history.h"
#include "master/server/queries/session_set.h"
#include "master/server/queries/tree.h"

namespace weir::master {
namespace {

constexpr size_t kMaxPageBytes = 8 * kMiB;
// A watch sends this many steps of the session itself, and of each descendant.
constexpr uint32_t kWatchedSteps = 1000;
constexpr uint32_t kWatchedDescendantSteps = 50;
constexpr absl::Duration kWatchInterval = absl::Milliseconds(100);
// A watch rests this many times as long as it worked.
constexpr int kWatchRest = 10;

// Adds what is not stored: a running step's progress, and a full disk as the reason for waiting.
v1::Session Show(Backend& backend, const KeyValueView& view, v1::SessionRecord record, Steps steps,
                 uint32_t first_step = 1) {
  const v1::Work work = record.work();
  v1::Session session = ShowSession(view, std::move(record), steps, first_step);
  if (HasEnded(session.status())) return session;
  if (!backend.loop.refusal().ok()) session.set_waiting_for("room on the master's disk");
  if (auto rows = backend.loop.progress().Find(session.id(), work.attempt())) {
    for (v1::StepRun& step : *session.mutable_steps()) {
      if (step.number() == work.step_number()) *step.mutable_rows() = *rows;
    }
  }
  return session;
}

v1::WatchSessionResponse Sample(Backend& backend, const KeyValueView& view, v1::SessionRecord top,
                                uint32_t most) {
  v1::WatchSessionResponse response;
  size_t bytes = 0;
  for (auto& record : SampleTree(view, std::move(top), std::min(most, kMaxWatchedSessions))) {
    const uint32_t steps = response.sessions().empty() ? kWatchedSteps : kWatchedDescendantSteps;
    const uint32_t first_step = std::max(record.last_step_number(), steps) - steps + 1;
    v1::Session& session = *response.add_sessions() =
        Show(backend, view, std::move(record), Steps::kInclude, first_step);
    if ((bytes += session.ByteSizeLong()) > kMaxPageBytes) break;
  }
  return response;
}

// Sends sessions in messages of about a chunk.
template <typename Response>
class SessionStream {
 public:
  SessionStream(const Call& call, Reply<Response> reply) : call_(call), reply_(reply) {}

  absl::Status Add(v1::Session session) {
    if (bytes_ >= kChunkBytes) WEIR_RETURN_IF_ERROR(Flush());
    bytes_ += session.ByteSizeLong();
    *response_.add_sessions() = std::move(session);
    return absl::OkStatus();
  }
  absl::Status Flush() {
    bytes_ = 0;
    return call_.Send(reply_, std::exchange(response_, {}));
  }

 private:
  const Call& call_;
  const Reply<Response> reply_;
  Response response_;
  size_t bytes_ = 0;
};

// One WatchSession call.
class Watch {
 public:
  Watch(Backend& backend, const v1::WatchSessionRequest& request, SessionId root)
      : backend_(backend), request_(request), root_(root) {}

  bool over() const { return over_; }

  // What to send now, if anything.
  absl::StatusOr<std::optional<v1::WatchSessionResponse>> Look() {
    const uint64_t version = backend_.loop.changes().version();
    if (std::exchange(seen_version_, version) == version) return std::nullopt;
    WEIR_ASSIGN_OR_RETURN(over_, IsOver());
    const auto started = std::chrono::steady_clock::now();
    if (!over_ && request_.max_sessions() == 0) return std::nullopt;
    if (!over_ && started < resting_until_) {
      seen_version_.reset();
      return std::nullopt;
    }

    const auto view = backend_.store.repository().Snapshot();
    WEIR_ASSIGN_OR_RETURN(v1::SessionRecord record, FindSession(*view, request_.id()));
    // It may have been restarted since.
    over_ = over_ && HasEnded(record.session().status());
    if (!over_ && request_.max_sessions() == 0) return std::nullopt;
    v1::WatchSessionResponse response =
        Sample(backend_, *view, std::move(record), request_.max_sessions());
    resting_until_ = started + std::max(absl::ToChronoNanoseconds(kWatchInterval),
                                        (std::chrono::steady_clock::now() - started) * kWatchRest);
    std::string bytes = response.SerializeAsString();
    if (!over_ && bytes == last_sent_) return std::nullopt;
    last_sent_ = std::move(bytes);
    return response;
  }

 private:
  absl::StatusOr<bool> IsOver() {
    WEIR_ASSIGN_OR_RETURN(const v1::SessionRecord record,
                          FindSession(*backend_.store.repository().Latest(), request_.id()));
    if (!HasEnded(record.session().status())) return false;
    if (!request_.until_tree_ends()) return true;
    auto ended = backend_.loop.Run(
        [&](Round& round) -> absl::StatusOr<bool> { return !round.core.TreeIsLive(root_); });
    return absl::IsResourceExhausted(ended.status()) ? false : ended;
  }

  Backend& backend_;
  const v1::WatchSessionRequest& request_;
  const SessionId root_;
  bool over_ = false;
  std::optional<uint64_t> seen_version_;
  std::chrono::steady_clock::time_point resting_until_;
  std::string last_sent_;
};

}  // namespace

absl::StatusOr<v1::ListSessionsResponse> ListSessions(Backend& backend, const Call& call,
                                                      const v1::ListSessionsRequest& request,
                                                      Entries entries) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_VIEWER));
  const auto view = backend.store.repository().Snapshot();
  WEIR_ASSIGN_OR_RETURN(HistoryPage page, ReadHistory(*view, request, entries));
  v1::ListSessionsResponse response;
  response.set_next_page_token(page.next_page_token);
  size_t bytes = 0;
  for (v1::SessionRecord& record : page.records) {
    if (bytes > kMaxPageBytes) {
      response.set_next_page_token(PageTokenFrom(record.session().id()));
      break;
    }
    v1::Session& session = *response.add_sessions() =
        Show(backend, *view, std::move(record), Steps::kOmit);
    bytes += session.ByteSizeLong();
  }
  return response;
}

absl::Status GetSession(Backend& backend, const Call& call, const v1::GetSessionRequest& request,
                        Reply<v1::GetSessionResponse> reply) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_VIEWER));
  const SlowReaders::Entry reader(backend.loop.slow_readers(), call.hang_up);
  const auto view = backend.store.repository().Snapshot();
  SessionStream stream(call, reply);
  WEIR_RETURN_IF_ERROR(WalkTree(*view, request.id(), [&](v1::SessionRecord record) {
    return stream.Add(Show(backend, *view, std::move(record), Steps::kInclude));
  }));
  return stream.Flush();
}

absl::Status ScanHistory(Backend& backend, const Call& call, const v1::ScanHistoryRequest& request,
                         Reply<v1::ScanHistoryResponse> reply) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_AGENT));
  const SlowReaders::Entry reader(backend.loop.slow_readers(), call.hang_up);
  const auto view = backend.store.repository().Snapshot();
  if (!IsOwnWork(*view, call, request.attempt()) &&
      !backend.questions.Find(request.question_id(), call.caller->hash())) {
    return Refused("an agent may read the run history only for a step or a query that it runs");
  }
  const v1::HistoryScan& scan = request.scan();
  SessionStream stream(call, reply);
  WEIR_RETURN_IF_ERROR(VisitSessionSet(*view, scan.sessions(), [&](v1::SessionRecord record) {
    if (!scan.with_params() && !scan.with_steps() && HasEnded(record.session().status())) {
      return stream.Add(std::move(*record.mutable_session()));
    }
    return stream.Add(Show(backend, *view, std::move(record),
                           scan.with_steps() ? Steps::kInclude : Steps::kOmit));
  }));
  return stream.Flush();
}

absl::Status WatchSession(Backend& backend, const Call& call,
                          const v1::WatchSessionRequest& request,
                          Reply<v1::WatchSessionResponse> reply) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_VIEWER));
  WEIR_ASSIGN_OR_RETURN(const v1::SessionRecord record,
                        FindSession(*backend.store.repository().Latest(), request.id()));
  Changes& changes = backend.loop.changes();
  Changes::Subscription subscription(changes, request.id(), record.session().root_id(),
                                     Changes::Subscription::Output::kIgnore);
  Watch watch(backend, request, record.session().root_id());
  while (true) {
    const bool last_look = changes.closed();
    WEIR_ASSIGN_OR_RETURN(const auto response, watch.Look());
    if (response) WEIR_RETURN_IF_ERROR(call.Send(reply, *response));
    if (watch.over()) return absl::OkStatus();
    if (last_look) return ShuttingDown();
    subscription.Wait(kWatchInterval);
    WEIR_RETURN_IF_ERROR(call.Check());
  }
}

}  // namespace weir::master
