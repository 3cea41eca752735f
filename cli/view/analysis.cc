#include "cli/view/analysis.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "cli/view/status.h"
#include "cli/view/table.h"
#include "common/text.h"

namespace weir::cli {
namespace {

using Lines = std::vector<Line>;

constexpr double kSmallestShown = 0.001;

std::string SecondsText(double seconds) { return DurationText(absl::Seconds(seconds)); }

// A part too small to show leaves its cell empty.
Line ShareCell(double seconds) {
  return Line(seconds < kSmallestShown ? "" : SecondsText(seconds));
}

Line ChangeCell(double seconds) {
  const std::string size = SecondsText(std::abs(seconds));
  if (std::abs(seconds) < kSmallestShown) return Line(size);
  return seconds > 0 ? Line("+" + size, Style::kRed) : Line("-" + size, Style::kGreen);
}

Line NameWithId(std::string_view name, uint64_t id) {
  return Line(name).Add(absl::StrCat(" #", id), Style::kDim);
}

Line RunHeading(const auto& run) {
  return NameWithId(run.name(), run.id())
      .Add("  ")
      .Add(StatusWord(run.status()))
      .Add("  ")
      .Add(SecondsText(run.seconds()), Style::kBold);
}

void AddSection(Lines& lines, std::string_view heading, const Lines& body) {
  if (!lines.empty()) lines.emplace_back();
  lines.emplace_back(heading, Style::kBold);
  for (const Line& line : body) lines.push_back(Line("  ").Add(line));
}

// Where a leg lies in the whole run.
Line LegBar(const v1::CriticalSession& leg, absl::Time origin, double total) {
  constexpr int kBarColumns = 20;
  const auto column = [&](const google::protobuf::Timestamp& time) {
    const double share = total > 0 ? absl::ToDoubleSeconds(FromProto(time) - origin) / total : 0;
    return std::clamp(static_cast<int>(std::lround(share * kBarColumns)), 0, kBarColumns);
  };
  const int first = std::min(column(leg.started_at()), kBarColumns - 1);
  const int end = std::max(column(leg.ended_at()), first + 1);
  Line bar;
  for (int at = 0; at < kBarColumns; ++at) {
    const bool inside = at >= first && at < end;
    bar.Add(inside ? "█" : "·", inside ? Style::kCyan : Style::kDim);
  }
  return bar;
}

Lines PathLines(const v1::Analysis& analysis) {
  constexpr uint32_t kDeepestIndent = 10;
  Table table(
      {{"SESSION"}, {"TIME", true}, {"WORK", true}, {"QUEUED", true}, {"BARRIER", true}, {}});
  const absl::Time origin = FromProto(analysis.critical_path(0).started_at());
  for (const v1::CriticalSession& leg : analysis.critical_path()) {
    table.AddRow({Line()
                      .PadTo(size_t{2} * std::min(leg.depth(), kDeepestIndent))
                      .Add(NameWithId(leg.name(), leg.id())),
                  Line(SecondsText(leg.seconds())), ShareCell(leg.work_seconds()),
                  ShareCell(leg.queued_seconds()), ShareCell(leg.barrier_seconds()),
                  LegBar(leg, origin, analysis.seconds())});
  }
  return table.TakeLines();
}

Lines SlackLines(const v1::Analysis& analysis) {
  Table table({{"SESSION"}, {"TIME", true}, {"SLACK", true}});
  for (const v1::Slack& entry : analysis.slack()) {
    table.AddRow({NameWithId(entry.name(), entry.id()), Line(SecondsText(entry.seconds())),
                  Line(SecondsText(entry.slack_seconds()))});
  }
  return table.TakeLines();
}

Lines LoadLines(const v1::Analysis& analysis) {
  Table table({{"SESSION"},
               {"STEP"},
               {"TIME", true},
               {"ROWS", true},
               {"ROWS/S", true},
               {"LIMITED BY"},
               {}});
  for (const v1::Bottleneck& load : analysis.bottlenecks()) {
    table.AddRow({NameWithId(load.name(), load.id()), Line(load.step()),
                  Line(SecondsText(load.seconds())), Line(WithCommas(load.rows_written())),
                  Line(WithCommas(load.rows_per_second())), Line(load.bottleneck()),
                  Line(load.critical() ? "on the critical path" : "", Style::kCyan)});
  }
  return table.TakeLines();
}

Lines PaceLines(const google::protobuf::RepeatedPtrField<v1::Pace>& paces) {
  Table table({{"SESSION"}, {"STATUS"}, {"TIME", true}, {"USUALLY", true}, {"EARLIER RUNS", true}});
  for (const v1::Pace& pace : paces) {
    table.AddRow({NameWithId(pace.name(), pace.id()), StatusWord(pace.status()),
                  Line(SecondsText(pace.seconds())),
                  Line(pace.has_usual_seconds() ? SecondsText(pace.usual_seconds()) : ""),
                  Line(pace.runs() > 0 ? absl::StrCat(pace.runs()) : "")});
  }
  return table.TakeLines();
}

Lines AdviceLines(const v1::Analysis& analysis) {
  Lines lines;
  const auto add = [&](const auto& about, const auto&... parts) {
    lines.push_back(NameWithId(about.name(), about.id()).Add(absl::StrCat(": ", parts...)));
  };
  if (analysis.queued_long()) {
    add(analysis, "the path was queued for ", SecondsText(analysis.queued_seconds()),
        "; look at slots, `max_parallel`, `max_connections` and locks");
  }
  for (const v1::SerialChain& chain : analysis.serial_chains()) {
    add(chain, absl::StrJoin(chain.steps(), ", "), " ran in turn, and none writes what another ",
        "touches; in parallel they would save up to ", SecondsText(chain.saving_seconds()));
  }
  for (const v1::UnbalancedGroup& group : analysis.unbalanced_groups()) {
    add(group, "of the ", WithCommas(group.children()), " children of step '", group.step(), "', ",
        group.slowest_name(), " #", group.slowest_id(), " took ",
        SecondsText(group.slowest_seconds()), " and the mean was ",
        SecondsText(group.mean_seconds()), "; split it, or use `balance`");
  }
  for (const v1::Bottleneck& load : analysis.bottlenecks()) {
    if (load.critical() && !load.advice().empty())
      add(load, "step '", load.step(), "': ", load.advice());
  }
  return lines;
}

void AddCutNote(Lines& lines, bool truncated) {
  if (!truncated) return;
  lines.emplace_back();
  lines.emplace_back("Only what matters most is listed; --limit shows more.", Style::kDim);
}

}  // namespace

Lines DrawAnalysis(const v1::Analysis& analysis) {
  Lines lines = {
      RunHeading(analysis).Add(
          absl::StrCat(", ", Counted(analysis.sessions(), "session", "sessions"))),
      Line(absl::StrCat(SecondsText(analysis.work_seconds()), " of work, ",
                        SecondsText(analysis.queued_seconds()), " queued, ",
                        SecondsText(analysis.barrier_seconds()), " at barriers and in pauses"))};
  AddSection(lines, "Critical path", PathLines(analysis));
  if (!analysis.slack().empty()) AddSection(lines, "Next to it", SlackLines(analysis));
  if (!analysis.bottlenecks().empty()) AddSection(lines, "Loads", LoadLines(analysis));
  if (!analysis.regressions().empty()) {
    AddSection(lines, "Slower than usual", PaceLines(analysis.regressions()));
  }
  if (const Lines advice = AdviceLines(analysis); !advice.empty()) {
    AddSection(lines, "Advice", advice);
  }
  AddCutNote(lines, analysis.truncated());
  return lines;
}

Lines DrawComparison(const v1::Comparison& comparison) {
  Lines lines = {Line("first   ", Style::kDim).Add(RunHeading(comparison.first())),
                 Line("second  ", Style::kDim).Add(RunHeading(comparison.second()))};
  Table table({{"SESSION OR STEP"},
               {"FIRST", true},
               {"SECOND", true},
               {"CHANGE", true},
               {"FIRST ROWS", true},
               {"SECOND ROWS", true}});
  for (const v1::Comparison::Row& row : comparison.rows()) {
    table.AddRow({Line(row.path()),
                  Line(row.has_first_seconds() ? SecondsText(row.first_seconds()) : "-"),
                  Line(row.has_second_seconds() ? SecondsText(row.second_seconds()) : "-"),
                  ChangeCell(row.change_seconds()),
                  Line(row.has_first_rows() ? WithCommas(row.first_rows()) : ""),
                  Line(row.has_second_rows() ? WithCommas(row.second_rows()) : "")});
  }
  AddSection(lines, "Largest changes", table.TakeLines());
  AddCutNote(lines, comparison.truncated());
  return lines;
}

Lines DrawLongRunners(const v1::LongRunners& long_runners) {
  if (long_runners.longest().empty())
    return {Line("Nothing has run yet; try `weir run SCENARIO`.")};
  Lines lines;
  AddSection(lines, "Longest, by their latest run", PaceLines(long_runners.longest()));
  if (!long_runners.regressions().empty()) {
    AddSection(lines, "Slower than usual", PaceLines(long_runners.regressions()));
  }
  lines.emplace_back();
  lines.emplace_back("`weir analyze ID` says where the time of one went.", Style::kDim);
  return lines;
}

}  // namespace weir::cli
