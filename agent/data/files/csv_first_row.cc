#include "agent/data/files/csv_first_row.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "agent/data/files/csv_extra_rows.h"

namespace weir::agent {
namespace {

// They stand for a missing value, also among numbers.
constexpr std::array<std::string_view, 7> kPlaceholders = {"n/a",  "na",      "nan", "null",
                                                           "none", "unknown", "\\n"};
// A list of fields or words may well hold the name of its own column.
constexpr std::array<std::string_view, 14> kUsualNames = {
    "category", "code", "column", "description", "field", "id",    "key",
    "label",    "name", "status", "title",       "type",  "value", "word"};

bool IsListed(std::span<const std::string_view> words, std::string_view cell) {
  return std::ranges::find(words, absl::AsciiStrToLower(cell)) != words.end();
}

bool IsYear(std::string_view cell) {
  return cell.size() == 4 && std::ranges::all_of(cell, absl::ascii_isdigit) &&
         (cell.starts_with("19") || cell.starts_with("20"));
}

bool IsEmailOrUrl(std::string_view cell) {
  if (absl::StrContains(cell, ' ')) return false;
  const size_t at_sign = cell.find('@', 1);
  return (at_sign != std::string_view::npos && absl::StrContains(cell.substr(at_sign), '.')) ||
         absl::StrContains(cell, "://") || cell.starts_with("www.");
}

bool IsAddress(std::string_view cell) { return IsEmailOrUrl(cell) || cell.starts_with('/'); }

// As in a UUID or a hash, whose digits and letters follow no pattern.
bool HasHexId(std::string_view cell) {
  constexpr size_t kShortestId = 8;
  size_t run = 0;
  return std::ranges::any_of(cell, [&run](char byte) {
    run = absl::ascii_isxdigit(byte) ? run + 1 : 0;
    return run == kShortestId;
  });
}

// What texts with digits have in common: `AB-123` with `XY-7`, `user1` with `user2`, and
// `12 Elm Road` with `7 High Street`, but not `col1` with `val1`. Nothing for other texts.
std::optional<std::string> ShapeOfCode(std::string_view cell) {
  if (std::ranges::none_of(cell, absl::ascii_isdigit)) return std::nullopt;
  if (HasHexId(cell)) return "an id";
  std::string shape;
  for (const char byte : cell) {
    const char sign = absl::ascii_isdigit(byte) ? '9' : absl::ascii_isupper(byte) ? 'A' : byte;
    if (!shape.ends_with(sign)) shape += sign;
  }
  const bool counts = shape.starts_with("9 ") && !IsYear(cell.substr(0, cell.find(' ')));
  return counts ? "a number and words" : shape;
}

// The rows after the first, but for its copies where files may have been joined. In a lone column
// only the rows between them set those apart from values.
std::vector<SampleRow> WithoutJoinedHeaders(std::span<const SampleRow> rows) {
  const std::vector<std::string>& first = rows[0].cells;
  std::vector<SampleRow> data;
  bool after_copy = true;
  for (const SampleRow& row : rows.subspan(1)) {
    const std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
    const bool is_copy = RepeatsHeader(cells, first);
    if (!is_copy || (first.size() == 1 && after_copy)) data.push_back(row);
    after_copy = is_copy;
  }
  return data;
}

// Each question is about the first row's cell in one column.
class FirstRowCheck {
 public:
  explicit FirstRowCheck(std::span<const SampleRow> rows)
      : cells_(rows[0].cells), below_(WithoutJoinedHeaders(rows)) {}

  std::optional<std::string_view> FindValue() const {
    if (const auto cell = Find(&FirstRowCheck::IsTypedValue)) return cell;
    if (const auto cell = Find(&FirstRowCheck::IsAddressValue)) return cell;
    // The other signs are weaker than this one of a header.
    if (Find(&FirstRowCheck::NamesTypedColumn)) return std::nullopt;
    if (const auto cell = Find(&FirstRowCheck::IsUnlikelyName)) return cell;
    if (const auto cell = Find(&FirstRowCheck::IsCodeValue)) return cell;
    return Find(&FirstRowCheck::Recurs);
  }

 private:
  std::optional<std::string_view> Find(bool (FirstRowCheck::*question)(size_t) const) const {
    for (size_t column = 0; column < cells_.size(); ++column) {
      if (!cells_[column].empty() && (this->*question)(column)) return cells_[column];
    }
    return std::nullopt;
  }

  bool IsTypedValue(size_t column) const {
    const std::optional<std::string> kind = KindOfValue(cells_[column]);
    // A year often names a column of amounts.
    if (IsYear(cells_[column])) return IsMostly(below_, column, IsYear);
    const auto is_alike = [&](std::string_view cell) { return KindOfValue(cell) == kind; };
    return kind && (below_.empty() || IsMostly(below_, column, is_alike));
  }

  bool IsAddressValue(size_t column) const {
    return IsAddress(cells_[column]) && IsMostly(below_, column, IsAddress);
  }

  bool IsUnlikelyName(size_t column) const { return IsEmailOrUrl(cells_[column]); }

  bool NamesTypedColumn(size_t column) const {
    const std::string& cell = cells_[column];
    const bool is_placeholder =
        IsListed(kPlaceholders, cell) || std::ranges::all_of(cell, absl::ascii_ispunct);
    return !is_placeholder && !KindOfValue(cell) && IsTypedColumn(below_, column);
  }

  bool IsCodeValue(size_t column) const {
    const std::optional<std::string> shape = ShapeOfCode(cells_[column]);
    const auto is_alike = [&](std::string_view cell) { return ShapeOfCode(cell) == shape; };
    return shape && !KindOfValue(cells_[column]) && IsMostly(below_, column, is_alike);
  }

  bool Recurs(size_t column) const {
    const std::string& cell = cells_[column];
    if (KindOfValue(cell) || IsListed(kUsualNames, cell)) return false;
    return std::ranges::any_of(below_, [&](const SampleRow& row) {
      return column < row.cells.size() && row.cells[column] == cell;
    });
  }

  const std::vector<std::string>& cells_;
  const std::vector<SampleRow> below_;
};

}  // namespace

std::optional<std::string_view> ValueAmongNames(std::span<const SampleRow> rows) {
  if (std::ranges::all_of(rows, [](const SampleRow& row) { return IsFigure(row.cells[0]); })) {
    return rows[0].cells[0];
  }
  return FirstRowCheck(rows).FindValue();
}

}  // namespace weir::agent
