#include "agent/data/adbc/handles.h"

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "agent/data/arrow_status.h"
#include "arrow-adbc/adbc_driver_manager.h"
#include "arrow/array.h"
#include "arrow/c/bridge.h"
#include "arrow/record_batch.h"
#include "arrow/scalar.h"

namespace weir::agent::adbc {
namespace {

// Calls a function whose last parameter is its error.
template <typename Function, typename... Arguments>
absl::Status Call(Function function, Arguments... arguments) {
  AdbcError error{};
  const AdbcStatusCode code = function(arguments..., &error);
  const std::string message(absl::StripAsciiWhitespace(
      error.message != nullptr ? error.message : AdbcStatusCodeMessage(code)));
  if (error.release != nullptr) error.release(&error);
  if (code == ADBC_STATUS_OK) return absl::OkStatus();
  return code == ADBC_STATUS_CANCELLED ? absl::CancelledError(message) : Invalid(message);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Open(const Options& options, std::string_view advice,
                                               uint32_t search) {
  auto database = std::make_unique<Database>();
  AdbcDatabase* handle = &database->handle;
  WEIR_RETURN_IF_ERROR(Call(AdbcDatabaseNew, handle));
  WEIR_RETURN_IF_ERROR(Call(AdbcDriverManagerDatabaseSetLoadFlags, handle, search));
  for (const auto& [key, value] : options) {
    WEIR_RETURN_IF_ERROR(Call(AdbcDatabaseSetOption, handle, key.c_str(), value.c_str()));
  }
  absl::Status status = Call(AdbcDatabaseInit, handle);
  if (status.ok()) return database;
  // A driver that was loaded speaks under its own name.
  std::string_view cause = status.message();
  if (!absl::ConsumePrefix(&cause, "[Driver Manager] ")) return status;
  if (search == 0) cause = cause.substr(0, cause.find("\nAlso searched"));
  return Invalid(advice, "\n", cause);
}

absl::StatusOr<std::unique_ptr<Connection>> Connect(Database& database) {
  auto connection = std::make_unique<Connection>();
  WEIR_RETURN_IF_ERROR(Call(AdbcConnectionNew, &connection->handle));
  WEIR_RETURN_IF_ERROR(Call(AdbcConnectionInit, &connection->handle, &database.handle));
  return connection;
}

absl::StatusOr<std::string> ProductOf(Connection& connection) {
  const uint32_t code = ADBC_INFO_VENDOR_NAME;
  ArrowArrayStream stream{};
  WEIR_RETURN_IF_ERROR(Call(AdbcConnectionGetInfo, &connection.handle, &code, 1, &stream));
  WEIR_ASSIGN_OR_RETURN_ARROW(const auto reader, arrow::ImportRecordBatchReader(&stream));
  WEIR_ASSIGN_OR_RETURN_ARROW(const auto info, reader->Next());
  if (info == nullptr || info->num_rows() == 0) return NotFound("the driver gives no name");
  WEIR_ASSIGN_OR_RETURN_ARROW(const auto value, info->column(1)->GetScalar(0));
  return static_cast<const arrow::UnionScalar&>(*value).child_value()->ToString();
}

absl::Status SetAutocommit(Connection& connection, bool on) {
  return Call(AdbcConnectionSetOption, &connection.handle, ADBC_CONNECTION_OPTION_AUTOCOMMIT,
              on ? ADBC_OPTION_VALUE_ENABLED : ADBC_OPTION_VALUE_DISABLED);
}

absl::Status EndTransaction(Connection& connection, bool commit) {
  return Call(commit ? AdbcConnectionCommit : AdbcConnectionRollback, &connection.handle);
}

// Drivers have the one call or the other.
void Interrupt(Connection& connection) {
  if (Call(AdbcConnectionCancel, &connection.handle).ok()) return;
  absl::MutexLock lock(connection.mutex);
  if (connection.current != nullptr) Call(AdbcStatementCancel, connection.current).IgnoreError();
}

Command::~Command() {
  absl::MutexLock lock(connection_.mutex);
  if (connection_.current == &statement_.handle) connection_.current = nullptr;
}

absl::StatusOr<std::unique_ptr<Command>> Command::Prepare(Connection& connection,
                                                          const std::string& sql) {
  auto command = std::make_unique<Command>(connection);
  AdbcStatement* handle = &command->statement_.handle;
  WEIR_RETURN_IF_ERROR(Call(AdbcStatementNew, &connection.handle, handle));
  WEIR_RETURN_IF_ERROR(Call(AdbcStatementSetSqlQuery, handle, sql.c_str()));
  command->BecomeCurrent();
  return command;
}

void Command::BecomeCurrent() {
  absl::MutexLock lock(connection_.mutex);
  connection_.current = &statement_.handle;
}

absl::Status Command::Append(Connection& connection, const std::string& table,
                             const arrow::RecordBatch& rows) {
  Command command(connection);
  AdbcStatement* handle = &command.statement_.handle;
  WEIR_RETURN_IF_ERROR(Call(AdbcStatementNew, &connection.handle, handle));
  WEIR_RETURN_IF_ERROR(
      Call(AdbcStatementSetOption, handle, ADBC_INGEST_OPTION_TARGET_TABLE, table.c_str()));
  WEIR_RETURN_IF_ERROR(Call(AdbcStatementSetOption, handle, ADBC_INGEST_OPTION_MODE,
                            ADBC_INGEST_OPTION_MODE_APPEND));
  WEIR_RETURN_IF_ERROR(command.Bind(rows));
  return Call(AdbcStatementExecuteQuery, handle, nullptr, nullptr);
}

absl::Status Command::Compile() { return Call(AdbcStatementPrepare, &statement_.handle); }

absl::Status Command::Bind(const arrow::RecordBatch& parameters) {
  WEIR_ASSIGN_OR_RETURN_ARROW(auto reader, arrow::RecordBatchReader::Make({parameters.Slice(0)}));
  ArrowArrayStream stream{};
  WEIR_RETURN_IF_ARROW_ERROR(arrow::ExportRecordBatchReader(std::move(reader), &stream));
  absl::Status status = Call(AdbcStatementBindStream, &statement_.handle, &stream);
  if (stream.release != nullptr) stream.release(&stream);
  return status;
}

absl::StatusOr<std::shared_ptr<arrow::RecordBatchReader>> Command::Run() {
  BecomeCurrent();
  ArrowArrayStream stream{};
  WEIR_RETURN_IF_ERROR(Call(AdbcStatementExecuteQuery, &statement_.handle, &stream, nullptr));
  return FromArrow(arrow::ImportRecordBatchReader(&stream));
}

absl::StatusOr<int64_t> Command::Execute() {
  int64_t changed = -1;
  WEIR_RETURN_IF_ERROR(Call(AdbcStatementExecuteQuery, &statement_.handle, nullptr, &changed));
  return changed;
}

}  // namespace weir::agent::adbc
