// Tells a CSV file's table from a title above it.
#pragma once

#include <cstddef>
#include <span>

#include "agent/data/files/csv_sample.h"
#include "arrow/type_fwd.h"

namespace weir::agent {

// The index of the header. It is 0 unless there are good signs that the rows above another one are
// a title, because passing over a real header would silently lose a row. `rows` is not empty, and
// `wanted` may be null.
size_t FindHeader(std::span<const SampleRow> rows, const arrow::Schema* wanted);

// Whether the header at `index` and all below it may as well be values of one column, whose name is
// the first row, and which lack their quotes: `name` and then `Smith,John`.
bool MayBeOneColumn(std::span<const SampleRow> rows, size_t index);

}  // namespace weir::agent
