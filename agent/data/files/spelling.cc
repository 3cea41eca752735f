#include "agent/data/files/spelling.h"

#include <algorithm>
#include <array>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "agent/data/values/fit.h"
#include "agent/data/values/number.h"
#include "common/status.h"

namespace weir::agent {
namespace {

constexpr std::array<std::string_view, 8> kThousandsSeparators = {
    ",", ".", " ", "'", "\u00A0", "\u202F", "\u2009", "\u2019"};
constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};

template <typename Predicate>
std::string_view TakeWhile(std::string_view& text, Predicate wanted) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, wanted));
  text.remove_prefix(taken.size());
  return taken;
}

bool TakeMinus(std::string_view& text, char decimal) {
  if (absl::ConsumePrefix(&text, "-") || absl::ConsumePrefix(&text, "\u2212")) return true;
  // An accountant's minus goes with an amount. `(1)` and `5-` are more likely something else.
  if (absl::ConsumePrefix(&text, "+") || !absl::StrContains(text, decimal)) return false;
  if (!text.starts_with('(') || !text.ends_with(')')) return absl::ConsumeSuffix(&text, "-");
  text = text.substr(1, text.size() - 2);
  return true;
}

// Takes what follows the first group of digits: `,234,567`.
bool TakeThousands(std::string_view& text, char decimal, std::string& out) {
  for (const std::string_view separator : kThousandsSeparators) {
    if (separator[0] == decimal || !text.starts_with(separator)) continue;
    while (absl::ConsumePrefix(&text, separator)) {
      const std::string_view group = TakeDigits(text);
      if (group.size() != 3) return false;
      out += group;
    }
    break;
  }
  return true;
}

// A date's three parts in their written order, and the time after them.
struct DateParts {
  std::array<std::string_view, 3> parts;
  std::string_view separator;
  std::string_view rest;
};

std::optional<DateParts> SplitDate(std::string_view text) {
  DateParts date;
  for (size_t i = 0; i < date.parts.size(); ++i) {
    if (i > 0) {
      const std::string_view separator =
          TakeWhile(text, [](char byte) { return absl::StrContains("/.-, ", byte); });
      if (separator.empty() || separator.size() > 2) return std::nullopt;
      if (i == 1) date.separator = separator;
    }
    date.parts[i] = TakeDigits(text);
    if (date.parts[i].empty() && i < 2) date.parts[i] = TakeWhile(text, absl::ascii_isalpha);
    if (date.parts[i].empty()) return std::nullopt;
  }
  date.rest = text;
  if (date.rest.starts_with(", ")) date.rest.remove_prefix(1);
  return date;
}

bool IsWord(std::string_view part) { return absl::ascii_isalpha(part[0]); }

// 0 if it is no day of a month.
int DayOf(std::string_view part) {
  if (IsWord(part) || part.size() > 2) return 0;
  const int day = part.size() == 1 ? part[0] - '0' : (part[0] - '0') * 10 + (part[1] - '0');
  return day <= 31 ? day : 0;
}

int MonthOf(std::string_view part) {
  if (!IsWord(part)) return DayOf(part) <= 12 ? DayOf(part) : 0;
  const auto* const found = std::ranges::find_if(kMonths, [part](std::string_view month) {
    return part.size() >= 3 && absl::StartsWithIgnoreCase(month, part);
  });
  return found == kMonths.end() ? 0 : static_cast<int>(found - kMonths.begin()) + 1;
}

bool JoinDate(std::string_view year, int month, int day, std::string_view rest, std::string& out) {
  if (year.size() != 4 || month == 0 || day == 0) return false;
  out = year;
  for (const int part : {month, day}) {
    out += '-';
    out += static_cast<char>('0' + part / 10);
    out += static_cast<char>('0' + part % 10);
  }
  out += rest;
  return true;
}

bool RespellByFormat(std::string_view text, const std::string& format, std::string& out) {
  const auto has_any = [&format](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](auto part) { return absl::StrContains(format, part); });
  };
  const bool instant = has_any({"%z", "%Ez", "%s"});
  const bool timed = instant || has_any({"%H", "%I", "%T", "%R", "%r"});
  // A format for dates also serves the file's timestamps.
  for (const std::string_view time : {"", " %H:%M:%E*S", " %H:%M"}) {
    absl::Time read;
    if (absl::ParseTime(absl::StrCat(format, time), text, &read, nullptr)) {
      const std::string_view spelling = instant                  ? "%E4Y-%m-%d %H:%M:%E*SZ"
                                        : timed || !time.empty() ? "%E4Y-%m-%d %H:%M:%E*S"
                                                                 : "%E4Y-%m-%d";
      out = absl::FormatTime(spelling, read, absl::UTCTimeZone());
      return true;
    }
    if (timed) break;
  }
  return false;
}

