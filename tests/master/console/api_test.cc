#include "absl/strings/match.h"
#include "tests/master/console/http_fixture.h"

namespace weir::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using HttpApi = HttpTest;

Words NamesIn(const Json& list) {
  Words names;
  for (const Json& entry : list) names.push_back(entry["name"]);
  return names;
}

TEST_F(HttpApi, AFailureIsFoundAndRestarted) {
  Scenario("main", "params: {rate: {type: decimal}}\nsteps: [{run: test -e fixed}]");
  Serve();
  const HttpReply started =
      Post("/sessions", R"({"scenario": "main", "params": {"rate": 0.12345678901234567891}})");
  ASSERT_EQ(started.json(), Json({{"id", 1}}));
  EXPECT_EQ(Get("/sessions/1/end").json()["status"], "failed");
  EXPECT_EQ(Get("/sessions/1").json(), WeirJson({"show", "1"}));
  EXPECT_THAT(Get("/sessions/1/tree").body, HasSubstr("0.12345678901234567891"));
  EXPECT_EQ(Get("/sessions?status=failed").json(), WeirJson({"sessions"}));
  EXPECT_THAT(NamesIn(Get("/overview").json()["failed"]), ElementsAre("main"));
  EXPECT_THAT(Fetch(site_, {"/metrics", {operator_}}).body,
              AllOf(HasSubstr("weir_last_run_failed{scenario=\"main\",context=\"\"} 1\n"),
                    HasSubstr("weir_agents{status=\"online\"} 1\n")));

  project_.Write("fixed", "");
  EXPECT_EQ(Post("/sessions/1/restart").status, 200);
  EXPECT_EQ(Get("/sessions/1/end").json()["status"], "done");
  EXPECT_EQ(Post("/sessions/1/restart").status, 409);
  EXPECT_THAT(Weir({"audit"}).out, HasSubstr("olga"));
}

TEST_F(HttpApi, AToleratedFailureStaysInSightOnABusyDay) {
  Scenario("broken", "steps: [{fail: no}]");
  Scenario("main", "steps: [{start: broken, on_error: continue}]");
  Scenario("tick", "steps: [{sleep: 0s}]");
  Serve({});
  Weir({"run", "main"});
  for (int tick = 0; tick < 210; ++tick) Post("/sessions", R"({"scenario": "tick"})");
  EXPECT_THAT(NamesIn(Get("/overview").json()["failed"]), ElementsAre("main"));
}

TEST_F(HttpApi, AFamilyComesInPages) {
  Scenario("child", "steps: [{log: x}]");
  Scenario("main", "steps: [{start: {scenario: child, mode: async, for_each: {count: 25}}}]");
  Serve();
  Weir({"run", "main"});
  std::set<int> ids;
  std::string page;
  do {
    const HttpReply reply = Get("/sessions?parent=1&limit=10&page=" + page);
    for (const Json& child : reply.json()) EXPECT_TRUE(ids.insert(child["id"].get<int>()).second);
    page = reply.Header("Weir-Next-Page");
  } while (!page.empty());
  EXPECT_EQ(ids.size(), 25);
  EXPECT_LT(Get("/sessions/1/tree?limit=10").json()["children"].size(), 10);
}

TEST_F(HttpApi, RangesOfALogNeverSplitACharacter) {
  const std::string text = "aé€😀<b>€€é😀😀z\n";
  project_.Write("text", text);
  Scenario("main", "steps: [{run: cat text}]");
  Serve();
  Weir({"run", "main"});
  for (int limit = 1; limit < 8; ++limit) {
    std::string whole;
    for (Json range = {{"next", ""}, {"more", true}}; range["more"].get<bool>();) {
      range = Get(absl::StrCat("/sessions/1/logs?limit=", limit,
                               "&from=", range["next"].get<std::string>()))
                  .json();
      for (const Json& piece : range["pieces"]) whole += piece["text"].get<std::string>();
    }
    EXPECT_EQ(whole, text) << limit;
  }
}

TEST_F(HttpApi, OutputAndChangesArePushed) {
  Scenario("main", absl::StrCat("steps: [{run: '", AwaitFile("go"), "; echo hello'}]"));
  Serve();
  const std::string id = Start("main");
  const HttpReply events = Fetch(site_, {.path = "/api/v1/events?session=" + id,
                                         .headers = {operator_},
                                         .watch = [&](const std::string& seen) {
                                           project_.Write("go", "");
                                           return !absl::StrContains(seen, "output") ||
                                                  seen.rfind("change") < seen.find("output");
                                         }});
  EXPECT_THAT(events.body, ::testing::ContainsRegex("change.*output.*change"));
}

