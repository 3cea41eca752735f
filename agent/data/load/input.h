// A load's `from`: files, or a query on a connection.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "agent/data/connections/connections.h"
#include "agent/data/files/glob.h"
#include "agent/data/load/job.h"

namespace weir::agent {

class Input {
 public:
  // Lists the files, or connects. `target` is the target's connection if the source shares it.
  static absl::StatusOr<std::unique_ptr<Input>> Open(LoadJob& job, Connector* target);

  // Null for files.
  Connector* database() const { return database_; }
  bool shares_target() const { return database_ != nullptr && connection_ == nullptr; }

  // The files that Read will read. Some may be taken out.
  std::vector<InputFile>& files() { return files_; }

  // These three are for a database.
  Statement query() const;
  // The query's columns, found without reading a row.
  absl::StatusOr<std::shared_ptr<arrow::Schema>> Columns();
  // Leaves out the rows for which `condition` is not true.
  void Filter(Statement condition) { filter_ = std::move(condition); }

  // Starts to read ahead, through the load's lookups. Text from files is read as the types in
  // `wanted`, which may be null. On the target's own connection, all rows are first spooled. The
  // result must not outlive this.
  absl::StatusOr<std::unique_ptr<RowSource>> Read(const std::shared_ptr<arrow::Schema>& wanted);
  // From any thread: ends a read that blocks.
  void Interrupt();

 private:
  explicit Input(LoadJob& job) : job_(job), from_(job.load.from()) {}

  absl::Status FindFiles();
  absl::Status LeaveOutUnstableFiles();
  absl::Status BindQuery();
  absl::StatusOr<std::unique_ptr<RowSource>> ReadFiles(
      const std::shared_ptr<arrow::Schema>& wanted);
  absl::StatusOr<std::unique_ptr<RowSource>> ReadDatabase();
  absl::StatusOr<std::unique_ptr<RowSource>> Spooled(RowSource& rows);

  LoadJob& job_;
  const v1::Source& from_;
  std::vector<InputFile> files_;

  std::unique_ptr<OpenConnection> connection_;
  Connector* database_ = nullptr;
  std::optional<TableName> table_;
  Statement query_;
  Statement filter_;
};

// Adds it to what `result` reads.
void NameSource(const v1::Source& from, v1::Result& result);

// `query` as something to select from, under the name `weir_source`.
Statement AsSubquery(const Statement& query);

}  // namespace weir::agent
