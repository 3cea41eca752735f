#include "agent/data/files/survey.h"

#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "agent/data/files/date_survey.h"
#include "agent/data/files/number_survey.h"
#include "agent/data/values/fit.h"
#include "agent/data/values/moment.h"
#include "agent/data/values/parse.h"
#include "agent/data/values/types.h"
#include "arrow/type.h"
#include "common/status.h"

namespace weir::agent {
namespace {

std::optional<char> GivenMark(const Spelling& given) {
  if (!given.decimal_known) return std::nullopt;
  return given.decimal == ',' ? ',' : '.';
}

// With seconds: `2:15` may as well be a duration or a score.
bool IsTime(std::string_view text) {
  int64_t micros = 0;
  return std::ranges::count(text, ':') == 2 && ParseTimeOfDay(text, micros) == Fit::kFits;
}

// What the other columns of a file show, where they agree.
struct Habits {
  std::set<char> marks;
  std::set<DateOrder> orders;
};

class ColumnSurvey {
 public:
  ColumnSurvey(std::string name, const SurveyOptions& options)
      : name_(std::move(name)),
        options_(&options),
        given_(options.given_type(name_)),
        numbers_(GivenMark(options.given)),
        dates_(options.given),
        may_be_number_(!given_ || HoldsNumbers(*given_)),
        may_be_date_(!given_ || HoldsMoments(*given_)),
        may_be_truth_(!given_),
        may_be_time_(!given_) {}

  void Add(const TextColumn& column, const std::vector<int64_t>& lines) {
    kinds_ = column.kinds;
    for (size_t row = 0; row < lines.size(); ++row) {
      if (!may_be_number_ && !may_be_date_ && !may_be_truth_ && !may_be_time_) return;
      const std::string_view text = absl::StripAsciiWhitespace(column.cells[row]);
      if (text.empty()) continue;
      const bool had_type = std::exchange(any_value_, true) && (may_be_number_ || may_be_date_);
      // A given type stays, whatever some of its cells hold.
      may_be_number_ = may_be_number_ && (numbers_.Add(text, lines[row]) || given_);
      may_be_date_ = may_be_date_ && (dates_.Add(text, lines[row]) || given_);
      may_be_truth_ = may_be_truth_ && IsTruth(text);
      may_be_time_ = may_be_time_ && IsTime(text);
      if (had_type && !may_be_number_ && !may_be_date_) {
        remark_ = absl::StrCat("column ", name_, " is text because of ", Shown(text), " on line ",
                               lines[row]);
      }
    }
  }

  const std::string& remark() const { return remark_; }

  void Show(Habits& habits) const {
    const bool numbers = may_be_number_ && (given_ || numbers_.Field(name_, '.'));
    if (const std::optional<char> mark = numbers_.mark(); mark && numbers) {
      habits.marks.insert(*mark);
    }
    if (may_be_date_ && dates_.order() != DateOrder::kUnknown) habits.orders.insert(dates_.order());
  }

  Spelling Spell(const Habits& habits) const {
    Spelling spelling = options_->given;
    if (!spelling.decimal_known) {
      const std::optional<char> mark = Mark(habits);
      spelling.decimal = mark.value_or('.');
      if (numbers_.unclear_mark() && (!mark || numbers_.mixed())) {
        spelling.unclear_numbers = numbers_.UnclearError(name_);
      }
    }
    if (!spelling.dates_known()) {
      spelling.order = dates_.order();
      if (spelling.order == DateOrder::kUnknown && habits.orders.size() == 1) {
        spelling.order = *habits.orders.begin();
      }
      spelling.unclear_dates = dates_.Check(name_, spelling.order);
    }
    return spelling;
  }

  std::shared_ptr<arrow::Field> Field(const Spelling& spelling, const Habits& habits) const {
    if (given_) return given_;
    if (!any_value_) return arrow::field(name_, arrow::null());
    if (kinds_.nested) {
      return TextField(name_, kinds_.strings || kinds_.scalars ? TextKind::kText : TextKind::kJson);
    }
    // Before numbers, for a `date_format` like %Y%m%d.
    if (auto field = may_be_date_ && !kinds_.scalars ? dates_.Field(name_) : nullptr) return field;
    if (may_be_number_ && !kinds_.strings) {
      // Points between thousands alone do not show that a file has decimal commas.
      const bool commas = options_->semicolons || spelling.decimal_known ||
                          habits.marks.contains(',') || numbers_.Field(name_, '.');
      if (auto field = numbers_.Field(name_, commas ? spelling.decimal : '.')) return field;
    }
    if (may_be_truth_ && !kinds_.strings) return arrow::field(name_, arrow::boolean());
    return arrow::field(name_,
                        may_be_time_ ? arrow::time64(arrow::TimeUnit::MICRO) : arrow::utf8());
  }

 private:
  std::optional<char> Mark(const Habits& habits) const {
    if (numbers_.mark()) return numbers_.mark();
    if (habits.marks == std::set{','}) return ',';
    if (options_->semicolons || habits.marks.size() > 1) return std::nullopt;
    if (habits.marks.empty() && numbers_.unclear_mark() == ',') return std::nullopt;
    return '.';
  }

  std::string name_;
  const SurveyOptions* options_;
  std::shared_ptr<arrow::Field> given_;
  NumberSurvey numbers_;
  DateSurvey dates_;
  JsonKinds kinds_;
  std::string remark_;
  bool any_value_ = false;
  bool may_be_number_;
  bool may_be_date_;
  bool may_be_truth_;
  bool may_be_time_;
};

}  // namespace

absl::StatusOr<SurveyedFile> SurveyFile(TextTable& table, const std::vector<std::string>& names,
                                        const SurveyOptions& options) {
  std::vector<ColumnSurvey> columns;
  columns.reserve(names.size());
  for (const std::string& name : names) columns.emplace_back(name, options);
  while (true) {
    if (options.cancelled()) return absl::CancelledError("the read was stopped");
    WEIR_ASSIGN_OR_RETURN(const TextBlock* block, table.Next(SIZE_MAX));
    if (block == nullptr) break;
    for (size_t i = 0; i < block->columns.size(); ++i) {
      if (i == columns.size()) columns.emplace_back(block->columns[i].name, options);
      columns[i].Add(block->columns[i], block->lines);
    }
  }
  Habits habits;
  for (const ColumnSurvey& column : columns) column.Show(habits);
  SurveyedFile file;
  for (const ColumnSurvey& column : columns) {
    file.spellings.push_back(column.Spell(habits));
    file.columns.push_back(column.Field(file.spellings.back(), habits));
    if (!column.remark().empty()) file.remarks.push_back(column.remark());
  }
  return file;
}

}  // namespace weir::agent
