// The one interface to a database. Steps and load modes are written over it, once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "agent/data/dialect.h"
#include "agent/data/rows.h"
#include "agent/data/statement.h"
#include "weir/v1/load.pb.h"

namespace weir::agent {

// What it takes to connect. Each connector has a function
// `absl::StatusOr<std::unique_ptr<Connector>> ConnectX(const Address&)` in the URL table.
struct Address {
  std::string url;
  std::optional<std::string> password;
  // Paths are relative to this.
  std::filesystem::path work_dir;
  // The session's time zone: an IANA name, never empty.
  std::string timezone = "UTC";
  // Asked while connecting waits. True gives up.
  std::function<bool()> cancelled = [] { return false; };
};

struct Table {
  // Complete, so that every spelling of one table gives the same name.
  TableName name;
  // With the types that Write takes, NOT NULL and all ColumnTraits.
  std::shared_ptr<arrow::Schema> columns;
};

struct ReadOptions {
  // Absent: batches of about 1 MiB.
  std::optional<int64_t> batch_rows;
  // The most connections that may share the read, under one snapshot. Absent: the connector
  // chooses.
  std::optional<int> parallel = 1;
  // The column by which a parallel read is divided; if empty, `table` is divided by its blocks.
  std::string split_by;
  // Set if the query is `SELECT * FROM table`, perhaps with a WHERE that `filter` repeats.
  std::optional<TableName> table;
  Statement filter;
  // The caller refuses rows that take more than this in all. A database that hands over thousands
  // of rows at once, however large they are, must refuse them itself.
  std::optional<size_t> most_bytes;
};

// What a load is about to do to a table, so that the connector can choose the fastest way.
struct WritePlan {
  v1::IndexHandling indexes = v1::INDEX_HANDLING_AUTO;
  // This transaction has emptied the table.
  bool emptied = false;
  std::optional<int64_t> incoming_rows;
};

// What not every database can do. docs/databases.md says which lacks what.
enum class Ability : uint8_t {
  // Several statements that write commit together or not at all.
  kTransactions,
  // CREATE, ALTER and DROP are part of a transaction, and do not commit it.
  kTransactionalDdl,
  kTemporaryTables,
};

// One session with a database, used by one thread at a time. A RowSource or RowSink from it must be
// destroyed before the next call. Errors carry the database's own message. One with the code
// kUnknown means that the session broke before the answer to something that may have committed.
class Connector {
 public:
  using Listener = std::function<void(std::string_view line)>;

  virtual ~Connector() = default;

  virtual const Dialect& dialect() const = 0;
  // Equal for all sessions with one database, however their URLs are spelled.
  virtual std::string identity() const = 0;

  virtual bool Can(Ability /*ability*/) const { return true; }
  // Unless it can: an error that says what `user`, such as "a load", lacks here.
  absl::Status Require(Ability ability, std::string_view user) const;
  // Refuses a load that could not change `table`, which may be missing, wholly or not at all, for
  // a reason other than an Ability. Asked before anything is touched.
  virtual absl::Status CheckLoad(const v1::Load& /*load*/, const TableName& /*table*/) {
    return absl::OkStatus();
  }

  // Runs one statement of any kind and ignores its rows. Gives the number that it changed.
  virtual absl::StatusOr<int64_t> Execute(const Statement& statement) = 0;
  // Runs one statement of any kind. If it gives no rows, the source has no columns. To be sure that
  // it took effect, read to the end.
  virtual absl::StatusOr<std::unique_ptr<RowSource>> Query(const Statement& statement,
                                                           const ReadOptions& options) = 0;
  // Nothing if there is no such table or view. That does not spoil a transaction.
  virtual absl::StatusOr<std::optional<Table>> Describe(const TableName& table) = 0;
  // Adds rows to a table, inside a transaction. `columns` are fields from Describe, in any order;
  // the others get their defaults. Any method but NORMAL means bulk.
  virtual absl::StatusOr<std::unique_ptr<RowSink>> Write(
      const TableName& table, const std::shared_ptr<arrow::Schema>& columns,
      v1::WriteMethod method) = 0;

  // Begins a transaction that may write, in which each statement sees all that others have
  // committed. In a file database it waits for its turn.
  virtual absl::Status Begin() = 0;
  virtual absl::Status Commit() = 0;
  // Does nothing outside a transaction.
  virtual void Rollback() = 0;

  // From any thread: ends the running call, on the server too, and makes later ones fail.
  virtual void Cancel() = 0;
  // Before an idle session is used again: makes it like a new one (no transaction, temporary table
  // or setting), or gives false if it is broken, was cancelled, or is not worth keeping.
  virtual bool Reset() = 0;

  // Receives lines for the step's log: the server's notices, and what `auto` chose and why.
  void set_listener(Listener listener) { listener_ = std::move(listener); }

  // The rest is for what only some databases need or can do. All are called inside a transaction.

  // Waits until no other transaction holds `key` (if `shared`: holds it unshared), and holds it
  // until this one ends.
  virtual absl::Status Lock(std::string_view /*key*/, bool /*shared*/) { return absl::OkStatus(); }
  // Runs `work`. If that ends with kInvalidArgument, as a refused statement does, undoes it, frees
  // its locks and gives false. A database that cannot do so runs nothing, and gives false.
  virtual absl::StatusOr<bool> Attempt(absl::FunctionRef<absl::Status()> /*work*/) { return false; }
  // Gives the rest of the transaction the memory to join and group many rows.
  virtual absl::Status ExpectLargeJoins() { return absl::OkStatus(); }
  // False only if it is certain that `query` reads nothing of `table`.
  virtual absl::StatusOr<bool> MayRead(const Statement& /*query*/, const Table& /*table*/) {
    return true;
  }
  // Runs the `statement` that creates a lasting table, and leaves the transaction open, also where
  // DDL commits. A rollback removes the table.
  virtual absl::Status Create(const TableName& /*table*/, const std::string& statement) {
    return Execute(statement).status();
  }
  // Refuses if deleting the rows for which `condition` is true would change another table.
  virtual absl::Status RefuseCascade(const Table& /*table*/, const Statement& /*condition*/) {
    return absl::OkStatus();
  }
  // Removes all rows faster than DELETE, if that is possible here, and gives their number, which
  // may be an estimate but is 0 only if there were none. Otherwise it does and gives nothing.
  virtual absl::StatusOr<std::optional<int64_t>> Truncate(const Table& /*table*/) {
    return std::nullopt;
  }
  // Drops the table's indexes if the plan calls for it, and gives the statements that restore them
  // exactly. The caller runs those after its last write.
  virtual absl::StatusOr<std::vector<std::string>> DropIndexes(const Table& /*table*/,
                                                               const WritePlan& /*plan*/) {
    return std::vector<std::string>();
  }

 protected:
  void Say(std::string_view line) const {
    if (listener_) listener_(line);
  }

 private:
  Listener listener_;
};

}  // namespace weir::agent