DateOrder OrderOf(std::string_view format) {
  const std::string bare = absl::StrReplaceAll(format, {{".", "/"}, {"-", "/"}});
  if (bare == "%d/%m/%Y") return DateOrder::kDayFirst;
  return bare == "%m/%d/%Y" ? DateOrder::kMonthFirst : DateOrder::kUnknown;
}

}  // namespace

absl::StatusOr<Spelling> SpellingFromOptions(std::string_view decimal,
                                             std::string_view date_format) {
  if (!decimal.empty() && decimal != "." && decimal != ",") {
    return Invalid("`decimal` is ", Shown(decimal), "; it must be \".\" or \",\"");
  }
  if (!date_format.empty() &&
      (!absl::StrContains(date_format, '%') || absl::StrContains(date_format, "%Z"))) {
    return Invalid("`date_format` is ", Shown(date_format),
                   "; write it for strftime, like '%d/%m/%Y', with %z for an offset");
  }
  Spelling spelling{.decimal = decimal == "," ? ',' : '.',
                    .decimal_known = !decimal.empty(),
                    .order = OrderOf(date_format)};
  if (spelling.order == DateOrder::kUnknown) {
    // Abseil's %Y takes any number of digits, and it has no %f and none of GNU's flags.
    spelling.date_format = absl::StrReplaceAll(date_format, {{"%%", "%%"},
                                                             {"%Y", "%E4Y"},
                                                             {"%F", "%E4Y-%m-%d"},
                                                             {"%S.%f", "%E*S"},
                                                             {"%:z", "%Ez"},
                                                             {"%-", "%"}});
  }
  return spelling;
}

bool IsTruth(std::string_view text) {
  return absl::EqualsIgnoreCase(text, "true") || absl::EqualsIgnoreCase(text, "false");
}

bool RespellNumber(std::string_view text, char decimal, std::string& out) {
  out.assign(TakeMinus(text, decimal) ? 1 : 0, '-');
  const std::string_view first = TakeDigits(text);
  out += first;
  const bool may_group = !first.empty() && first.size() <= 3 && first[0] != '0';
  if (may_group && !TakeThousands(text, decimal, out)) return false;
  if (text.starts_with(decimal)) {
    text.remove_prefix(1);
    out += '.';
  } else if (!text.empty() && (first.empty() || (text[0] != 'e' && text[0] != 'E'))) {
    return false;
  }
  out += text;
  return ScanNumber(out).has_value();
}

bool ReadsBothWays(std::string_view text) {
  if (text.size() < 5 || (text[text.size() - 4] != '.' && text[text.size() - 4] != ',')) {
    return false;
  }
  std::string ignored;
  return RespellNumber(text, '.', ignored) && RespellNumber(text, ',', ignored);
}

bool RespellDate(std::string_view text, DateOrder order, std::string& out) {
  const std::optional<DateParts> date = SplitDate(text);
  if (!date) return false;
  const auto& [first, second, third] = date->parts;
  if (first.size() == 4 && !IsWord(first)) {
    return JoinDate(first, MonthOf(second), DayOf(third), date->rest, out);
  }
  if (IsWord(second) || (!IsWord(first) && DayOf(first) == DayOf(second))) {
    order = DateOrder::kDayFirst;
  } else if (IsWord(first)) {
    order = DateOrder::kMonthFirst;
  }
  if (order == DateOrder::kUnknown) return false;
  return order == DateOrder::kDayFirst
             ? JoinDate(third, MonthOf(second), DayOf(first), date->rest, out)
             : JoinDate(third, MonthOf(first), DayOf(second), date->rest, out);
}

bool RespellDate(std::string_view text, const Spelling& spelling, std::string& out) {
  return spelling.date_format.empty() ? RespellDate(text, spelling.order, out)
                                      : RespellByFormat(text, spelling.date_format, out);
}

bool HasShortYear(std::string_view text) {
  const std::optional<DateParts> date = SplitDate(text);
  if (!date || (!date->rest.empty() && !absl::StrContains(date->rest, ':'))) return false;
  const auto& [first, second, third] = date->parts;
  if (third.size() != 2 || ((DayOf(first) == 0 || MonthOf(second) == 0) &&
                            (MonthOf(first) == 0 || DayOf(second) == 0))) {
    return false;
  }
  // Not a version like 1.2.10, or a bank's code like 10-12-14.
  return date->separator == "/" || IsWord(first) || IsWord(second) ||
         (date->separator == "." && first.size() == 2 && second.size() == 2);
}

}  // namespace weir::agent
