// Converts rows to a target's column types. A value arrives exactly, or its row is refused.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "agent/data/rows.h"
#include "arrow/type_fwd.h"

namespace weir::agent {

// A value that its column cannot hold.
struct Misfit {
  // In the batch that was given.
  int64_t row = 0;
  std::string column;
  // Shows the value: "'4.5' is not a whole number".
  std::string reason;
};

struct Converted {
  // The rows in which every value fits, in their order.
  std::shared_ptr<arrow::RecordBatch> rows;
  // One for each other row, in their order.
  std::vector<Misfit> misfits;
};

// Converts column i of `batch` to field i of `target`, with that field's length, precision and
// NOT NULL. `batch` may have any Arrow types. A column that already fits is not copied. `zone` is
// the project's: it relates timestamps with a zone to those without.
absl::StatusOr<Converted> ConvertBatch(const arrow::RecordBatch& batch,
                                       const std::shared_ptr<arrow::Schema>& target,
                                       absl::TimeZone zone);

// Makes a batch of `rows` rows from `columns`, and leaves out those with a misfit. `misfits` may be
// in any order, and of several in one row the first is kept.
absl::StatusOr<Converted> WithoutMisfits(const std::shared_ptr<arrow::Schema>& schema, int64_t rows,
                                         arrow::ArrayVector columns, std::vector<Misfit> misfits);

// Puts the converted rows in `batch`, which has the lines of all rows, and refuses the misfits.
void FillBatch(Converted converted,
               absl::FunctionRef<std::vector<std::optional<std::string>>(int64_t row)> cells_of,
               Batch& batch);

// The given rows of `batch`, in the order given.
absl::StatusOr<std::shared_ptr<arrow::RecordBatch>> TakeRows(const arrow::RecordBatch& batch,
                                                             const std::vector<int64_t>& rows);

}  // namespace weir::agent