TEST_F(HttpApi, SwitchesActOnWhatTheyName) {
  Scenario("main", "steps: [{log: x}]");
  Configure("schedules: {nightly: {scenario: main, repeat: FREQ=YEARLY}}");
  Serve();
  Post("/scenarios/main/disable");
  Post("/schedules/nightly/pause");
  Post("/agents/a/drain");
  const Json scenario = Get("/scenarios/main?version=1").json();
  EXPECT_EQ(scenario["summary"]["enabled"], false);
  EXPECT_EQ(scenario["published_by"], "admin");
  EXPECT_GT(scenario["published_at"].get<std::string>(), "2020");
  EXPECT_EQ(scenario["definition"]["steps"][0]["log"], "x");
  EXPECT_EQ(Get("/schedules").json()[0]["paused"], true);
  EXPECT_EQ(Get("/agents").json()[0]["status"], "draining");
}

TEST_F(HttpApi, TheAnalysisKnowsWhatTheProjectDeclares) {
  Scenario("main", R"(
steps:
  - parallel:
      - {name: last, run: sleep 0.1, needs: [first]}
      - {name: first, run: sleep 0.1}
)");
  Serve();
  for (int run = 0; run < 2; ++run) Weir({"run", "main"});
  const Json analysis = Get("/sessions/1/analysis").json();
  EXPECT_THAT(NamesIn(analysis["critical_path"]), ElementsAre("main", "first", "last"));
  EXPECT_EQ(analysis, WeirJson({"analyze", "1"}));
  EXPECT_EQ(Get("/sessions/1/comparison/4").json(), WeirJson({"analyze", "1", "4"}));
  EXPECT_THAT(NamesIn(Get("/scenarios/main/runs").json()), ElementsAre("main", "main"));
  const Json longest = Get("/long-runners").json()["longest"][0];
  EXPECT_EQ(longest["id"], 4);
  EXPECT_EQ(longest["runs"], 1);
  EXPECT_THAT(Weir({"analyze", "1"}).out, AllOf(HasSubstr("Critical path"), HasSubstr("first #3")));
  EXPECT_THAT(Weir({"analyze", "1", "4"}).out, HasSubstr("last"));
  EXPECT_THAT(Weir({"analyze"}).out, HasSubstr("main #4"));
}

TEST_F(HttpApi, TheLongestOfAGroupIsHeldAgainstTheLongestOfEarlierGroups) {
  Scenario("part", "params: {pause: text}\nsteps: [{sleep: '${pause}'}]");
  Scenario("main", R"(
steps:
  - start: {scenario: part, mode: async, for_each: [0s, 300ms, 0s], params: {pause: "${item}"}})");
  Serve();
  for (int run = 0; run < 3; ++run) Weir({"run", "main"});
  const Json longest = Get("/long-runners").json()["longest"];
  ASSERT_THAT(NamesIn(longest), ElementsAre("main", "part"));
  EXPECT_EQ(longest[1]["runs"], 2);
  EXPECT_GE(longest[1]["usual_seconds"], 0.29);
}

TEST_F(HttpApi, AReportKeepsItsDigitsAndItsLimit) {
  Configure(R"yaml(
connections: {dw: "duckdb:dw.duckdb"}
cubes:
  sales: {connection: dw, table: facts, time: sold, dimensions: {store: {}},
          measures: {revenue: sum(amount)}})yaml");
  Scenario("main", R"(
steps:
  - sql:
      connection: dw
      query: create table facts as select date '2024-01-01' as sold, i as store,
             (i * 10)::decimal(9, 2) as amount from range(1, 4) t(i))");
  Serve();
  Weir({"run", "main"});
  EXPECT_THAT(NamesIn(Get("/cubes").json()), ElementsAre("sales"));
  const HttpReply some = Get("/cubes/sales/report?where=store=1&where=store=3");
  EXPECT_THAT(some.body, HasSubstr(R"("rows":[[40.00]])"));
  const Json top = Get("/cubes/sales/report?by=store&abc=true&limit=1").json();
  EXPECT_THAT(NamesIn(top["columns"]),
              ElementsAre("store", "revenue", "share", "cumulative", "class"));
  ASSERT_EQ(top["rows"].size(), 1);
  EXPECT_EQ(top["rows"][0][0], 3);
  EXPECT_EQ(top["truncated"], true);
  EXPECT_EQ(Get("/cubes/sales/report?by=colour").status, 409);
}

TEST_F(HttpApi, AnEmbeddedProjectHasAConsoleToo) {
  Scenario("main", "steps: [{log: hello}]");
  const auto ui = Launch({"ui"});
  ASSERT_TRUE(Eventually([&] { return ui->out().ends_with('\n'); }));
  TakeLink(std::string(absl::StripAsciiWhitespace(ui->out())));
  operator_ = CookieOf(SignIn());
  EXPECT_EQ(Post("/sessions", R"({"scenario": "main"})").status, 201);
  EXPECT_EQ(Get("/sessions/1/end").json()["status"], "done");
  ui->Signal(SIGINT);
  EXPECT_EQ(ui->Wait().code, 0);
}

TEST_F(HttpApi, UiSaysHowToGetAConsole) {
  master_options_ = {};
  StartMaster();
  EXPECT_THAT(Weir({"ui"}, 2).err, HasSubstr("--http"));
}

}  // namespace
}  // namespace weir::testing
