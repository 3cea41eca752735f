// A CSV file's first rows, and what their cells look like.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"

namespace weir::agent {

// One of a file's first rows that is not empty.
struct SampleRow {
  int64_t line = 0;
  // Without surrounding spaces.
  std::vector<std::string> cells;
  bool after_empty_row = false;
  // Whether a space follows one of its delimiters, and whether a bare value does.
  bool had_padding = false;
  bool lacked_padding = false;

  size_t filled() const;
  // Without the empty cells at its end.
  size_t used_width() const;
};

// Like a number, a date or a time, and unlike a name.
bool IsFigure(std::string_view cell);

// What the values of a typed column have in common, and `2024-01` or `18-25` has not with amounts.
// Nothing for text.
std::optional<std::string> KindOfValue(std::string_view cell);

// Whether more than half of a column's values pass `test`.
bool IsMostly(std::span<const SampleRow> rows, size_t column,
              absl::FunctionRef<bool(std::string_view)> test);
// Whether more than half of them have a KindOfValue.
bool IsTypedColumn(std::span<const SampleRow> rows, size_t column);

}  // namespace weir::agent
