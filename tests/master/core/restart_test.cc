#include "master/records/keys.h"
#include "master/records/records.h"
#include "tests/master/core/core_fixture.h"

namespace weir::master {
namespace {

constexpr char kAppend[] =
    "{name: add, load: {from: {file: a.csv}, to: {file: b.csv}, mode: append}}";

class RestartTest : public CoreTest {
 protected:
  void PublishMain(const std::string& scenario) {
    Publish({{"good", "steps: [{run: good}]"},
             {"flaky", "steps: [{run: first}, {name: shaky, run: bad}]"},
             {"main", scenario}});
  }

  SessionId RunToFailure(const std::string& scenario) {
    PublishMain(scenario);
    Join("east");
    const SessionId root = Start("main");
    FinishAll();
    CHECK_EQ(StatusOf(root), "failed");
    return root;
  }

  static v1::RestartSessionRequest From(const std::string& step) {
    v1::RestartSessionRequest request;
    request.set_from(step);
    return request;
  }

  static v1::RestartSessionRequest Latest() {
    v1::RestartSessionRequest request;
    request.set_latest(true);
    return request;
  }

  static v1::RestartSessionRequest Skip(const std::string& step) {
    v1::RestartSessionRequest request;
    request.add_skip(step);
    return request;
  }
};

constexpr char kFanOut[] = R"(
  steps:
    - start: {scenario: '${item}', for_each: [good, flaky], mode: async}
    - wait
    - run: after
  finally: [{run: clean}])";

TEST_F(RestartTest, OnlyWhatDidNotSucceedRunsAgain) {
  const SessionId root = RunToFailure(kFanOut);
  ASSERT_TRUE(Restart(root).ok());
  EXPECT_THAT(Working(), ElementsAre("bad"));
  Finish("bad");
  EXPECT_THAT(FinishAll(), ElementsAre("after", "clean"));
  EXPECT_EQ(StatusOf(root), "done");
  EXPECT_EQ(Show(root).failed_descendants(), 0);
  EXPECT_THAT(Children(root), ElementsAre("good: done", "flaky: done"));
  EXPECT_THAT(Restart(root).message(), HasSubstr("only a failed or cancelled"));
}

TEST_F(RestartTest, RestartingAChildResumesTheAncestorsThatItFailed) {
  const SessionId root = RunToFailure(kFanOut);
  ASSERT_TRUE(Restart(root + 2, From("run")).ok());
  Finish("first");
  Finish("bad");
  FinishAll();
  EXPECT_EQ(StatusOf(root), "done");
}

TEST_F(RestartTest, ASkipPassesOverOneLapOfALoop) {
  const SessionId root = RunToFailure("steps: [{name: day, run: bad}, {run: advance, next: day}]");
  ASSERT_TRUE(Restart(root, Skip("day")).ok());
  Finish("advance");
  EXPECT_THAT(Working(), ElementsAre("bad"));
}

TEST_F(RestartTest, TheTimeOfAStepLeavesOutTheWaitForItsRestart) {
  const SessionId root = RunToFailure("steps: [{run: bad}]");
  Pass(absl::Minutes(1));
  ASSERT_TRUE(Restart(root).ok());
  Finish("bad");
  const auto run = Read<v1::StepRun>(store_, Key(Table::kSteps, root, 1));
  ASSERT_TRUE(run.has_value());
  EXPECT_EQ(run.value_or(v1::StepRun()).started_at().seconds(), absl::ToUnixSeconds(now_.wall));
}

TEST_F(RestartTest, SkipReachesAFailedStepBelow) {
  const SessionId root = RunToFailure(kFanOut);
  EXPECT_THAT(Restart(root, Skip("typo")).message(), HasSubstr("no step 'typo'"));
  EXPECT_EQ(StatusOf(root), "failed");
  ASSERT_TRUE(Restart(root, Skip("shaky")).ok());
  EXPECT_THAT(FinishAll(), ElementsAre("after", "clean"));
  EXPECT_THAT(StepsOf(root + 2), ElementsAre("run: done", "shaky: skipped"));
}

TEST_F(RestartTest, ASkipInOneChildLeavesItsSiblingsTheirStep) {
  const SessionId root =
      RunToFailure("steps: [{start: {scenario: flaky, for_each: {count: 3}, mode: async}}]");
  ASSERT_TRUE(Restart(root + 2, Skip("shaky")).ok());
  EXPECT_THAT(Children(root), ElementsAre("flaky: running", "flaky: done", "flaky: running"));
}

TEST_F(RestartTest, AResumedBlockKeepsATimeoutThatIsAVariable) {
  const SessionId root = RunToFailure(
      "params: {limit: {type: text, default: 1m}}\n"
      "steps: [{steps: [{run: bad}], timeout: '${limit}'}]");
  ASSERT_TRUE(Restart(root).ok());
  Pass(absl::Seconds(59));
  EXPECT_FALSE(Work("bad").cancelled);
  Pass(absl::Seconds(1));
  EXPECT_TRUE(Work("bad").cancelled);
}

TEST_F(RestartTest, SkippingABarrierDoesNotHideItsFailedChild) {
  const SessionId root = RunToFailure(kFanOut);
  ASSERT_TRUE(Restart(root, Skip("wait")).ok());
  EXPECT_THAT(FinishAll(), ElementsAre("after", "clean"));
  EXPECT_EQ(StatusOf(root), "warning");
}

TEST_F(RestartTest, FromAnEarlierStepStartsItsChildrenAnew) {
  const SessionId root = RunToFailure(kFanOut);
  ASSERT_TRUE(Restart(root, From("start")).ok());
  EXPECT_THAT(Working(), ElementsAre("good", "first"));
  Finish("first");
  Finish("bad");
  EXPECT_THAT(FinishAll(), ElementsAre("good", "after", "clean"));
}

TEST_F(RestartTest, AChildThatWasStartedAnewIsNotRunAgain) {
  const SessionId root = RunToFailure(kFanOut);
  ASSERT_TRUE(Restart(root, From("start")).ok());
  FinishAll();
  EXPECT_THAT(Restart(root + 2).message(),
              HasSubstr("flaky (session 3) was replaced when main (session 1)"));
  EXPECT_THAT(Working(), IsEmpty());
  EXPECT_TRUE(Restart(root + 4).ok());
}

TEST_F(RestartTest, AChildThatWasReplacedWhileItRanIsNotRunAgain) {
  PublishMain("steps: [{start: {scenario: good, mode: detached}}, {fail: early}]");
  Join("east");
  for (const bool master_restarts : {false, true}) {
    const SessionId root = Start("main");
    ASSERT_TRUE(Restart(root, From("start")).ok());
    if (master_restarts) RestartMaster();
    Join("east");
    Finish("good", v1::STATUS_FAILED);
    Finish("good", v1::STATUS_FAILED);
    EXPECT_THAT(Restart(root + 1).message(), HasSubstr("was replaced"));
    EXPECT_TRUE(Restart(root + 2).ok());
    EXPECT_THAT(FinishAll(), ElementsAre("good"));
  }
}

TEST_F(RestartTest, ABarrierWaitsForAReplacedChildButDoesNotJudgeIt) {
  PublishMain(
      "steps: [{steps: [{start: {scenario: good, mode: async}}, {run: check}, wait], retry: 1},"
      "        {run: after}]");
  Join("east");
  const SessionId root = Start("main");
  Finish("check", v1::STATUS_FAILED);
  Finish("check");
  std::ranges::reverse(held_);
  Finish("good");
  EXPECT_THAT(Show(root).waiting_for(), HasSubstr("good (session 2)"));
  Finish("good", v1::STATUS_FAILED);
  EXPECT_THAT(FinishAll(), ElementsAre("after"));
  EXPECT_EQ(StatusOf(root), "warning");
  EXPECT_THAT(Restart(root + 1).message(), HasSubstr("was replaced"));
}

TEST_F(RestartTest, FromANewStepStartsTheChildrenOfLaterStepsOnce) {
  const std::string steps = "{start: {scenario: flaky, mode: async}}, wait]";
  const SessionId root = RunToFailure("steps: [" + steps);
  PublishMain("steps: [{name: added, run: prepare}, " + steps);
  v1::RestartSessionRequest request = From("added");
  request.set_latest(true);
  ASSERT_TRUE(Restart(root, request).ok());
  EXPECT_THAT(FinishAll(), ElementsAre("prepare", "first", "bad"));
}

TEST_F(RestartTest, FromIsNotMisledByANamesake) {
  const std::string load = "{name: load, start: {scenario: flaky, mode: async}}";
  for (const std::string& scenario :
       {"steps: [" + load + ", wait]\nfinally: [{name: load, sleep: 0s}]",
        "steps: [" + load + ", {steps: [{name: load, sleep: 0s}]}, wait]"}) {
    const SessionId root = RunToFailure(scenario);
    ASSERT_TRUE(Restart(root, From("load")).ok());
    EXPECT_THAT(FinishAll(), ElementsAre("first", "bad")) << scenario;
  }
  const SessionId root = RunToFailure("steps: [{steps: [" + load + "]}, {name: load, sleep: 0s}]");
  ASSERT_TRUE(Restart(root, From("load")).ok());
  EXPECT_THAT(FinishAll(), ElementsAre("bad"));
}

TEST_F(RestartTest, AChildOfFinallyIsNotResumedBesideTheSteps) {
  const SessionId root =
      RunToFailure("steps: [{run: bad2}]\nfinally: [{start: {scenario: flaky, mode: async}}]");
  ASSERT_TRUE(Restart(root).ok());
  EXPECT_THAT(FinishAll(), ElementsAre("bad2", "first", "bad"));
}

TEST_F(RestartTest, ABlockThatWasStoppedBetweenTriesStartsItsChildrenOnce) {
  PublishMain(
      "steps: [{steps: [{start: {scenario: flaky, mode: async}}, wait],"
      "         retry: {count: 1, delay: 1h}}]");
  Join("east");
  const SessionId root = Start("main");
  FinishAll();
  Stop(root);
  ASSERT_TRUE(Restart(root).ok());
  EXPECT_THAT(FinishAll(), ElementsAre("first", "bad"));
}

TEST_F(RestartTest, NothingBelowAnEarlierTryOfABlockIsRunAgain) {
  const SessionId root = RunToFailure("steps: [{steps: [{parallel: [{start: flaky}]}], retry: 1}]");
  EXPECT_THAT(Restart(root + 1).message(), HasSubstr("was replaced"));
  EXPECT_THAT(Restart(root + 2).message(), HasSubstr("was replaced"));
  ASSERT_TRUE(Restart(root + 4).ok());
  EXPECT_THAT(Working(), ElementsAre("bad"));
}

TEST_F(RestartTest, AChildBehindASkippedBarrierCanBeRestarted) {
  const SessionId root = RunToFailure(kFanOut);
  ASSERT_TRUE(Restart(root, Skip("wait")).ok());
  FinishAll();
  ASSERT_TRUE(Restart(root + 2).ok());
  Finish("bad");
  EXPECT_EQ(StatusOf(root + 2), "done");
}

TEST_F(RestartTest, AChildBehindASkippedBarrierCanStillBeReplaced) {
  const SessionId root =
      RunToFailure("steps: [{start: {scenario: flaky, mode: async}}, wait, {run: bad2}]");
  ASSERT_TRUE(Restart(root, Skip("wait")).ok());
  FinishAll();
  ASSERT_TRUE(Restart(root, From("start")).ok());
  EXPECT_THAT(Restart(root + 1).message(), HasSubstr("was replaced"));
}

TEST_F(RestartTest, AToleratedFailureStaysAsItIs) {
  const SessionId root = RunToFailure(
      "steps: [{start: {scenario: flaky, mode: async}}, {wait: {max_errors: never}}, {run: bad2}]");
  ASSERT_TRUE(Restart(root).ok());
  EXPECT_THAT(Working(), ElementsAre("bad2"));
}

TEST_F(RestartTest, EntriesBehindAFailureGetTheirTurn) {
  const SessionId root = RunToFailure(
      "steps: [{parallel: [{name: a, run: bad}, {name: b, needs: [a], run: b}, {run: c}]}]");
  ASSERT_TRUE(Restart(root).ok());
  Finish("bad");
  EXPECT_THAT(FinishAll(), ElementsAre("b"));
  EXPECT_EQ(StatusOf(root), "done");
}

TEST_F(RestartTest, LatestTakesTheRemainingStepsFromTheNewestRevision) {
  const SessionId root = RunToFailure("steps: [{run: one}, {run: bad}]");
  PublishMain("steps: [{run: other}]");
  EXPECT_THAT(Restart(root, Latest()).message(), HasSubstr("gone or moved"));
  PublishMain("steps: [{run: one}, {run: mended}, {run: more}]");
  ASSERT_TRUE(Restart(root, Latest()).ok());
  EXPECT_THAT(FinishAll(), ElementsAre("mended", "more"));
  EXPECT_EQ(Show(root).version(), "3");
}

TEST_F(RestartTest, LatestFollowsTheFailedStepThroughAnEdit) {
  struct Edit {
    std::string before;
    std::string after;
    std::vector<std::string> runs;
  };
  const std::vector<Edit> edits = {
      {"{run: one}, {run: bad}", "{run: one}, {log: new}", {"new"}},
      {"{run: one}, {run: bad}", "{run: y}, {run: z}, {run: one}, {run: new}", {"new"}},
      {"{run: one}, {run: bad}, {run: end}", "{run: one}, {run: end}", {"end"}},
      {"{run: one}, {run: bad}", "{run: other}, {run: new}", {"new"}},
      {"{name: a, run: bad}, {run: end}", "{name: a, log: new}, {run: end}", {"new", "end"}},
      {"{run: one}, {steps: [{run: bad}]}", "{run: one}, {steps: [{log: new}]}", {"new"}},
      {"{name: a, steps: [{run: bad}]}", "{name: a, log: new}", {"new"}},
      {"{parallel: [{name: a, run: bad}]}", "{parallel: [{name: a, log: new}]}", {"new"}},
      {"{start: flaky}", "{start: good}", {"good"}},
      {"{start: {scenario: '${item}', for_each: [typo]}}",
       "{start: {scenario: '${item}', for_each: [good]}}",
       {"good"}}};
  for (const auto& [before, after, runs] : edits) {
    const SessionId root = RunToFailure(absl::StrCat("steps: [", before, "]"));
    PublishMain(absl::StrCat("steps: [", after, "]"));
    ASSERT_EQ(Restart(root, Latest()), absl::OkStatus()) << after;
    EXPECT_EQ(FinishAll(), runs) << after;
    EXPECT_THAT(StatusOf(root), ::testing::AnyOf("done", "warning")) << after;
  }
}

TEST_F(RestartTest, LatestRefusesAnEditThatLeavesItsPlaceInDoubt) {
  const std::vector<std::pair<std::string, std::string>> edits = {
      {"{run: one}, {run: bad}, {run: end}", "{run: new}, {run: end}"},
      {"{name: a, run: bad}", "{name: b, run: new}"},
      {"{start: {scenario: flaky, for_each: {count: 2}}}",
       "{start: {scenario: flaky, for_each: [a, b]}}"},
      {"{run: one}, {steps: [{run: bad}]}",
       "{steps: [{run: z}]}, {run: one}, {steps: [{run: new}]}"}};
  for (const auto& [before, after] : edits) {
    const SessionId root = RunToFailure(absl::StrCat("steps: [", before, "]"));
    PublishMain(absl::StrCat("steps: [", after, "]"));
    EXPECT_THAT(Restart(root, Latest()).message(), HasSubstr("--latest --from STEP")) << after;
  }
}

TEST_F(RestartTest, AnAppendKeepsItsMarkerUntilItHasFinished) {
  PublishMain(absl::StrCat("steps: [{run: extract}, ", kAppend, ", {run: bad}]"));
  Join("east");
  const SessionId root = Start("main");
  Finish("extract");
  const std::string marker = Work("add").assignment.marker();
  RestartAgent("east");
  ASSERT_TRUE(Restart(root, From("run")).ok());
  Finish("extract");
  EXPECT_EQ(Work("add").assignment.marker(), marker);
  FinishAll();

  ASSERT_TRUE(Restart(root, From("run")).ok());
  Finish("extract");
  Finish("bad");
  EXPECT_THAT(Show(root).error(), HasSubstr("not added again"));
}

TEST_F(RestartTest, ALoopBesideAnAppendDoesNotRepeatIt) {
  const std::string loop = "{name: lap, run: lap}, {if: more, sleep: 0s, next: lap}";
  for (const std::string& steps :
       {absl::StrCat(kAppend, ", ", loop), absl::StrCat(loop, ", ", kAppend)}) {
    PublishMain("steps: [{steps: [" + steps + ", {fail: late}], retry: 1}]");
    Join("east");
    Start("main");
    int appends = 0;
    for (bool more = true; !held_.empty();) {
      const std::string work = Working().front();
      appends += work == "add" ? 1 : 0;
      v1::Result result;
      result.set_status(v1::STATUS_DONE);
      if (work == "more") result.set_holds(std::exchange(more, !more));
      Answer(work, result);
    }
    EXPECT_EQ(appends, 1) << steps;
  }
}

TEST_F(RestartTest, EachLapOfALoopAppendsAgain) {
  PublishMain(absl::StrCat("steps: [", kAppend, ", {log: again, next: add}]"));
  Join("east");
  Start("main");
  const std::string marker = Work("add").assignment.marker();
  Finish("add");
  Finish("again");
  EXPECT_NE(Work("add").assignment.marker(), marker);
}

}  // namespace
}  // namespace weir::master
