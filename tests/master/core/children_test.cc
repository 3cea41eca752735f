#include "common/value.h"
#include "master/records/keys.h"
#include "tests/master/core/core_fixture.h"

namespace weir::master {
namespace {

class ChildrenTest : public CoreTest {
 protected:
  // Runs `steps` as the scenario `main`, beside one-step scenarios that are named for their work.
  SessionId Run(const std::string& steps) {
    Publish({{"a", "steps: [{run: a}]"},
             {"b", "keywords: [dim]\nsteps: [{run: b}]"},
             {"bad", "steps: [{run: bad}]"},
             {"say", "params: {word: text}\nsteps: [{log: 'say ${word}'}]"},
             {"main", "steps:\n" + steps}});
    Join("east");
    return Start("main");
  }
};

TEST_F(ChildrenTest, SyncChildrenGoOneByOneAndAsyncOnesTogether) {
  const SessionId root = Run(R"(
    - start: {scenario: a, mode: async}
    - start: {scenario: say, for_each: [no, 007], params: {word: '${item}'}}
    - log: last)");
  EXPECT_THAT(Working(), ElementsAre("a", "say no"));
  EXPECT_EQ(Show(root).waiting_for(), "child say (session 3)");
  Finish("say no");
  Finish("say 007");
  Finish("last");
  EXPECT_EQ(StatusOf(root), "running");
  Finish("a");
  EXPECT_EQ(StatusOf(root), "done");
}

TEST_F(ChildrenTest, TheBarrierOfARetriedBlockJudgesOnlyThatTry) {
  const SessionId root = Run(R"(
    - steps: [{start: {scenario: b, mode: async}}, {wait: {keywords: [dim]}}]
      retry: 2)");
  Finish("b", v1::STATUS_FAILED);
  Finish("b");
  EXPECT_THAT(Children(root), ElementsAre("b: failed", "b: done"));
  EXPECT_EQ(StatusOf(root), "warning");
}

TEST_F(ChildrenTest, TheRetryOfABlockDoesNotGetPastAChildThatFailedBeforeIt) {
  for (const std::string wait : {"wait", "{wait: {until: any}}"}) {
    const SessionId root =
        Run("- start: {scenario: bad, mode: async}\n"
            "- {retry: 1, steps: [" +
            wait + ", {run: after}]}");
    EXPECT_THAT(FinishAll(), ElementsAre("bad")) << wait;
    EXPECT_EQ(StatusOf(root), "failed") << wait;
  }
}

TEST_F(ChildrenTest, ASyncLoopEndsAtItsFirstFailure) {
  const SessionId root = Run("- start: {scenario: '${item}', for_each: [a, bad, b]}");
  EXPECT_THAT(FinishAll(), ElementsAre("a", "bad"));
  EXPECT_EQ(Show(root).error(),
            "step 'start': 1 of 2 children failed; bad (session 3) failed: "
            "step 'run': bad went wrong");
}

TEST_F(ChildrenTest, AnAsyncFailureFailsTheParentAndADetachedOneIsOnlyCounted) {
  const SessionId detached = Run("- start: {scenario: bad, mode: detached}");
  EXPECT_EQ(StatusOf(detached), "done");
  EXPECT_TRUE(core_->TreeIsLive(detached));
  FinishAll();
  EXPECT_EQ(StatusOf(detached), "done");
  EXPECT_EQ(Show(detached).failed_descendants(), 1);

  const SessionId async = Run("- start: {scenario: bad, mode: async}");
  FinishAll();
  EXPECT_EQ(StatusOf(async), "failed");
}

TEST_F(ChildrenTest, ABarrierInFinallyTakesDetachedChildren) {
  Run("- start: {scenario: a, mode: detached}\nfinally: [wait, {log: passed}]");
  EXPECT_THAT(Working(), ElementsAre("a"));
}

TEST_F(ChildrenTest, MaxErrorsDecides) {
  for (const auto& [max_errors, status] : std::map<std::string, std::string>{
           {"2", "failed"}, {"3", "warning"}, {"all", "warning"}, {"never", "warning"}}) {
    const SessionId root =
        Run("- start: {scenario: '${item}', for_each: [a, bad, bad], mode: async}\n"
            "- wait: {max_errors: " +
            max_errors + "}");
    FinishAll();
    EXPECT_EQ(StatusOf(root), status) << max_errors;
  }
}

TEST_F(ChildrenTest, AFilterTakesOnlyItsMatchesAndLeavesTheRest) {
  const SessionId root = Run(R"(
    - start: {scenario: a, mode: async}
    - start: {scenario: b, mode: async}
    - wait: {keywords: [dim]}
    - log: passed
    - wait: {name_like: 'x%'})");
  Finish("b");
  Finish("passed");
  Finish("a");
  EXPECT_THAT(Show(root).error(), HasSubstr("no async or detached child has a name like 'x%'"));
}

TEST_F(ChildrenTest, AFilterInALoopCountsEveryChildButReadsOnlyNewOnes) {
  const SessionId root = Run(R"(
    - start: {scenario: bad, mode: async}
    - {name: lap, start: {scenario: a, mode: async}}
    - wait: {name_like: '%', max_errors: all}
    - {run: again, next: lap, on_error: last}
    - {name: last, wait: {name_like: '%'}})");
  Finish("bad", v1::STATUS_FAILED);
  const auto work_of_laps = [&](int laps) {
    const size_t before = store_.reads() + writes_;
    for (int lap = 0; lap < laps; ++lap) {
      Finish("a");
      Finish("again");
    }
    return store_.reads() + writes_ - before;
  };
  work_of_laps(1);
  const size_t first = work_of_laps(10);
  work_of_laps(100);
  EXPECT_LE(work_of_laps(10), first);
  RestartMaster();
  Join("east");
  work_of_laps(2);
  Finish("a");
  EXPECT_THAT(Show(root).steps(Show(root).steps_size() - 2).error(),
              HasSubstr("1 of 125 children failed"));
  Finish("again", v1::STATUS_FAILED);
  EXPECT_THAT(Show(root).error(), HasSubstr("1 of 125 children failed"));
}

TEST_F(ChildrenTest, ABlockThatIsTriedAgainCountsOnlyItsNewChildren) {
  const SessionId root = Run(R"(
    - retry: {count: 1}
      steps:
        - start: {scenario: '${item}', for_each: [a, bad], mode: async}
        - wait: {name_like: '%'})");
  FinishAll();
  Pass(absl::Minutes(5));
  FinishAll();
  EXPECT_THAT(Show(root).error(), HasSubstr("1 of 2 children failed"));
  EXPECT_EQ(Children(root).size(), 4);
}

TEST_F(ChildrenTest, ABarrierThatTimesOutNamesWhoWasLate) {
  const SessionId root = Run(R"(
    - start: {scenario: a, mode: async}
    - {wait: {}, timeout: 1m})");
  Pass(absl::Minutes(1));
  FinishAll();
  EXPECT_THAT(Show(root).error(), HasSubstr("timed out after 1m; it waited for child a"));
}

TEST_F(ChildrenTest, UntilAnyHandsOutEachChildInTurn) {
  const SessionId root = Run(R"(
    - start: {scenario: '${item}', for_each: [a, b], mode: async}
    - wait: {until: any}
    - log: first ${first_name}
    - wait: {until: any}
    - log: then ${first_name} ${first_status})");
  Finish("b");
  Finish("a");
  EXPECT_THAT(FinishAll(), ElementsAre("first b", "then a done"));
  EXPECT_EQ(StatusOf(root), "done");
}

TEST_F(ChildrenTest, CancelRestWaitsUntilTheOthersHaveStopped) {
  const SessionId root = Run(R"(
    - start: {scenario: '${item}', for_each: [a, bad], mode: async}
    - wait: {until: error, cancel_rest: true})");
  Finish("bad", v1::STATUS_FAILED);
  EXPECT_TRUE(Work("a").cancelled);
  EXPECT_EQ(StatusOf(root), "running");
  FinishAll();
  EXPECT_THAT(Children(root), ElementsAre("a: cancelled", "bad: failed"));
  EXPECT_THAT(Show(root).error(), HasSubstr("1 of 2 children failed"));
}

TEST_F(ChildrenTest, AFailedParentLetsRunningChildrenFinishAndStartsNoOthers) {
  const SessionId root = Run(R"(
    - start: {scenario: a, for_each: {count: 2}, mode: async, max_parallel: 1}
    - run: bad)");
  Finish("bad", v1::STATUS_FAILED);
  EXPECT_FALSE(Work("a").cancelled);
  EXPECT_EQ(StatusOf(root), "running");
  EXPECT_THAT(FinishAll(), ElementsAre("a"));
  EXPECT_THAT(Children(root), ElementsAre("a: done", "a: cancelled"));
}

TEST_F(ChildrenTest, NeedsOrderEntriesAndSkipThoseBehindAFailure) {
  const SessionId root = Run(R"(
    - parallel:
        - {name: fact, needs: [dim, optional], run: fact}
        - {name: dim, run: dim}
        - {name: optional, if: 'false', run: optional}
        - {name: broken, run: bad}
        - {name: behind, needs: [broken], run: behind}
        - {name: far, needs: [behind], run: far})");
  EXPECT_EQ(Show(root + 1).waiting_for(), "dim (session 3), which it needs");
  EXPECT_THAT(FinishAll(), ElementsAre("dim", "false", "bad", "fact"));
  EXPECT_THAT(Children(root), ElementsAre("fact: done", "dim: done", "optional: skipped",
                                          "broken: failed", "behind: skipped", "far: skipped"));
}

TEST_F(ChildrenTest, AKeywordStartsEnabledScenariosAfterTheirNeeds) {
  Publish({{"fact", "keywords: [night]\nneeds: [store]\nsteps: [{run: fact}]"},
           {"off", "keywords: [night]\nsteps: [{run: 'off'}]"},
           {"store", "keywords: [night]\nsteps: [{run: store}]"},
           {"main", "steps: [{start: {keyword: night, mode: async}}]"}});
  v1::SetEnabledRequest disable;
  disable.set_scenario("off");
  ASSERT_TRUE(core_->SetEnabled(disable).ok());
  Join("east");
  Start("main");
  EXPECT_THAT(Working(), ElementsAre("store"));
  EXPECT_THAT(FinishAll(), ElementsAre("store", "fact"));
}

TEST_F(ChildrenTest, ItemsFromAQueryOutliveTheMaster) {
  Publish({{"say", "params: {word: text}\nsteps: [{log: '${word}'}]"},
           {"main",
            "steps: [{start: {scenario: say, params: {word: '${item}'},"
            "                 for_each: {connection: dw, query: words}}}]"}},
          "connections: {dw: 'duckdb:dw.duckdb'}");
  Join("east");
  Start("main");
  v1::Result rows;
  rows.set_status(v1::STATUS_DONE);
  *rows.add_items() = TextValue("one");
  *rows.add_items() = TextValue("two");
  rows.add_weights(7);
  rows.add_weights(0.25);
  Answer("words", rows);
  RestartMaster();
  Join("east");
  EXPECT_THAT(FinishAll(), ElementsAre("one", "two"));
  EXPECT_EQ(Show(3).weight(), 0.25);
}

TEST_F(ChildrenTest, AChildCostsTheSameWritesHoweverManySiblingsItHas) {
  const auto writes_each = [&](int count) {
    writes_ = 0;
    Run(absl::StrCat("- start: {scenario: a, mode: async, for_each: {count: ", count,
                     "}}\n- wait"));
    FinishAll();
    return static_cast<double>(writes_) / count;
  };
  const double few = writes_each(100);
  EXPECT_LT(writes_each(1000), few * 1.1);
}

TEST_F(ChildrenTest, ATreeThatBranchesWithoutEndIsRefused) {
  const SessionId root = Run("- start: {scenario: main, mode: async, for_each: {count: 400}}");
  EXPECT_THAT(Show(root).error(), HasSubstr("'main' keeps starting itself"));
}

TEST_F(ChildrenTest, ADetachedTreeThatBranchesWithoutEndIsRefusedAndEnds) {
  const SessionId root = Run("- start: {scenario: main, mode: detached, for_each: {count: 400}}");
  EXPECT_FALSE(core_->TreeIsLive(root));
  EXPECT_THAT(Show(100'000).error(), HasSubstr("'main' keeps starting itself"));
}

TEST_F(ChildrenTest, ALoopMayHaveMoreLapsThanATreeMayHaveAtOnce) {
  Publish({{"main", "steps: [{start: {scenario: main, mode: detached}}]"}});
  v1::StartSessionRequest request;
  request.set_scenario("main");
  const SessionId root = core_->StartSession(request, "tester")->id();
  constexpr SessionId kLate = 101'000;
  while (core_->TreeIsLive(root) && !store_.Get(Key(Table::kSessions, kLate))) {
    store_.Apply(core_->Finish().writes);
  }
  EXPECT_TRUE(core_->TreeIsLive(root));
  EXPECT_LE(core_->live_sessions(), 2);
}

TEST_F(ChildrenTest, LimitsAreNamed) {
  EXPECT_THAT(Show(Run("- start: main")).error(), HasSubstr("at most 64 sessions deep"));
  EXPECT_THAT(Show(Run("- start: {scenario: a, for_each: {count: '${session_id}000000'}}")).error(),
              HasSubstr("1,000,000"));
}

}  // namespace
}  // namespace weir::master
