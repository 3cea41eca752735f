#include "agent/data/files/csv_header.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "absl/strings/match.h"
#include "agent/data/column.h"
#include "arrow/type.h"

namespace weir::agent {
namespace {

constexpr size_t kMostTitleRows = 30;

bool HasFigure(const SampleRow& row) { return std::ranges::any_of(row.cells, IsFigure); }

bool LooksLikeNames(const SampleRow& row) {
  std::set<std::string_view> names(row.cells.begin(), row.cells.end());
  names.erase("");
  return names.size() == row.filled() && !HasFigure(row);
}

// The first row that is mostly names of the target's columns.
std::optional<size_t> FindByNames(std::span<const SampleRow> rows, const arrow::Schema& wanted) {
  std::optional<size_t> found;
  for (size_t i = 0; i < std::min(rows.size(), kMostTitleRows); ++i) {
    const size_t known = std::ranges::count_if(rows[i].cells, [&](const std::string& cell) {
      return FindColumn(wanted, cell).has_value();
    });
    if (known * 2 <= rows[i].filled()) continue;
    if (known > 1) return i;
    // A title may be a single word that is also a column's name.
    if (!found) found = i;
  }
  return found;
}

// The most cells that are filled in a row of the table's width. The header has as many.
size_t FullestRow(std::span<const SampleRow> rows) {
  // The later rows are the least likely to be part of a title.
  std::map<size_t, size_t> counts;
  for (const SampleRow& row : rows.subspan(rows.size() / 2)) ++counts[row.cells.size()];
  const size_t width = std::ranges::max_element(counts, {}, [](const auto& entry) {
                         return std::pair(entry.second, entry.first);
                       })->first;
  size_t fullest = 0;
  for (const SampleRow& row : rows) {
    if (row.cells.size() == width) fullest = std::max(fullest, row.filled());
  }
  return fullest;
}

bool IsUnderTitle(std::span<const SampleRow> rows, size_t index) {
  const bool lone_cells = std::ranges::all_of(
      rows.first(index), [](const SampleRow& row) { return row.used_width() == 1; });
  if (!LooksLikeNames(rows[index])) {
    // Such as `region,2023,2024`.
    return lone_cells && rows[index].after_empty_row && !IsFigure(rows[index].cells[0]);
  }
  const auto data = rows.subspan(index + 1);
  if (rows[index].after_empty_row) return true;
  // Such as `name` and then `Smith, John`: one column, whose values lack their quotes.
  if (data.empty() || (lone_cells && index == 1 && rows[index].had_padding)) return false;
  const auto as_wide = [&](const SampleRow& row) {
    return row.cells.size() == rows[index].cells.size();
  };
  return std::ranges::all_of(data, HasFigure) || (lone_cells && std::ranges::all_of(data, as_wide));
}

// A title as wide as the table, such as `Sales, January`, stands apart from it, and differs from
// it: the header is the only row without a figure, or only the title has spaces after its commas.
std::optional<size_t> FindBelowGap(std::span<const SampleRow> rows, size_t fullest) {
  const auto gap = std::ranges::find_if(rows.subspan(1), &SampleRow::after_empty_row);
  const auto index = static_cast<size_t>(gap - rows.begin());
  if (index >= kMostTitleRows || index + 1 >= rows.size()) return std::nullopt;
  const auto above = rows.first(index);
  const auto data = rows.subspan(index + 1);
  const auto full = [fullest](const SampleRow& row) { return row.filled() >= fullest; };
  const bool table_above = above.size() > 1 && std::ranges::any_of(above.first(index - 1), full);
  if (table_above || !full(*gap) || !LooksLikeNames(*gap) || data[0].after_empty_row) {
    return std::nullopt;
  }
  const bool prose = above.back().had_padding && !gap->had_padding;
  return prose || std::ranges::all_of(data, HasFigure) ? std::optional(index) : std::nullopt;
}

}  // namespace

bool MayBeOneColumn(std::span<const SampleRow> rows, size_t index) {
  // `Exported: 2024-01-31` is a remark.
  const auto stands_alone = [](const SampleRow& row) {
    return row.cells.size() == 1 && !absl::StrContains(row.cells[0], ": ");
  };
  if (index == 0 || rows[index].after_empty_row ||
      !std::ranges::all_of(rows.first(index), stands_alone)) {
    return false;
  }
  for (size_t column = 0; column < rows[index].cells.size(); ++column) {
    if (IsTypedColumn(rows.subspan(index + 1), column)) return false;
  }
  return true;
}

size_t FindHeader(std::span<const SampleRow> rows, const arrow::Schema* wanted) {
  if (wanted != nullptr) {
    if (const std::optional<size_t> found = FindByNames(rows, *wanted)) return *found;
  }
  const size_t fullest = FullestRow(rows);
  if (const std::optional<size_t> found = FindBelowGap(rows, fullest)) return *found;
  for (size_t i = 0; i < std::min(rows.size(), kMostTitleRows); ++i) {
    if (rows[i].filled() >= fullest) return i > 0 && IsUnderTitle(rows, i) ? i : 0;
  }
  return 0;
}

}  // namespace weir::agent
