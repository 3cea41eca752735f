#include "agent/data/values/convert.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "absl/strings/str_format.h"
#include "agent/data/arrow_status.h"
#include "agent/data/values/parse.h"
#include "agent/data/values/render.h"
#include "agent/data/values/types.h"
#include "arrow/api.h"

namespace weir::agent {
namespace {

// Whether the bytes of a column of `from` are already a column of `to`.
bool SameBytes(const arrow::Field& from, const arrow::Field& to) {
  const arrow::DataType& source = *from.type();
  const arrow::DataType& target = *to.type();
  if (source.id() != target.id()) return false;
  if (source.id() == arrow::Type::DECIMAL128 &&
      static_cast<const arrow::DecimalType&>(source).scale() !=
          static_cast<const arrow::DecimalType&>(target).scale()) {
    return false;
  }
  if (HoldsInstants(from) &&
      static_cast<const arrow::TimestampType&>(source).unit() == arrow::TimeUnit::MICRO) {
    return AlwaysFits(*from.WithType(TimestampType(true)), to);
  }
  return AlwaysFits(from, to);
}

bool HasDecimalNaN(const arrow::Array& column) {
  if (column.type_id() != arrow::Type::DECIMAL128) return false;
  const auto& decimals = static_cast<const arrow::Decimal128Array&>(column);
  for (int64_t row = 0; row < column.length(); ++row) {
    if (std::memcmp(decimals.GetValue(row), &kDecimalNaN, sizeof(kDecimalNaN)) == 0) return true;
  }
  return false;
}

// The spelling in which the cells of `column` go over to `to`.
Renderer RendererFor(const arrow::Array& column, const arrow::Field& to) {
  if (column.type_id() == arrow::Type::BOOL && HoldsNumbers(to)) {
    return [&truths = static_cast<const arrow::BooleanArray&>(column)](
               int64_t row, std::string& out) { out += truths.Value(row) ? '1' : '0'; };
  }
  Renderer text = TextRenderer(column);
  if (!arrow::is_floating(column.type_id()) || !arrow::is_integer(to.type()->id())) return text;
  // The shortest digits of a large float are not the whole number that it is.
  return [&column, text](int64_t row, std::string& out) {
    const arrow::ArrayData& data = *column.data();
    const double value = column.type_id() == arrow::Type::DOUBLE  ? data.GetValues<double>(1)[row]
                         : column.type_id() == arrow::Type::FLOAT ? data.GetValues<float>(1)[row]
                                                                  : 0;
    if (std::abs(value) < (1 << 24) || value != std::trunc(value)) return text(row, out);
    absl::StrAppendFormat(&out, "%.0f", value);
  };
}

// The cells point into `column` or `storage`.
std::vector<std::string_view> CellsOf(const arrow::Array& column, const arrow::Field& to,
                                      std::string& storage) {
  const auto rows = static_cast<size_t>(column.length());
  std::vector<std::string_view> cells(rows);
  if (column.type_id() == arrow::Type::STRING) {
    const auto& texts = static_cast<const arrow::StringArray&>(column);
    for (int64_t row = 0; row < column.length(); ++row) {
      if (texts.IsValid(row)) cells[row] = texts.value_length(row) > 0 ? texts.GetView(row) : "";
    }
    return cells;
  }
  const Renderer render = RendererFor(column, to);
  std::vector<size_t> ends(rows + 1);
  for (int64_t row = 0; row < column.length(); ++row) {
    if (column.IsValid(row)) render(row, storage);
    ends[row + 1] = storage.size();
  }
  for (int64_t row = 0; row < column.length(); ++row) {
    if (column.IsValid(row)) cells[row] = {storage.data() + ends[row], ends[row + 1] - ends[row]};
  }
  return cells;
}

// Every pair of types goes through text, so each type has one writer and one exact reader.
absl::StatusOr<std::shared_ptr<arrow::Array>> ConvertColumn(
    const arrow::Field& from, const std::shared_ptr<arrow::Array>& column, const arrow::Field& to,
    absl::TimeZone zone, std::vector<Misfit>& misfits) {
  if (!to.nullable() && column->null_count() > 0) {
    for (int64_t row = 0; row < column->length(); ++row) {
      if (column->IsValid(row)) continue;
      misfits.push_back({row, to.name(), "the value is NULL, and the column is NOT NULL"});
    }
  }
  if (SameBytes(from, to) && (TraitsOf(to).holds_nan || !HasDecimalNaN(*column))) {
    if (column->type()->Equals(to.type())) return column;
    const std::shared_ptr<arrow::ArrayData> data = column->data()->Copy();
    data->type = to.type();
    return arrow::MakeArray(data);
  }
  std::string storage;
  const std::vector<std::string_view> cells = CellsOf(*column, to, storage);
  WEIR_ASSIGN_OR_RETURN(ParsedColumn parsed, ParseColumn(cells, to, {.zone = zone}));
  for (const auto& [row, fit] : parsed.faults) {
    misfits.push_back({row, to.name(), Explain(fit, cells[row], to)});
  }
  return std::move(parsed.values);
}

}  // namespace

absl::StatusOr<Converted> ConvertBatch(const arrow::RecordBatch& batch,
                                       const std::shared_ptr<arrow::Schema>& target,
                                       absl::TimeZone zone) {
  arrow::ArrayVector columns;
  std::vector<Misfit> misfits;
  for (int i = 0; i < target->num_fields(); ++i) {
    const arrow::Field& to = *target->field(i);
    auto column = ConvertColumn(*batch.schema()->field(i), batch.column(i), to, zone, misfits);
    if (!column.ok()) return Within(absl::StrCat("column ", to.name()), column.status());
    columns.push_back(*std::move(column));
  }
  return WithoutMisfits(target, batch.num_rows(), std::move(columns), std::move(misfits));
}

absl::StatusOr<Converted> WithoutMisfits(const std::shared_ptr<arrow::Schema>& schema, int64_t rows,
                                         arrow::ArrayVector columns, std::vector<Misfit> misfits) {
  auto batch = arrow::RecordBatch::Make(schema, rows, std::move(columns));
  if (misfits.empty()) return Converted{std::move(batch), {}};
  std::ranges::stable_sort(misfits, {}, &Misfit::row);
  misfits.erase(std::ranges::unique(misfits, {}, &Misfit::row).begin(), misfits.end());
  std::vector<int64_t> kept;
  auto next = misfits.begin();
  for (int64_t row = 0; row < rows; ++row) {
    if (next != misfits.end() && next->row == row) {
      ++next;
    } else {
      kept.push_back(row);
    }
  }
  WEIR_ASSIGN_OR_RETURN(batch, TakeRows(*batch, kept));
  return Converted{std::move(batch), std::move(misfits)};
}

void FillBatch(Converted converted,
               absl::FunctionRef<std::vector<std::optional<std::string>>(int64_t row)> cells_of,
               Batch& batch) {
  batch.rows = std::move(converted.rows);
  if (converted.misfits.empty()) return;
  const int64_t rows = batch.rows->num_rows() + std::ssize(converted.misfits);
  std::vector<int64_t> kept;
  auto misfit = converted.misfits.begin();
  for (int64_t row = 0; row < rows; ++row) {
    if (misfit == converted.misfits.end() || misfit->row != row) {
      kept.push_back(batch.LineOf(row));
      continue;
    }
    batch.refused.push_back({batch.LineOf(row),
                             absl::StrCat("column ", misfit->column, ": ", misfit->reason),
                             cells_of(row)});
    ++misfit;
  }
  batch.lines = std::move(kept);
  std::ranges::sort(batch.refused, {}, &RefusedRow::line);
}

absl::StatusOr<std::shared_ptr<arrow::RecordBatch>> TakeRows(const arrow::RecordBatch& batch,
                                                             const std::vector<int64_t>& rows) {
  arrow::ArrayVector columns;
  for (const auto& column : batch.columns()) {
    WEIR_ASSIGN_OR_RETURN_ARROW(const auto builder, arrow::MakeBuilder(column->type()));
    const arrow::ArraySpan values(*column->data());
    for (size_t start = 0, end = 0; start < rows.size(); start = end) {
      do {
        ++end;
      } while (end < rows.size() && rows[end] == rows[end - 1] + 1);
      WEIR_RETURN_IF_ARROW_ERROR(
          builder->AppendArraySlice(values, rows[start], static_cast<int64_t>(end - start)));
    }
    WEIR_ASSIGN_OR_RETURN_ARROW(columns.emplace_back(), builder->Finish());
  }
  return arrow::RecordBatch::Make(batch.schema(), static_cast<int64_t>(rows.size()), columns);
}

}  // namespace weir::agent
