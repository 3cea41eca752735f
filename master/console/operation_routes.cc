#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "absl/time/clock.h"
#include "common/json/session_json.h"
#include "common/time.h"
#include "master/console/route.h"
#include "master/server/api/caches.h"
#include "master/server/api/commands.h"
#include "master/server/api/sessions.h"

namespace weir::master {
namespace {

constexpr uint32_t kOverviewEntries = 50;
constexpr absl::Duration kRecent = absl::Hours(24);
// A root that ended recently is sought among those that began this long ago.
constexpr absl::Duration kLongestRun = absl::Hours(24 * 7);
// No index lists the roots that hide a failure. So this many of the newest roots are read, and as
// many of the newest failures.
constexpr uint32_t kSessionsSearched = 200;

using NewestFirst = std::map<SessionId, v1::Session, std::greater<>>;

Answer Agents(const Exchange& exchange) {
  WEIR_ASSIGN_OR_RETURN(const auto list, ListAgents(exchange.backend, exchange.call, {}));
  return ArrayAnswer(list.agents());
}

template <bool kUndo>
Answer Drain(const Exchange& exchange) {
  v1::DrainAgentRequest request;
  request.set_name(exchange.name);
  request.set_undo(kUndo);
  return ObjectAnswer(DrainAgent(exchange.backend, exchange.call, request));
}

absl::StatusOr<v1::ListSchedulesResponse> AllSchedules(const Exchange& exchange) {
  if (exchange.site.published.Newest()->number() == 0) return v1::ListSchedulesResponse();
  return ListSchedules(exchange.backend, exchange.call, {});
}

Answer Schedules(const Exchange& exchange) {
  WEIR_ASSIGN_OR_RETURN(const auto list, AllSchedules(exchange));
  return ArrayAnswer(list.schedules());
}

template <bool kResume>
Answer Pause(const Exchange& exchange) {
  v1::PauseScheduleRequest request;
  request.set_name(exchange.name);
  request.set_resume(kResume);
  return ObjectAnswer(PauseSchedule(exchange.backend, exchange.call, request));
}

Answer Caches(const Exchange& exchange) {
  WEIR_ASSIGN_OR_RETURN(const auto list, ListCaches(exchange.backend, exchange.call, {}));
  return ArrayAnswer(list.caches());
}

absl::StatusOr<NewestFirst> Roots(const Exchange& exchange, v1::ListSessionsRequest request,
                                  uint32_t most) {
  request.set_parent_id(0);
  request.set_page_size(most);
  WEIR_ASSIGN_OR_RETURN(auto page, ListSessions(exchange.backend, exchange.call, request));
  NewestFirst roots;
  for (v1::Session& root : *page.mutable_sessions()) roots[root.id()].Swap(&root);
  return roots;
}

absl::StatusOr<NewestFirst> FailedRoots(const Exchange& exchange) {
  const absl::Time now = absl::Now();
  v1::ListSessionsRequest request;
  *request.mutable_since() = ToProto(now - kLongestRun);
  WEIR_ASSIGN_OR_RETURN(NewestFirst roots, Roots(exchange, request, kSessionsSearched));
  request.add_statuses(v1::STATUS_FAILED);
  WEIR_ASSIGN_OR_RETURN(NewestFirst failed, Roots(exchange, request, kOverviewEntries));
  roots.merge(failed);

  request.set_page_size(kSessionsSearched);
  WEIR_ASSIGN_OR_RETURN(const auto failures,
                        ListSessions(exchange.backend, exchange.call, request));
  for (const v1::Session& failure : failures.sessions()) {
    if (roots.contains(failure.root_id())) continue;
    v1::ListSessionsRequest its_root;
    its_root.set_page_token(PageTokenFrom(failure.root_id()));
    WEIR_ASSIGN_OR_RETURN(NewestFirst found, Roots(exchange, its_root, 1));
    roots.merge(found);
  }
  std::erase_if(roots, [&](const auto& entry) {
    const v1::Session& root = entry.second;
    return (root.status() != v1::STATUS_FAILED && root.failed_descendants() == 0) ||
           (root.has_ended_at() && FromProto(root.ended_at()) < now - kRecent);
  });
  return roots;
}

void WriteRoots(JsonWriter& json, const NewestFirst& roots) {
  json.BeginArray();
  for (const auto& [id, root] : roots | std::views::take(kOverviewEntries))
    WriteSession(json, root);
  json.EndArray();
}

void WriteSchedules(JsonWriter& json, const v1::ListSchedulesResponse& list) {
  std::vector<v1::ScheduleSummary> late;
  std::vector<v1::ScheduleSummary> due;
  for (const v1::ScheduleSummary& schedule : list.schedules()) {
    if (schedule.late()) late.push_back(schedule);
    if (schedule.has_next()) due.push_back(schedule);
  }
  std::ranges::stable_sort(due, {},
                           [](const auto& schedule) { return FromProto(schedule.next()); });
  WriteMessages(json.Key("late"), late | std::views::take(kOverviewEntries));
  WriteMessages(json.Key("due"), due | std::views::take(kOverviewEntries));
}

Answer Overview(const Exchange& exchange) {
  v1::ListSessionsRequest live;
  live.add_statuses(v1::STATUS_QUEUED);
  live.add_statuses(v1::STATUS_RUNNING);
  WEIR_ASSIGN_OR_RETURN(const NewestFirst running, Roots(exchange, live, kOverviewEntries));
  WEIR_ASSIGN_OR_RETURN(const NewestFirst failed, FailedRoots(exchange));
  WEIR_ASSIGN_OR_RETURN(const auto schedules, AllSchedules(exchange));
  WEIR_ASSIGN_OR_RETURN(const auto agents, ListAgents(exchange.backend, exchange.call, {}));
  JsonWriter json;
  WriteRoots(json.BeginObject().Key("failed"), failed);
  WriteRoots(json.Key("running"), running);
  WriteSchedules(json, schedules);
  WriteMessages(json.Key("agents"), agents.agents());
  json.Key("limit").Count(kOverviewEntries);
  return HttpResponse{.body = json.EndObject().Take()};
}

}  // namespace

std::vector<Route> OperationRoutes() {
  return {{"GET /api/v1/overview", "", Overview},
          {"GET /api/v1/agents", "", Agents},
          {"POST /api/v1/agents/*/drain", "", Drain<false>},
          {"POST /api/v1/agents/*/undrain", "", Drain<true>},
          {"GET /api/v1/schedules", "", Schedules},
          {"POST /api/v1/schedules/*/pause", "", Pause<false>},
          {"POST /api/v1/schedules/*/resume", "", Pause<true>},
          {"GET /api/v1/caches", "", Caches}};
}

}  // namespace weir::master
