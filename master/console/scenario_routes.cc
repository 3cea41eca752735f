
#include "common/named.h"
#include "master/console/route.h"
#include "master/server/api/commands.h"

namespace weir::master {
namespace {

absl::StatusOr<v1::ListScenariosResponse> Summaries(const Exchange& exchange) {
  if (exchange.site.published.Newest()->number() == 0) return v1::ListScenariosResponse();
  v1::ListScenariosRequest request;
  request.set_context(exchange.arguments.Text("context"));
  return ListScenarios(exchange.backend, exchange.call, request);
}

Answer Scenarios(const Exchange& exchange) {
  WEIR_ASSIGN_OR_RETURN(const auto list, Summaries(exchange));
  return ArrayAnswer(list.scenarios());
}

Answer Scenario(const Exchange& exchange) {
  WEIR_ASSIGN_OR_RETURN(const auto list, Summaries(exchange));
  const v1::ScenarioSummary* summary = FindNamed(list.scenarios(), exchange.name);
  if (summary == nullptr) {
    return NotFound("there is no scenario '", exchange.name, "' in the published project");
  }
  const std::string version = exchange.arguments.Text("version");
  SharedRevision revision = exchange.site.published.Newest();
  if (!version.empty() && version != "latest") {
    WEIR_ASSIGN_OR_RETURN(revision, exchange.site.published.WithVersion(exchange.name, version));
  }
  WEIR_ASSIGN_OR_RETURN(const v1::Scenario* definition, revision->FindScenario(exchange.name));
  JsonWriter json;
  WriteMessage(json.BeginObject().Key("summary"), *summary);
  json.Key("version").Text(revision->VersionOf(*definition));
  json.Key("published_at").Text(InstantText(revision->published_at()));
  json.Key("published_by").Text(revision->published_by());
  WriteMessage(json.Key("definition"), *definition);
  return HttpResponse{.body = json.EndObject().Take()};
}

template <bool kEnabled>
Answer Switch(const Exchange& exchange) {
  v1::SetEnabledRequest request;
  request.set_scenario(exchange.name);
  request.set_context(exchange.arguments.Text("context"));
  request.set_enabled(kEnabled);
  return ObjectAnswer(SetEnabled(exchange.backend, exchange.call, request));
}

}  // namespace

std::vector<Route> ScenarioRoutes() {
  return {{"GET /api/v1/scenarios", "context", Scenarios},
          {"GET /api/v1/scenarios/*", "context version", Scenario},
          {"POST /api/v1/scenarios/*/enable", "context", Switch<true>},
          {"POST /api/v1/scenarios/*/disable", "context", Switch<false>}};
}

}  // namespace weir::master
