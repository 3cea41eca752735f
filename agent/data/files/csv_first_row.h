// Notices that a CSV file's first row is data, which would be lost if it were taken for the header.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "agent/data/files/csv_sample.h"

namespace weir::agent {

// A cell of the first of `rows` that is like the values below it, and unlike a column's name.
std::optional<std::string_view> ValueAmongNames(std::span<const SampleRow> rows);

}  // namespace weir::agent
