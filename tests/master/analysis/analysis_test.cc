#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <random>

#include "common/time.h"
#include "master/analysis/analyze.h"
#include "master/analysis/comparison.h"
#include "master/analysis/pace.h"

namespace weir::master::analysis {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Pair;
using Names = std::vector<std::string>;

constexpr double kNow = 1000;

absl::Time At(double seconds) {
  return absl::FromUnixSeconds(1'800'000'000) + absl::Seconds(seconds);
}

// Writes a tree down as the master would have recorded it.
class Night {
 public:
  explicit Night(double end) { Add("main", 0, end).set_root_id(1); }

  v1::Session& top() { return sessions_.front(); }

  static v1::StepRun& Did(v1::Session& session, const std::string& verb, double start, double end) {
    v1::StepRun& step = *session.add_steps();
    step.set_number(session.steps_size());
    step.set_name(absl::StrCat(verb, session.steps_size()));
    step.set_verb(verb);
    *step.mutable_started_at() = ToProto(At(start));
    if (end < kNow) *step.mutable_ended_at() = ToProto(At(end));
    return step;
  }

  // Of the parent's latest step.
  v1::Session& Child(const v1::Session& parent, const std::string& name, v1::Mode mode,
                     double created, double end, const Names& needs = {}) {
    v1::Session& child = Add(name, created, end);
    child.set_parent_id(parent.id());
    child.set_parent_step(parent.steps_size());
    child.set_mode(mode);
    needs_[child.id()] = {name, needs};
    return child;
  }

  // A child of the top with one command.
  v1::Session& Worker(const std::string& name, v1::Mode mode, double created, double start,
                      double end, const Names& needs = {}) {
    v1::Session& child = Child(top(), name, mode, created, end, needs);
    *child.mutable_started_at() = ToProto(At(start));
    Did(child, "run", start, end);
    return child;
  }

  // A `start` of one sync child that loads.
  v1::Session& Loader(const std::string& name, double start, double end, const Names& reads,
                      const std::string& target) {
    Did(top(), "start", start, end);
    v1::Session& child = Child(top(), name, v1::MODE_SYNC, start, end);
    v1::StepRun& load = Did(child, "load", start, end);
    load.mutable_reads()->Assign(reads.begin(), reads.end());
    load.add_writes(target);
    return child;
  }

  Run Recorded() {
    Run run(At(kNow));
    for (const v1::Session& session : sessions_) run.Add(session, needs_[session.id()]);
    return run;
  }
  v1::Analysis Analyzed(size_t limit = 1000) { return Analyze(Recorded(), limit); }

 private:
  v1::Session& Add(const std::string& name, double created, double end) {
    v1::Session& session = sessions_.emplace_back();
    session.set_id(sessions_.size());
    session.set_name(name);
    session.set_scenario("job");
    *session.mutable_created_at() = *session.mutable_started_at() = ToProto(At(created));
    if (end < kNow) *session.mutable_ended_at() = ToProto(At(end));
    return session;
  }

  std::deque<v1::Session> sessions_;
  std::map<uint64_t, Needs> needs_;
};

Names PathOf(const v1::Analysis& analysis) {
  Names names;
  for (const v1::CriticalSession& leg : analysis.critical_path()) names.push_back(leg.name());
  return names;
}

std::map<std::string, double> SlackOf(const v1::Analysis& analysis) {
  std::map<std::string, double> slack;
  for (const v1::Slack& entry : analysis.slack()) slack[entry.name()] = entry.slack_seconds();
  return slack;
}

std::vector<double> SharesOf(const v1::Analysis& analysis) {
  return {analysis.work_seconds(), analysis.queued_seconds(), analysis.barrier_seconds()};
}

TEST(CriticalPath, RunsThroughTheChildThatEndedEachWait) {
  Night night(12);
  Night::Did(night.top(), "start", 0, 0);
  night.Worker("slow", v1::MODE_ASYNC, 0, 3, 10);
  night.Worker("quick", v1::MODE_ASYNC, 0, 0, 1);
  Night::Did(night.top(), "start", 0, 4);
  night.Worker("meanwhile", v1::MODE_SYNC, 0, 0, 4);
  Night::Did(night.top(), "wait", 4, 10);
  Night::Did(night.top(), "start", 10, 12);
  night.Worker("last", v1::MODE_SYNC, 10, 10, 12);
  const v1::Analysis analysis = night.Analyzed();
  EXPECT_THAT(PathOf(analysis), ElementsAre("main", "slow", "last"));
  EXPECT_THAT(SharesOf(analysis), ElementsAre(9, 3, 0));
  EXPECT_TRUE(analysis.queued_long());
  EXPECT_THAT(SlackOf(analysis), ElementsAre(Pair("meanwhile", 6), Pair("quick", 9)));
}

TEST(CriticalPath, TheWaitForARestartIsNeitherWorkNorAQueue) {
  Night night(102);
  night.top().set_restarts(1);
  *night.top().mutable_started_at() = ToProto(At(3));
  Night::Did(night.top(), "run", 100, 102);
  EXPECT_THAT(SharesOf(night.Analyzed()), ElementsAre(2, 3, 97));
  EXPECT_FALSE(night.Analyzed().queued_long());
}

TEST(CriticalPath, FollowsNeedsAndSoDoesSlack) {
  Night night(15);
  Night::Did(night.top(), "parallel", 0, 15);
  night.Worker("facts", v1::MODE_SYNC, 0, 5, 15, {"dims", "stage"});
  night.Worker("dims", v1::MODE_SYNC, 0, 0, 1);
  night.Worker("stage", v1::MODE_SYNC, 0, 0, 5);
  night.Worker("mail", v1::MODE_SYNC, 0, 0, 2);
  const v1::Analysis analysis = night.Analyzed();
  EXPECT_THAT(PathOf(analysis), ElementsAre("main", "stage", "facts"));
  EXPECT_THAT(SharesOf(analysis), ElementsAre(15, 0, 0));
  EXPECT_THAT(SlackOf(analysis), ElementsAre(Pair("dims", 4), Pair("mail", 13)));
}

TEST(CriticalPath, AWaitForAnotherTreeIsTimeAtABarrier) {
  Night night(10);
  Night::Did(night.top(), "start", 0, 0);
  night.Worker("own", v1::MODE_ASYNC, 0, 0, 2);
  night.Worker("loose", v1::MODE_DETACHED, 0, 0, 50);
  Night::Did(night.top(), "wait", 0, 10);
  const v1::Analysis analysis = night.Analyzed();
  EXPECT_THAT(PathOf(analysis), ElementsAre("main"));
  EXPECT_THAT(SharesOf(analysis), ElementsAre(0, 0, 10));
  EXPECT_THAT(SlackOf(analysis), ElementsAre(Pair("own", 8)));
}

TEST(CriticalPath, WhatStillRunsEndsNow) {
  Night night(kNow);
  Night::Did(night.top(), "start", 0, 0);
  night.Worker("busy", v1::MODE_ASYNC, 0, 0, kNow);
  night.Child(night.top(), "queued", v1::MODE_ASYNC, 0, kNow).clear_started_at();
  const v1::Analysis analysis = night.Analyzed();
  EXPECT_THAT(PathOf(analysis), ElementsAre("main", "busy"));
  EXPECT_EQ(analysis.work_seconds(), kNow);
}

TEST(CriticalPath, SyncChildrenInARowShareTheirParentsSlack) {
  Night night(10);
  Night::Did(night.top(), "parallel", 0, 10);
  night.Worker("long", v1::MODE_SYNC, 0, 0, 10);
  v1::Session& row = night.Child(night.top(), "row", v1::MODE_SYNC, 0, 6);
  Night::Did(row, "start", 0, 6);
  night.Child(row, "a", v1::MODE_SYNC, 0, 3);
  night.Child(row, "b", v1::MODE_SYNC, 3, 6);
  EXPECT_THAT(SlackOf(night.Analyzed()), ElementsAre(Pair("a", 4), Pair("b", 4), Pair("row", 4)));
}

TEST(CriticalPath, ALimitKeepsTheLongestInOrder) {
  Night night(10);
  night.Loader("short", 0, 1, {"a.t"}, "a.t");
  night.Loader("middle", 1, 4, {"a.t"}, "a.t");
  night.Loader("long", 4, 10, {"a.t"}, "a.t");
  const v1::Analysis analysis = night.Analyzed(3);
  EXPECT_THAT(PathOf(analysis), ElementsAre("main", "middle", "long"));
  EXPECT_TRUE(analysis.truncated());
  EXPECT_EQ(analysis.work_seconds(), 10);
}

// Clocks are set back, and restarts reorder things, so no recorded times may upset it.
TEST(CriticalPath, ItsSharesAddUpWhateverTheTimes) {
  const Names verbs = {"run", "start", "parallel", "wait", "sleep"};
  for (uint32_t seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    const auto time = [&] { return static_cast<double>(random() % 20); };
    const auto name = [&] { return absl::StrCat(random() % 4); };
    Night night(time());
    std::vector<v1::Session*> parents = {&night.top()};
    for (int step = 0; step < 12; ++step) {
      v1::Session& parent = *parents[random() % parents.size()];
      Night::Did(parent, verbs[random() % verbs.size()], time(), time()).set_queued_seconds(time());
      const auto mode = static_cast<v1::Mode>(1 + random() % 3);
      for (size_t children = random() % 3; children > 0; --children) {
        parents.push_back(&night.Child(parent, name(), mode, time(), time(), {name()}));
      }
    }
    const v1::Analysis analysis = night.Analyzed();
    ASSERT_EQ(analysis.work_seconds() + analysis.queued_seconds() + analysis.barrier_seconds(),
              analysis.seconds())
        << seed;
    for (const double share : SharesOf(analysis)) ASSERT_GE(share, 0) << seed;
    for (const v1::Slack& entry : analysis.slack()) ASSERT_GE(entry.slack_seconds(), 0) << seed;
  }
}

TEST(SerialChains, IndependentNeighboursCouldOverlap) {
  Night night(20);
  night.Loader("stores", 0, 2, {"erp.stores"}, "dwh.stores");
  night.Loader("items", 2, 7, {"erp.*"}, "dwh.items");
  night.Loader("days", 7, 10, {"in/*.csv"}, "dwh.days");
  night.Loader("sales", 10, 20, {"dwh.items"}, "dwh.sales");
  const v1::Analysis analysis = night.Analyzed();
  ASSERT_EQ(analysis.serial_chains_size(), 1);
  EXPECT_THAT(analysis.serial_chains(0).steps(), ElementsAre("stores", "items", "days"));
  EXPECT_EQ(analysis.serial_chains(0).saving_seconds(), 5);
}

TEST(SerialChains, AnyPossibleDependencyKeepsItQuiet) {
  const std::vector<std::pair<std::string, std::string>> written_and_read = {
      {"dwh.items", "dwh.public.\"Items\""}, {"dwh.items", "dwh.*"},
      {"dwh.items", "dwh.${table}"},         {"dwh.items", "*"},
      {"out/a.csv", "./out/*.csv"},          {"cache:items", "cache:items"}};
  for (const auto& [written, read] : written_and_read) {
    for (const bool writer_first : {true, false}) {
      Night night(10);
      if (writer_first) night.Loader("writer", 0, 5, {"erp.a"}, written);
      night.Loader("reader", writer_first ? 5 : 0, writer_first ? 10 : 5, {read}, "mart.b");
      if (!writer_first) night.Loader("writer", 5, 10, {"erp.a"}, written);
      EXPECT_THAT(night.Analyzed().serial_chains(), IsEmpty()) << read;
    }
  }
}

TEST(SerialChains, ACommandMayTouchAnything) {
  Night night(10);
  Night::Did(night.Loader("first", 0, 5, {"erp.a"}, "dwh.a"), "run", 5, 5);
  night.Loader("second", 5, 10, {"erp.b"}, "dwh.b");
  EXPECT_THAT(night.Analyzed().serial_chains(), IsEmpty());
}

TEST(Groups, OneSlowMemberUnbalancesIt) {
  for (const double slowest : {3, 8}) {
    Night night(slowest);
    Night::Did(night.top(), "start", 0, 0);
    night.Worker("north", v1::MODE_ASYNC, 0, 0, 2);
    night.Worker("east", v1::MODE_ASYNC, 0, 0, slowest);
    night.Worker("south", v1::MODE_ASYNC, 0, 0, 2);
    const auto groups = night.Analyzed().unbalanced_groups();
    ASSERT_EQ(groups.size(), slowest == 8 ? 1 : 0);
    if (groups.empty()) continue;
    EXPECT_EQ(groups[0].slowest_name(), "east");
    EXPECT_EQ(groups[0].mean_seconds(), 4);
  }
}

TEST(Comparison, MatchesByNameAndPutsTheLargestChangeFirst) {
  Night first(7);
  first.Loader("sales", 0, 2, {"erp.a"}, "dwh.a").mutable_steps(0)->mutable_rows()->set_written(10);
  first.Loader("sales", 2, 4, {"erp.a"}, "dwh.a");
  first.Loader("gone", 4, 7, {"erp.a"}, "dwh.a");
  Night second(12);
  second.Loader("sales", 0, 9, {"erp.a"}, "dwh.a")
      .mutable_steps(0)
      ->mutable_rows()
      ->set_written(90);
  second.Loader("sales", 9, 12, {"erp.a"}, "dwh.a");
  const v1::Comparison comparison = Compare(first.Recorded(), second.Recorded(), 10);
  std::vector<std::pair<std::string, double>> changes;
  for (const auto& row : comparison.rows()) changes.emplace_back(row.path(), row.change_seconds());
  ASSERT_THAT(changes, ElementsAre(Pair("sales", 7), Pair("gone", -3), Pair("sales (2)", 1)));
  EXPECT_EQ(comparison.rows(0).second_rows(), 90);
  EXPECT_FALSE(comparison.rows(1).has_second_seconds());
}

TEST(Paces, ARegressionIsFarAboveTheMedianOfEnoughRuns) {
  Night night(30);
  Paces paces(At(kNow));
  for (const std::string name : {"slower", "steady", "new", "restarted"}) {
    v1::Session& session = night.Worker(name, v1::MODE_ASYNC, 0, 0, 30);
    session.set_root_id(1);
    session.set_restarts(name == "restarted" ? 1 : 0);
    paces.Add(session);
  }
  const v1::LongRunners found = paces.Judge(
      [](const v1::Session& session) -> std::vector<double> {
        if (session.name() == "steady") return {25, 24, 2};
        if (session.name() == "new") return {10, 10};
        return {9, 500, 10};
      },
      10);
  EXPECT_EQ(found.longest_size(), 4);
  for (const v1::Pace& pace : found.longest()) EXPECT_EQ(pace.regressed(), pace.name() == "slower");
  ASSERT_EQ(found.regressions_size(), 1);
  EXPECT_EQ(found.regressions(0).name(), "slower");
  EXPECT_EQ(found.regressions(0).usual_seconds(), 10);
}

}  // namespace
}  // namespace weir::master::analysis
