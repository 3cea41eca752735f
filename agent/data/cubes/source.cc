#include "agent/data/cubes/source.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "agent/data/column.h"
#include "agent/data/values/types.h"
#include "arrow/type.h"
#include "common/text.h"
#include "common/value.h"

namespace weir::agent {

bool CubeSource::Has(const std::string& column) const {
  return rollup_ == nullptr ||
         std::ranges::find(rollup_->columns, column) != rollup_->columns.end();
}

bool CubeSource::Resolves(v1::Grain grain) const {
  return rollup_ == nullptr || Divides(rollup_->grain, grain);
}

bool CubeSource::Resolves(Days days) const {
  return rollup_ == nullptr || Widened(days, rollup_->grain) == days;
}

std::string CubeSource::Period(v1::Grain grain) const {
  std::string time = model_->dialect->QuoteName(model_->time);
  if (rollup_ != nullptr && rollup_->grain == grain) return time;
  if (grain == v1::GRAIN_DAY) return absl::StrCat("CAST(", time, " AS DATE)");
  return absl::StrCat("CAST(date_trunc('", EnumWord(grain), "', CAST(", time,
                      " AS TIMESTAMP)) AS DATE)");
}

Statement CubeSource::During(Days days) const {
  const std::string time = model_->dialect->QuoteName(model_->time);
  if (days == Days()) return "1 = 1";
  // Where the clock goes back at midnight, a day's first instant is not the one that the database
  // takes for its date. So the column is compared loosely, and its day exactly.
  const int slack =
      rollup_ == nullptr && HoldsInstants(*table_.columns->GetFieldByName(model_->time));
  Statement condition = "(1 = 1";
  const auto bound = [&](const char* relation, absl::CivilDay day, int margin) {
    condition.Append(Statement::Of(" AND ", time, relation, DateValue(day + margin)));
    if (margin == 0) return;
    condition.Append(Statement::Of(" AND ", Period(v1::GRAIN_DAY), relation, DateValue(day)));
  };
  if (days.first > kFirstDay) bound(" >= ", days.first, -slack);
  if (days.last < kLastDay) bound(" < ", days.last + 1, slack);
  return Statement::Of(condition, ")");
}

std::shared_ptr<arrow::Field> CubeSource::Stored(const Part& part) const {
  const auto stored = std::ranges::find(model_->parts, part, &StoredPart::part);
  return table_.columns->field(FindColumn(*table_.columns, stored->column).value_or(0));
}

std::string CubeSource::Combined(const Part& part) const {
  if (rollup_ == nullptr) return part.Sql();
  const std::shared_ptr<arrow::Field> stored = Stored(part);
  const std::string column = "(" + model_->dialect->QuoteName(stored->name()) + ")";
  if (part.kind != Term::Kind::kSum && part.kind != Term::Kind::kCount) {
    return Part{part.kind, column}.Sql();
  }
  // A sum of sums may have a wider type, in which `/` would mean something else.
  return absl::StrCat(
      "CAST(", part.kind == Term::Kind::kSum ? "sum" + column : "coalesce(sum" + column + ", 0)",
      " AS ", TraitsOf(*stored).native_type, ")");
}

std::optional<std::string> CubeSource::Combined(const Term& term) const {
  if (term.kind == Term::Kind::kText) return term.text;
  if (term.kind == Term::Kind::kDistinctCount) {
    const std::optional<int> index = FindColumn(*model_->facts.columns, term.text);
    const std::string column = index ? model_->facts.columns->field(*index)->name() : term.text;
    if (!Has(column)) return std::nullopt;
    return absl::StrCat("count(DISTINCT ", model_->dialect->QuoteName(column), ")");
  }
  const std::vector<Part> parts = PartsOf(term);
  std::string value = Combined(parts[0]);
  if (rollup_ != nullptr && parts[0].kind == Term::Kind::kSum) {
    const arrow::Type::type type = Stored(parts[0])->type()->id();
    // A sum in single precision depends on the order of its terms even in its leading digits.
    if (type == arrow::Type::FLOAT) return std::nullopt;
    if (term.kind == Term::Kind::kAvg && arrow::is_integer(type)) {
      value = absl::StrCat("CAST(", value, " AS ", model_->engine->fraction_type, ")");
    }
  }
  if (term.kind != Term::Kind::kAvg) return value;
  return absl::StrCat("(", value, " / nullif(", Combined(parts[1]), ", 0))");
}

std::optional<std::string> CubeSource::Combined(const Measure& measure) const {
  if (rollup_ == nullptr && (model_->engine->avg_is_quotient || measure.terms.empty())) {
    return measure.sql;
  }
  if (measure.terms.empty()) return std::nullopt;
  std::string sql;
  for (const Term& term : measure.terms) {
    const std::optional<std::string> text = Combined(term);
    if (!text) return std::nullopt;
    sql += *text;
  }
  return sql;
}

}  // namespace weir::agent
