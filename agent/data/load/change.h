// The SQL that brings staged rows into a table. Each mode has a file of its own.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "agent/data/load/job.h"
#include "agent/data/load/layout.h"
#include "agent/data/load/mark.h"
#include "agent/data/sql/query.h"

namespace weir::agent {

// One load's change to its table, inside its transaction.
struct Change {
  LoadJob& job;
  Connector& database;
  const Table& table;
  const Layout& layout;
  // The load's `where`, or empty.
  const Statement& slice;
  // Holds the mapping's columns.
  TableName stage;
  int64_t staged = 0;

  // With fewer rows, a further statement costs more than it can save.
  bool is_large() const { return staged >= 10'000; }

  // The table and the stage, for a FROM; the stage is called `weir_new`.
  std::string Target() const;
  std::string Stage() const;
  // One of their columns, as an expression.
  std::string Old(std::string_view column) const;
  std::string New(std::string_view column) const;
  // The table's column of that name, which it must have.
  std::shared_ptr<arrow::Field> Column(std::string_view name) const;

  // Conditions on an old and a new row.
  std::string SameKey() const;
  std::string AnyDiffers(std::span<const std::string> columns) const;
  // Conditions on an old row.
  Statement InSlice() const;
  Statement KeyIsGone() const;

  // Once the stage is filled, and before it is joined by its key.
  absl::Status PrepareJoins() const;
  // For a FROM: the stage, outer joined with `weir_past`, which has these aggregates over the old
  // rows of each staged key. A load may ask for it once.
  absl::StatusOr<Statement> StageWithPast(const Statement& aggregates) const;

  // `INSERT INTO table (columns) `, for a SELECT to follow.
  std::string InsertInto(std::span<const std::string> columns) const;
  // Sets these columns from the new row with the same key, where `condition` holds. With no columns
  // it does nothing.
  absl::StatusOr<int64_t> Overwrite(std::span<const std::string> columns,
                                    const Statement& condition) const;
  // The same, for quoted columns and any values.
  using Settings = decltype(JoinedUpdate::settings);
  absl::StatusOr<int64_t> UpdateFromStage(Settings settings, const Statement& condition) const;
  // For the column's values from `after` + 1, if the load has a surrogate that the table does not
  // make itself: adds its name to `columns`, and its expression to `values`.
  void AddSurrogate(int64_t after, std::vector<std::string>& columns, Statement& values) const;
  absl::StatusOr<int64_t> HighestSurrogate() const;
  // The key of a row that starts with it, for messages: `id = 5, land = 'TR'`.
  std::string KeyText(const Row& row) const;
};

// The load's `where` with its values, or empty.
absl::StatusOr<Statement> BindSlice(const LoadJob& job, const Dialect& dialect);

// Refuses staged rows outside the slice, and two with one key.
absl::Status CheckStage(const Change& change);

// Deletes the slice or all rows, and says whether there were any.
absl::StatusOr<bool> Clear(const Change& change);

// Inserts all staged rows, and gives their number.
absl::StatusOr<int64_t> InsertStaged(const Change& change);
// For an incremental append, which reads some rows again: leaves out those that the table has.
absl::StatusOr<int64_t> InsertUnseen(const Change& change, const Mark& mark);

// These set the job's counts. `state` is needed for a surrogate.
absl::Status Merge(const Change& change, State* state);
absl::Status KeepHistory(const Change& change);

}  // namespace weir::agent
