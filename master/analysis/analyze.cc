#include "master/analysis/analyze.h"

#include <cmath>
#include <optional>

#include "common/time.h"
#include "master/analysis/critical_path.h"
#include "master/analysis/ranking.h"
#include "master/analysis/serial_chains.h"
#include "master/analysis/slack.h"

namespace weir::master::analysis {
namespace {

// A group is unbalanced if its slowest member took this many times the mean.
constexpr double kImbalance = 1.5;
// From this share of a run on, and from a second, its queueing earns advice.
constexpr double kQueuedShare = 0.25;

// Children of one step and one scenario, that ran at the same time.
std::optional<v1::UnbalancedGroup> Imbalance(const Run& run, const Node& parent, const Step& step) {
  if (step.verb != "start" || step.children.size() < 2) return std::nullopt;
  const Node& first = run[step.children[0]];
  if (run[step.children[1]].created >= first.ended && first.mode == v1::MODE_SYNC) return {};
  const Node* slowest = &first;
  Seconds total = 0;
  for (const size_t child : step.children) {
    if (run[child].scenario != first.scenario) return std::nullopt;
    if (run[child].seconds() > slowest->seconds()) slowest = &run[child];
    total += run[child].seconds();
  }
  const Seconds mean = total / static_cast<double>(step.children.size());
  if (slowest->seconds() < std::max(mean * kImbalance, mean + kWorthSaying)) return std::nullopt;
  v1::UnbalancedGroup group;
  group.set_id(parent.id);
  group.set_name(parent.name);
  group.set_step(step.name);
  group.set_children(step.children.size());
  group.set_slowest_id(slowest->id);
  group.set_slowest_name(slowest->name);
  group.set_slowest_seconds(slowest->seconds());
  group.set_mean_seconds(mean);
  return group;
}

class Analyst {
 public:
  Analyst(const Run& run, size_t limit) : run_(run), limit_(limit), critical_(run.nodes().size()) {}

  v1::Analysis Report() && {
    const Node& top = run_[0];
    analysis_.set_id(top.id);
    analysis_.set_name(top.name);
    analysis_.set_status(top.status);
    analysis_.set_sessions(run_.nodes().size());
    analysis_.set_seconds(top.ended);
    AddCriticalPath();
    analysis_.set_queued_long(analysis_.queued_seconds() >=
                              std::max(1.0, analysis_.seconds() * kQueuedShare));
    AddSlack();
    AddChains();
    AddGroups();
    AddBottlenecks();
    return std::move(analysis_);
  }

 private:
  template <typename Item, typename Weight>
  void Rank(std::vector<Item>& items, Weight weight) {
    if (KeepHeaviest(items, limit_, weight)) analysis_.set_truncated(true);
  }

  void AddCriticalPath() {
    std::vector<Leg> legs = FindCriticalPath(run_);
    for (const Leg& leg : legs) {
      critical_[leg.node] = true;
      analysis_.set_work_seconds(analysis_.work_seconds() + leg.work);
      analysis_.set_queued_seconds(analysis_.queued_seconds() + leg.queued);
      analysis_.set_barrier_seconds(analysis_.barrier_seconds() + leg.barrier);
    }
    Rank(legs, [](const Leg& leg) { return leg.end - leg.begin; });
    std::ranges::sort(legs, {}, [](const Leg& leg) { return std::pair(leg.begin, leg.depth); });
    for (const Leg& leg : legs) {
      const Node& node = run_[leg.node];
      v1::CriticalSession& entry = *analysis_.add_critical_path();
      entry.set_id(node.id);
      entry.set_parent_id(node.parent_id);
      entry.set_name(node.name);
      entry.set_status(node.status);
      entry.set_depth(leg.depth);
      *entry.mutable_started_at() = ToProto(run_.TimeAt(leg.begin));
      *entry.mutable_ended_at() = ToProto(run_.TimeAt(leg.end));
      entry.set_seconds(leg.end - leg.begin);
      entry.set_work_seconds(leg.work);
      entry.set_queued_seconds(leg.queued);
      entry.set_barrier_seconds(leg.barrier);
    }
  }

  void AddSlack() {
    const std::vector<Seconds> slack = FindSlack(run_);
    std::vector<size_t> others;
    for (size_t node = 0; node < slack.size(); ++node) {
      if (!critical_[node] && std::isfinite(slack[node])) others.push_back(node);
    }
    Rank(others, [&](size_t node) { return -slack[node]; });
    for (const size_t node : others) {
      v1::Slack& entry = *analysis_.add_slack();
      entry.set_id(run_[node].id);
      entry.set_parent_id(run_[node].parent_id);
      entry.set_name(run_[node].name);
      entry.set_seconds(run_[node].seconds());
      entry.set_slack_seconds(slack[node]);
    }
  }

  void AddChains() {
    std::vector<v1::SerialChain> chains = FindSerialChains(run_);
    Rank(chains, &v1::SerialChain::saving_seconds);
    analysis_.mutable_serial_chains()->Assign(chains.begin(), chains.end());
  }

  void AddGroups() {
    std::vector<v1::UnbalancedGroup> groups;
    for (const Node& node : run_.nodes()) {
      for (const Step& step : node.steps) {
        if (auto group = Imbalance(run_, node, step)) groups.push_back(*std::move(group));
      }
    }
    Rank(groups, [](const auto& group) { return group.slowest_seconds() - group.mean_seconds(); });
    analysis_.mutable_unbalanced_groups()->Assign(groups.begin(), groups.end());
  }

  void AddBottlenecks() {
    std::vector<std::pair<size_t, const Step*>> loads;
    for (size_t node = 0; node < run_.nodes().size(); ++node) {
      for (const Step& step : run_[node].steps) {
        if (step.rows && !step.rows->bottleneck().empty()) loads.emplace_back(node, &step);
      }
    }
    Rank(loads, [](const auto& load) { return load.second->ended - load.second->started; });
    for (const auto& [node, step] : loads) {
      v1::Bottleneck& entry = *analysis_.add_bottlenecks();
      entry.set_id(run_[node].id);
      entry.set_name(run_[node].name);
      entry.set_step(step->name);
      entry.set_seconds(step->ended - step->started);
      entry.set_rows_written(step->rows->written());
      entry.set_rows_per_second(std::llround(step->rows->per_second()));
      entry.set_bottleneck(step->rows->bottleneck());
      entry.set_advice(step->rows->advice());
      entry.set_critical(critical_[node]);
    }
  }

  const Run& run_;
  const size_t limit_;
  std::vector<bool> critical_;
  v1::Analysis analysis_;
};

}  // namespace

v1::Analysis Analyze(const Run& run, size_t limit) { return Analyst(run, limit).Report(); }

}  // namespace weir::master::analysis
