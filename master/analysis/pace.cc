#include "master/analysis/pace.h"

#include <algorithm>

#include "common/session_status.h"
#include "common/time.h"
#include "master/analysis/ranking.h"

namespace weir::master::analysis {
namespace {

constexpr size_t kMaxJudged = 200;
// Beyond this many names, one that took less than a regression needs is not kept.
constexpr size_t kManyNames = 1000;
constexpr uint32_t kFewestPrecedents = 3;
constexpr double kRegressionFactor = 1.5;
constexpr double kRegressionSeconds = 1;

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

bool HasRegressed(const v1::Pace& pace) {
  return pace.runs() >= kFewestPrecedents &&
         pace.seconds() >= std::max(pace.usual_seconds() * kRegressionFactor,
                                    pace.usual_seconds() + kRegressionSeconds);
}

}  // namespace

double SecondsOf(const v1::Session& session, absl::Time now) {
  if (!session.has_started_at()) return 0;
  const absl::Time end = session.has_ended_at() ? FromProto(session.ended_at()) : now;
  return std::max(0.0, absl::ToDoubleSeconds(end - FromProto(session.started_at())));
}

bool IsPrecedent(const v1::Session& earlier, const v1::Session& session) {
  return Succeeded(earlier.status()) && earlier.restarts() == 0 &&
         earlier.scenario() == session.scenario() && earlier.context() == session.context();
}

void Paces::Add(const v1::Session& session) {
  const double seconds = SecondsOf(session, now_);
  if (!session.has_started_at()) return;
  if (entries_.size() >= kManyNames && seconds < kRegressionSeconds) return;
  Entry& entry = entries_[{session.name(), session.context()}];
  if (session.root_id() < entry.session.root_id() || session.id() == entry.session.id()) return;
  if (session.root_id() == entry.session.root_id() && seconds <= entry.seconds) return;
  entry.session = session;
  entry.session.clear_steps();
  entry.seconds = seconds;
}

v1::LongRunners Paces::Judge(History history, size_t limit) const {
  std::vector<const Entry*> longest;
  longest.reserve(entries_.size());
  for (const auto& [name, entry] : entries_) longest.push_back(&entry);
  KeepHeaviest(longest, kMaxJudged, &Entry::seconds);

  v1::LongRunners result;
  std::vector<v1::Pace> regressions;
  for (const Entry* entry : longest) {
    const v1::Session& session = entry->session;
    v1::Pace pace;
    pace.set_id(session.id());
    pace.set_name(session.name());
    pace.set_scenario(session.scenario());
    pace.set_status(session.status());
    pace.set_seconds(entry->seconds);
    const std::vector<double> earlier = history(session);
    pace.set_runs(earlier.size());
    if (!earlier.empty()) pace.set_usual_seconds(Median(earlier));
    // The time of a restarted session includes its wait for someone to restart it.
    pace.set_regressed(session.restarts() == 0 && HasRegressed(pace));
    if (pace.regressed()) regressions.push_back(pace);
    if (std::cmp_less(result.longest_size(), limit)) *result.add_longest() = std::move(pace);
  }
  KeepHeaviest(regressions, limit,
               [](const v1::Pace& pace) { return pace.seconds() - pace.usual_seconds(); });
  result.mutable_regressions()->Assign(regressions.begin(), regressions.end());
  return result;
}

}  // namespace weir::master::analysis
