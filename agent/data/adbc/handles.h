// Owners of ADBC's handles, for any driver.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "arrow-adbc/adbc.h"
#include "arrow/type_fwd.h"

namespace weir::agent::adbc {

using Options = std::vector<std::pair<std::string, std::string>>;

// An ADBC handle, which `release` releases if it was ever made. It must not move.
template <typename Handle, AdbcStatusCode (*release)(Handle*, AdbcError*)>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    AdbcError error{};
    if (handle.private_data != nullptr) release(&handle, &error);
    if (error.release != nullptr) error.release(&error);
  }

  Handle handle{};
};

using Database = Owned<AdbcDatabase, AdbcDatabaseRelease>;

struct Connection : Owned<AdbcConnection, AdbcConnectionRelease> {
  absl::Mutex mutex;
  // The statement that was made or run last, while it lives.
  AdbcStatement* current ABSL_GUARDED_BY(mutex) = nullptr;
};

// The options name the driver, which is found where the system finds libraries, or by a manifest
// where the ADBC_LOAD_FLAGs in `search` say. If it cannot be loaded, the error begins with
// `advice`.
absl::StatusOr<std::unique_ptr<Database>> Open(const Options& options, std::string_view advice,
                                               uint32_t search = 0);
// The database must outlive the connection.
absl::StatusOr<std::unique_ptr<Connection>> Connect(Database& database);
// The name of its kind of database.
absl::StatusOr<std::string> ProductOf(Connection& connection);
absl::Status SetAutocommit(Connection& connection, bool on);
absl::Status EndTransaction(Connection& connection, bool commit);
// From any thread: interrupts what is running now.
void Interrupt(Connection& connection);

// One statement. It must not outlive its connection.
class Command {
 public:
  static absl::StatusOr<std::unique_ptr<Command>> Prepare(Connection& connection,
                                                          const std::string& sql);
  // Adds rows to a table that exists. Their columns are taken by position.
  static absl::Status Append(Connection& connection, const std::string& table,
                             const arrow::RecordBatch& rows);

  explicit Command(Connection& connection) : connection_(connection) {}
  ~Command();

  // Has the database read the statement now. Some drivers bind nothing without it.
  absl::Status Compile();
  // A row for each run, with a column for each parameter.
  absl::Status Bind(const arrow::RecordBatch& parameters);
  // The reader must not outlive this.
  absl::StatusOr<std::shared_ptr<arrow::RecordBatchReader>> Run();
  // Gives the number of rows that changed, or -1.
  absl::StatusOr<int64_t> Execute();

 private:
  void BecomeCurrent();

  Connection& connection_;
  Owned<AdbcStatement, AdbcStatementRelease> statement_;
};

// A running statement, with the driver's own Arrow types.
struct Cursor {
  std::shared_ptr<Command> command;
  std::shared_ptr<arrow::RecordBatchReader> reader;
};

}  // namespace weir::agent::adbc
