// What becomes of the rows that a load refuses.
#pragma once

#include <memory>

#include "absl/status/status.h"
#include "agent/data/connector.h"
#include "agent/data/load/job.h"
#include "agent/data/load/spool.h"

namespace weir::agent {

// A file gets the source's columns, and then the reason, file and line. A table, which many loads
// may share, gets the row as one JSON object.
class Rejects {
 public:
  explicit Rejects(LoadJob& job) : job_(job), to_(job.load.rejects().to()) {}

  // Before the first batch. Of `source`, the columns that lookups added are left out.
  absl::Status Open(const arrow::Schema& source);
  // Counts and keeps the batch's refused rows. With no `rejects`, or past its `max`, it fails.
  absl::Status Take(const Batch& batch);
  // Makes what was kept visible, once. A table in the database of `target` is written in the
  // transaction that `target` has open. `target` may be null.
  absl::Status Deliver(Connector* target);

 private:
  using Cells = std::vector<std::optional<std::string>>;

  Cells FileRow(const Batch& batch, const RefusedRow& row) const;
  Cells TableRow(const Batch& batch, const RefusedRow& row) const;
  absl::Status Keep(const std::vector<Cells>& rows);
  absl::Status WriteTable(Connector& database, RowSource& rows) const;

  LoadJob& job_;
  const v1::Target& to_;
  std::vector<std::string> source_names_;
  std::shared_ptr<arrow::Schema> schema_;
  // One of them, from Open until Deliver.
  std::unique_ptr<FileSink> file_;
  std::unique_ptr<RowSpool> spool_;
};

// "sales.csv:12: REASON", or "row 12: REASON".
std::string Located(const Batch& batch, const RefusedRow& row);

}  // namespace weir::agent
