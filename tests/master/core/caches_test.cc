// Who builds a cache, who waits for it, and which version each tree reads.
#include "absl/strings/str_cat.h"
#include "tests/master/core/core_fixture.h"

namespace weir::master {
namespace {

const std::string kRead =
    "{name: read, load: {from: {file: f.csv}, to: {file: t.csv}, mode: replace, "
    "lookups: [{cache: c, match: {k: k}}]}}";

std::string Write(std::string_view more = "") {
  return absl::StrCat("{name: write, cache: {name: c, from: {file: d.csv}, key: [k]", more, "}}");
}

std::string Declared(std::string_view more = "") {
  return absl::StrCat("caches: {c: {from: {file: '${context}.csv'}, key: [k]", more, "}}\n");
}

template <typename... Step>
std::string InOrder(const Step&... steps) {
  return absl::StrCat("steps:\n", absl::StrCat("- ", steps, "\n")...);
}

// A build for a load is no step, and so has no name.
const std::string kBuildForLoad;

class CachesTest : public CoreTest {
 protected:
  void Built(const std::string& work, const std::string& id) {
    v1::Result result;
    result.set_status(v1::STATUS_DONE);
    result.mutable_built_cache()->set_id(id);
    Answer(work, result);
  }
  std::string VersionRead() { return Work("read").assignment.caches(0).id(); }
  void Lose(const std::string& agent) {
    core_->AgentDisconnected(agent);
    Pass(absl::Minutes(1), agent);
  }
};

TEST_F(CachesTest, AReaderWithNoWriterSaysWhereToAddOne) {
  Publish({{"main", InOrder(kRead, Write())}});
  Join("a");
  EXPECT_THAT(Show(Start("main")).error(), HasSubstr("add a `cache` step"));
}

TEST_F(CachesTest, ATreeWritesOnceButMayGoOverItsStepAgain) {
  Publish({{"writer", InOrder(Write())},
           {"twice", InOrder("start: writer", "start: writer")},
           {"again", InOrder("{name: first, start: writer}", "run: bad")},
           {"block", InOrder("{retry: {count: 1}, steps: [" + Write() + ", {run: bad}]}")}});
  Join("a");
  const SessionId twice = Start("twice");
  Built("write", "1");
  EXPECT_THAT(Show(twice).error(), HasSubstr("cache 'c' is already written"));

  const SessionId again = Start("again");
  Built("write", "2");
  FinishAll();
  v1::RestartSessionRequest request;
  request.set_from("first");
  ASSERT_EQ(Restart(again, request), absl::OkStatus());
  Built("write", "3");
  FinishAll();

  Start("block");
  Built("write", "4");
  Finish("bad", v1::STATUS_FAILED);
  EXPECT_THAT(Working(), ElementsAre("write"));
}

TEST_F(CachesTest, EachTryOfABlockWritesOnce) {
  Publish({{"writer", InOrder(Write())},
           {"main", InOrder("{retry: 1, steps: [{start: writer}, {start: writer}]}")}});
  Join("a");
  const SessionId main = Start("main");
  Built("write", "1");
  Built("write", "2");
  EXPECT_THAT(Show(main).error(), HasSubstr("cache 'c' is already written"));
}

TEST_F(CachesTest, ARunningTreeKeepsItsVersion) {
  Publish({{"slow", InOrder(Write(), "run: pause", kRead)}, {"writer", InOrder(Write())}});
  Join("a");
  Start("slow");
  Built("write", "old");
  Pass(absl::Seconds(1));
  Start("writer");
  Built("write", "new");
  Finish("pause");
  EXPECT_EQ(VersionRead(), "old");
  const std::vector<v1::CacheSummary> list = core_->ListCaches();
  ASSERT_EQ(list.size(), 2);
  EXPECT_FALSE(list[0].in_use());
  EXPECT_TRUE(list[1].in_use());
}

TEST_F(CachesTest, LoadsBuildADeclaredCacheOnceThroughARestartOfTheMaster) {
  Publish({{"reader", InOrder(kRead)},
           {"main", InOrder("start: {scenario: reader, mode: async, for_each: {count: 3}}")}},
          Declared());
  Join("a");
  const SessionId main = Start("main");
  RestartMaster();
  Join("a");
  EXPECT_THAT(Working(), ElementsAre(kBuildForLoad));
  EXPECT_EQ(Work(kBuildForLoad).assignment.step().cache().from().file(), ".csv");
  EXPECT_EQ(Show(main + 3).waiting_for(), "cache 'c', which reader (session 2) is building");

  // Another takes over from one that is stopped.
  Stop(main + 1);
  Finish(kBuildForLoad, v1::STATUS_CANCELLED);
  Built(kBuildForLoad, "1");
  EXPECT_THAT(Working(), ElementsAre("read", "read"));
}

TEST_F(CachesTest, TreesShareTheBuildOfACacheWithAMaxAge) {
  Publish({{"reader", InOrder(kRead)}}, Declared(", max_age: 1h"));
  Join("a");
  Start("reader");
  Start("reader");
  Built(kBuildForLoad, "1");
  EXPECT_THAT(Working(), ElementsAre("read", "read"));
}

TEST_F(CachesTest, MaxAgeReusesAnUnchangedDefinitionInOneContext) {
  const auto publish = [&](std::string_view more) {
    Publish({{"main", InOrder(Write(more), kRead)}, {"reader", InOrder(kRead)}},
            "contexts: {prod: {}}");
  };
  const auto builds = [&](const v1::StartSessionRequest& request = {}) {
    const SessionId id = Start("main", request);
    const bool built = Working().at(0) == "write";
    if (built) Built("write", absl::StrCat(id));
    FinishAll();
    return built;
  };
  publish(", max_age: 1m");
  Join("a");
  EXPECT_TRUE(builds());
  EXPECT_FALSE(builds());
  Start("reader");
  EXPECT_EQ(VersionRead(), "1");
  FinishAll();
  v1::StartSessionRequest prod;
  prod.set_context("prod");
  EXPECT_TRUE(builds(prod));
  Pass(absl::Minutes(2));
  EXPECT_TRUE(builds());
  publish(", max_age: 1m, duplicates: last");
  EXPECT_EQ(StatusOf(Start("reader")), "failed");
  EXPECT_TRUE(builds());
}

TEST_F(CachesTest, AValueInTheQueryIsPartOfTheDefinition) {
  Publish({{"main", InOrder("{name: write, cache: {name: c, key: [k], max_age: 1h, "
                            "from: {connection: dw, query: 'select ${session_id} as k'}}}")}},
          "connections: {dw: 'duckdb:dw'}");
  Join("a");
  Start("main");
  Built("write", "1");
  Start("main");
  EXPECT_THAT(Working(), ElementsAre("write"));
}

TEST_F(CachesTest, ALostHolderFailsTheReaderAndARestartRebuilds) {
  Publish({{"writer", "agent: a\n" + InOrder(Write())},
           {"main", "agent: b\n" + InOrder("start: writer", "run: pause", kRead)}});
  Join("a");
  Join("b");
  const SessionId main = Start("main");
  Built("write", "1");
  core_->AgentDisconnected("a");
  Finish("pause");
  EXPECT_THAT(Show(main).waiting_for(), HasSubstr("agent 'a', which holds cache 'c'"));
  Lose("a");
  EXPECT_THAT(Show(main).error(), HasSubstr("only by agent 'a', which is lost; `weir restart 1`"));
  ASSERT_EQ(Restart(main), absl::OkStatus());
  EXPECT_EQ(Work(kBuildForLoad).agent, "b");
  Built(kBuildForLoad, "2");
  EXPECT_EQ(VersionRead(), "2");
}

TEST_F(CachesTest, AFileThatNobodyHasIsBuiltAgainWhereItWasBuilt) {
  Publish({{"writer", "agent: a\n" + InOrder(Write())},
           {"main", "agent: b\n" + InOrder("start: writer", kRead)}});
  Join("a");
  Join("b");
  const SessionId main = Start("main");
  Built("write", "1");
  EXPECT_EQ(core_->AskForCache("1").at(0).agent, "a");
  core_->DropCacheHolder("1", "a");
  v1::Result missing;
  missing.set_status(v1::STATUS_FAILED);
  missing.set_missing_cache("1");
  Answer("read", missing);
  EXPECT_EQ(Work(kBuildForLoad).agent, "a");
  Built(kBuildForLoad, "2");
  EXPECT_EQ(Work("read").agent, "b");

  v1::Result used;
  used.set_status(v1::STATUS_DONE);
  v1::CacheUse& use = *used.add_cache_uses();
  use.set_id("2");
  use.set_hits(7);
  Answer("read", used);
  EXPECT_EQ(StatusOf(main), "done");
  const v1::CacheSummary summary = core_->ListCaches().at(0);
  EXPECT_THAT(summary.hosts(), ElementsAre("a", "b"));
  EXPECT_EQ(summary.hits(), 7);
}

}  // namespace
}  // namespace weir::master
