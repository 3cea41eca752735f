// One connection to an open DuckDB database: runs statements, and can be cancelled.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "agent/data/adbc/handles.h"
#include "agent/data/interrupter.h"
#include "agent/data/statement.h"

namespace weir::agent::duckdb {

using Cursor = adbc::Cursor;

class Client {
 public:
  static absl::StatusOr<std::unique_ptr<Client>> Connect(adbc::Database& database,
                                                         const std::string& timezone);
  explicit Client(std::unique_ptr<adbc::Connection> connection)
      : connection_(std::move(connection)) {}
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  // From now on, a short statement that comes again is not parsed and planned again. Only for a
  // database with no tables, since a kept plan holds on to those that it reads.
  void KeepPlans() { keeps_plans_ = true; }

  absl::StatusOr<Cursor> Start(const Statement& statement);
  // Runs a statement with a small result, and gives all its rows.
  absl::StatusOr<std::shared_ptr<arrow::RecordBatch>> ReadAll(const Statement& statement);
  absl::StatusOr<int64_t> Execute(const Statement& statement);
  // For a database that may read no file, and so has no sink. `rows` has exactly the table's
  // columns.
  absl::Status Append(const std::string& table, const arrow::RecordBatch& rows);
  // A cancellation either comes before it, or waits for it.
  absl::Status Commit();

  // From any thread: ends the running call, and makes later ones fail.
  void Cancel() { interrupter_.Cancel(); }
  bool cancelled() const { return interrupter_.cancelled(); }
  const Interrupter& interrupter() const { return interrupter_; }

 private:
  absl::StatusOr<std::shared_ptr<adbc::Command>> Prepare(const Statement& statement);
  absl::StatusOr<std::shared_ptr<adbc::Command>> Plan(const std::string& sql);

  const std::unique_ptr<adbc::Connection> connection_;
  bool keeps_plans_ = false;
  absl::flat_hash_map<std::string, std::shared_ptr<adbc::Command>> plans_;
  Interrupter interrupter_{[this] { adbc::Interrupt(*connection_); }, absl::Milliseconds(10)};
};

}  // namespace weir::agent::duckdb
