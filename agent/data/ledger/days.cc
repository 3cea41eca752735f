#include "agent/data/ledger/days.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_join.h"
#include "common/status.h"
#include "common/time.h"

namespace weir::agent {
namespace {

int MonthsIn(v1::Grain grain) {
  if (grain == v1::GRAIN_YEAR) return 12;
  return grain == v1::GRAIN_QUARTER ? 3 : 1;
}

std::string StretchText(const Days& days) {
  const std::string first = DayText(days.first);
  const std::string last = DayText(days.last);
  if (days == Days()) return "all dates";
  if (days.last == kFirstDay) return "no date";
  if (days.first == kFirstDay) return "all until " + last;
  if (days.last == kLastDay) return "all from " + first;
  return first == last ? first : absl::StrCat(first, " to ", last);
}

}  // namespace

absl::StatusOr<Days> ParseWindow(const std::string& from, const std::string& to) {
  Days days;
  if (!from.empty()) {
    WEIR_ASSIGN_OR_RETURN(days.first, ParseDate(from));
  }
  if (!to.empty()) {
    WEIR_ASSIGN_OR_RETURN(days.last, ParseDate(to));
  }
  if (days.last < days.first) return Invalid("`to` (", to, ") is before `from` (", from, ")");
  return days;
}

Days Widened(Days days, v1::Grain grain) {
  if (grain == v1::GRAIN_DAY) return days;
  if (grain == v1::GRAIN_WEEK) {
    return {absl::PrevWeekday(days.first + 1, absl::Weekday::monday),
            std::min(absl::NextWeekday(days.last - 1, absl::Weekday::sunday), kLastDay)};
  }
  const int months = MonthsIn(grain);
  const auto start = [months](absl::CivilDay day) {
    return absl::CivilMonth(day) - (day.month() - 1) % months;
  };
  return {start(days.first), absl::CivilDay(start(days.last) + months) - 1};
}

bool Divides(v1::Grain fine, v1::Grain coarse) {
  return fine == coarse || (fine < coarse && fine != v1::GRAIN_WEEK);
}

std::vector<Days> Merged(std::vector<Days> stretches) {
  std::ranges::sort(stretches, {}, &Days::first);
  std::vector<Days> merged;
  for (const Days& days : stretches) {
    if (merged.empty() || days.first > merged.back().last + 1) merged.push_back(days);
    merged.back().last = std::max(merged.back().last, days.last);
  }
  return merged;
}

std::vector<Days> Without(const std::vector<Days>& stretches, Days hole) {
  std::vector<Days> rest;
  for (const Days& days : stretches) {
    if (days.first < hole.first) rest.push_back({days.first, std::min(days.last, hole.first - 1)});
    if (days.last > hole.last) rest.push_back({std::max(days.first, hole.last + 1), days.last});
  }
  return rest;
}

bool AnyOverlaps(const std::vector<Days>& stretches, Days days) {
  return std::ranges::any_of(stretches, [&](const Days& other) { return days.Overlaps(other); });
}

absl::CivilDay DayOf(const v1::Value& date) {
  absl::CivilDay day;
  if (absl::ParseCivilTime(date.text(), &day)) return std::clamp(day, kFirstDay, kLastDay);
  return date.text() == "infinity" ? kLastDay : kFirstDay;
}

std::string DaysText(const std::vector<Days>& stretches) {
  constexpr size_t kShown = 5;
  std::string text =
      absl::StrJoin(std::span(stretches).first(std::min(stretches.size(), kShown)), ", ",
                    [](std::string* out, const Days& days) { *out += StretchText(days); });
  if (stretches.size() <= kShown) return text;
  return absl::StrCat(text, " and ", stretches.size() - kShown, " more");
}

}  // namespace weir::agent
