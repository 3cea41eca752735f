#include "agent/data/load/mark.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "agent/data/column.h"
#include "agent/data/sql/query.h"
#include "agent/data/values/fit.h"
#include "agent/data/values/types.h"
#include "arrow/type.h"
#include "common/named.h"
#include "common/project/template.h"
#include "common/text.h"
#include "common/time.h"
#include "common/value.h"

namespace weir::agent {
namespace {

// Loads that fill one table from different sources must not share a mark, or the one that is ahead
// would make the other pass over rows.
std::string NameOf(const LoadJob& job, const std::string& slice) {
  const v1::Source& from = job.load.from();
  std::string source = absl::StrCat(from.connection(), "\n", from.table(), "\n", from.query());
  for (const Reference& reference : ReferencesIn(from.query())) {
    const auto* variable = FindNamed(job.context.assignment().variables(), reference.name);
    if (variable != nullptr && !IsBuiltIn(reference.name)) {
      absl::StrAppend(&source, "\n", ValueText(variable->value()));
    }
  }
  return absl::StrCat(absl::AsciiStrToLower(job.load.incremental().column()), " ",
                      Sha256Hex(absl::StrCat(source, "\n", slice)).substr(0, 32));
}

// A stored mark is its type and its text: `date 2024-01-31`.
absl::StatusOr<v1::Value> Parse(const std::string& stored) {
  const size_t space = stored.find(' ');
  v1::ValueType type{};
  if (space == std::string::npos ||
      !v1::ValueType_Parse("VALUE_TYPE_" + absl::AsciiStrToUpper(stored.substr(0, space)), &type)) {
    return Invalid("the mark ", Shown(stored),
                   " in weir_state is damaged; run with --full-refresh");
  }
  return ConvertValue(TextValue(stored.substr(space + 1)), type);
}

absl::StatusOr<Statement> LessLookback(const v1::Value& mark, const std::string& lookback) {
  if (lookback.empty()) return Statement(mark);
  if (mark.type() == v1::VALUE_TYPE_INT || mark.type() == v1::VALUE_TYPE_DECIMAL) {
    WEIR_RETURN_IF_ERROR(ConvertValue(TextValue(lookback), v1::VALUE_TYPE_DECIMAL).status());
    return Statement::Of(mark, " - ", GuessValue(lookback));
  }
  WEIR_ASSIGN_OR_RETURN(const absl::Duration duration, ParseDuration(lookback));
  WEIR_ASSIGN_OR_RETURN(const v1::Value moment, ConvertValue(mark, v1::VALUE_TYPE_TIMESTAMP));
  std::string format = IsInstant(moment) ? "%E4Y-%m-%d %H:%M:%E*S%Ez" : "%E4Y-%m-%d %H:%M:%E*S";
  absl::Time time;
  if (!absl::ParseTime(format, moment.text(), &time, nullptr)) {
    return Invalid(Shown(mark.text()), " is not a time");
  }
  // Text is compared as text, where only the day is sure to be spelled alike.
  if (mark.type() != v1::VALUE_TYPE_TIMESTAMP) format = "%E4Y-%m-%d";
  return Statement(
      MakeValue(mark.type(), absl::FormatTime(format, time - duration, absl::UTCTimeZone())));
}

// No two time zones are further apart.
constexpr int kDaysBetweenZones = 2;
// A table of plans may run this far ahead. Beyond it, a date is a slip or stands for "never".
constexpr int kDaysOfForecast = 366;

bool IsMoment(const v1::Value& value) {
  return value.type() == v1::VALUE_TYPE_DATE || value.type() == v1::VALUE_TYPE_TIMESTAMP;
}

std::optional<absl::CivilDay> DayOfMoment(std::string_view moment) {
  absl::CivilDay day;
  if (!absl::ParseCivilTime(moment.substr(0, moment.find_first_of(" T")), &day))
    return std::nullopt;
  return day;
}

std::string PlainText(const Statement& expression) {
  return expression.Text([](size_t, const v1::Value& part) { return part.text(); });
}

absl::StatusOr<std::optional<v1::Value>> HighestFinite(Connector& database, const TableName& table,
                                                       const std::string& column,
                                                       Statement condition) {
  const Dialect& dialect = database.dialect();
  while (true) {
    WEIR_ASSIGN_OR_RETURN(const Row highest,
                          FirstRow(database, dialect.SelectFirst(Statement::Of(
                                                 column, " FROM ", dialect.Quote(table), " WHERE ",
                                                 condition, " ORDER BY 1 DESC"))));
    if (highest.empty()) return std::nullopt;
    const std::string& text = highest.front().text();
    if (text != "NaN" && !absl::EqualsIgnoreCase(absl::StripPrefix(text, "-"), "infinity")) {
      return highest.front();
    }
    condition.Append(Statement::Of(" AND ", column, " <> ", TextValue(text)));
  }
}

// Whether text of this form sorts as what it means does, as `007` and `20240131` do, but not `9` or
// `31.01.2024`.
bool SortsAsText(std::string_view text) {
  const size_t digits = text.find_first_not_of("0123456789");
  if (digits == std::string_view::npos) {
    return (text.size() > 1 && text[0] == '0') || (text.size() >= 6 && text.starts_with("20"));
  }
  const bool starts_with_year = digits == 4 && text[4] != '.';
  return starts_with_year || std::ranges::any_of(text, absl::ascii_isalpha);
}

absl::Status RefuseUnfitColumn(std::string_view name, const arrow::Field& column,
                               const v1::Value& highest) {
  constexpr std::string_view kAdvice =
      ", so rows would be lost or doubled; cast it in the query, or give a file's column its type "
      "with `types`";
  if (column.type()->id() == arrow::Type::FLOAT) {
    return Refused("incremental: ", name, " is a real, which does not equal its own digits",
                   kAdvice);
  }
  const bool is_text =
      column.type()->id() == arrow::Type::STRING && TraitsOf(column).kind == TextKind::kText;
  if (!is_text || highest.text().empty() || SortsAsText(highest.text())) return absl::OkStatus();
  return Refused("incremental: ", name, " is text with values like ", Shown(highest.text()),
                 ", and as text 10 comes before 9", kAdvice);
}

}  // namespace

absl::StatusOr<Mark> Mark::Read(const LoadJob& job, State& state, const std::string& slice) {
  const v1::Incremental& incremental = job.load.incremental();
  Mark mark;
  mark.name_ = NameOf(job, slice);
  WEIR_ASSIGN_OR_RETURN(const auto stored, state.Find(State::kMark, mark.name_));
  if (!stored || job.context.assignment().full_refresh()) {
    job.Say("reading all rows: ", stored ? "this is a full refresh" : "there is no mark yet");
    return mark;
  }
  WEIR_ASSIGN_OR_RETURN(const v1::Value value, Parse(*stored));
  auto start = LessLookback(value, incremental.lookback());
  WEIR_RETURN_IF_ERROR(Within("lookback", start.status()));
  mark.value_ = value;
  mark.start_ = *std::move(start);
  job.Say("reading the rows whose ", incremental.column(), " is NULL or at least ",
          PlainText(mark.start_));
  return mark;
}

bool Mark::IsRoughIn(const Dialect& dialect) const {
  return value_ && IsMoment(*value_) && !dialect.enforces_types();
}

Statement Mark::MayReach(const std::string& column) const {
  const std::optional<absl::CivilDay> day = DayOfMoment(PlainText(start_));
  if (!day) return "1 = 1";
  return Statement::Of("(", column, " >= ", DateValue(*day - kDaysBetweenZones), " OR ", column,
                       " IS NULL)");
}

absl::Status Mark::FindNext(const LoadJob& job, Connector& database, const TableName& stage,
                            const arrow::Field& column) {
  const absl::CivilDay future = absl::ToCivilDay(absl::Now(), job.zone) + kDaysBetweenZones + 1;
  Statement condition = column.name() + " IS NOT NULL";
  // One mistyped year would hide all later rows. Only a key makes it safe to read them again.
  if (HoldsMoments(column) && !job.load.key().empty()) {
    condition = Statement::Of(column.name(), " < ", DateValue(future));
  }
  // A mark that went back would let an append take the rows above it for new ones.
  if (value_) condition.Append(Statement::Of(" AND ", column.name(), " >= ", *value_));
  WEIR_ASSIGN_OR_RETURN(next_, HighestFinite(database, stage, column.name(), condition));
  if (!next_) return absl::OkStatus();
  const auto day = IsMoment(*next_) ? DayOfMoment(next_->text()) : std::nullopt;
  if (day >= future + kDaysOfForecast) {
    return Refused("incremental: a row's ", job.load.incremental().column(), " is ", next_->text(),
                   ", and as the mark that would hide every later row; correct it, leave it out in "
                   "the query, or use `merge`");
  }
  if (day >= future) {
    job.Say("the new mark, ", next_->text(),
            ", lies in the future: rows before it are read only by a full refresh");
  }
  // A padded number stays fit once it has outgrown its zeros.
  if (value_ && value_->text().size() == next_->text().size()) return absl::OkStatus();
  return RefuseUnfitColumn(job.load.incremental().column(), column, *next_);
}

Statement Mark::MayBeLoaded(const std::string& column) const {
  if (!value_ || !next_) return "1 = 1";
  // What lies beyond the next mark, such as infinity, is read by every run.
  return Statement::Of("(", column, " <= ", *value_, " OR ", column, " > ", *next_, " OR ", column,
                       " IS NULL)");
}

absl::Status Mark::Advance(State& state) const {
  if (!next_) return absl::OkStatus();
  return state.Set(State::kMark, name_, absl::StrCat(EnumWord(next_->type()), " ", next_->text()));
}

}  // namespace weir::agent
