#include "agent/data/files/csv_sample.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "agent/data/files/spelling.h"
#include "agent/data/values/number.h"

namespace weir::agent {

size_t SampleRow::filled() const { return cells.size() - std::ranges::count(cells, ""); }

size_t SampleRow::used_width() const {
  size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

bool IsFigure(std::string_view cell) {
  return std::ranges::any_of(cell, absl::ascii_isdigit) &&
         std::ranges::count_if(cell, absl::ascii_isalpha) <= (cell.size() > 10 ? 2 : 0);
}

std::optional<std::string> KindOfValue(std::string_view cell) {
  if (IsTruth(cell)) return "truth";
  std::string plain;
  if (RespellDate(cell, DateOrder::kDayFirst, plain) ||
      RespellDate(cell, DateOrder::kMonthFirst, plain) || HasShortYear(cell)) {
    return "date";
  }
  if (ScanNumber(cell) || RespellNumber(cell, '.', plain) || RespellNumber(cell, ',', plain)) {
    return "number";
  }
  if (!IsFigure(cell)) return std::nullopt;
  // A time, or an amount with its unit, is known by its signs.
  std::set<char> signs(cell.begin() + (cell.starts_with('-') ? 1 : 0), cell.end());
  std::erase_if(signs, [](char c) { return absl::StrContains("0123456789., ", c); });
  return std::string(signs.begin(), signs.end());
}

bool IsMostly(std::span<const SampleRow> rows, size_t column,
              absl::FunctionRef<bool(std::string_view)> test) {
  int lead = 0;
  for (const SampleRow& row : rows) {
    if (column >= row.cells.size() || row.cells[column].empty()) continue;
    lead += test(row.cells[column]) ? 1 : -1;
  }
  return lead > 0;
}

bool IsTypedColumn(std::span<const SampleRow> rows, size_t column) {
  return IsMostly(rows, column,
                  [](std::string_view cell) { return KindOfValue(cell).has_value(); });
}

}  // namespace weir::agent
