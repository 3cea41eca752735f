// One session with a server, in which every wait can be cancelled.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "agent/data/postgres/dial.h"
#include "agent/data/postgres/result.h"
#include "agent/data/postgres/type_facts.h"

namespace weir::agent::postgres {

// The values of $1, $2... as text. A null pointer is NULL.
struct Parameters {
  std::vector<const char*> values;
  // Empty, or one for each value. The server infers a type that is 0.
  std::vector<Oid> types;
};

// One of several statements that are sent together. It is no COPY.
struct Request {
  std::string sql;
  Parameters parameters;
  // It does not run, and its result has the columns that it would return.
  bool only_parse = false;
};

// Used by one thread at a time, except for Cancel. A statement that the server refuses gives
// kInvalidArgument, and a broken connection kUnavailable.
class Client {
 public:
  static absl::StatusOr<std::unique_ptr<Client>> Connect(const Address& address);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { Abandon(); }

  // Another session like this one. Cancelling this one stops it from connecting.
  absl::StatusOr<std::unique_ptr<Client>> Clone() const { return Connect(address_); }

  // Runs statements to their end, and gives the last result. With values, only one statement.
  absl::StatusOr<Result> Run(const std::string& sql, const std::vector<std::string>& values = {});
  // What the statement would return: columns, but no rows.
  absl::StatusOr<Result> Parse(const std::string& sql, const Parameters& parameters = {});
  // Gives false if the server refuses `work`, and keeps that from spoiling a transaction.
  absl::StatusOr<bool> Attempt(absl::FunctionRef<absl::Status()> work);

  // Gives each request's result, in one round trip. The first that is refused ends them all.
  absl::StatusOr<std::vector<Result>> RunTogether(const std::vector<Request>& requests);
  // The same as an Attempt: no results if one is refused.
  absl::StatusOr<std::vector<Result>> AttemptTogether(std::vector<Request> requests);

  // Starts statements, whose results Receive gives.
  absl::Status Send(const std::string& sql, const Parameters& parameters = {});
  // Right after Send: rows will arrive a few at a time.
  void ReceiveInChunks();
  // The next result, or an empty one when the server is ready for another statement.
  absl::StatusOr<Result> Receive();
  // Receives until the server is ready, and gives the last result.
  absl::StatusOr<Result> Finish();

  // The rest of a COPY, once Receive has given its start.
  // The next row of a COPY TO, which lasts until the next call. Empty after the last; then Finish.
  absl::StatusOr<std::string_view> ReceiveCopyRow();
  absl::Status SendCopyData(std::string_view bytes);
  absl::StatusOr<Result> FinishCopyIn();

  // Stops the running statement, if there is one, or else closes the connection.
  void Abandon();
  void Rollback();
  // Makes the session like a new one. False if it is broken, cancelled or slow to answer.
  bool Reset();

  void Cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }
  bool in_transaction() const;
  int server_version() const { return PQserverVersion(connection_.get()); }
  BuiltinTypeFacts& builtin_types() { return builtin_types_; }

  // Adds a line to the step's log, as the server's notices do.
  void Say(std::string_view line) const { listener_(line); }
  void set_listener(Connector::Listener listener) { listener_ = std::move(listener); }

 private:
  Client(Address address, Handle connection);

  absl::Status Configure();
  absl::Status CheckSendable(const std::string& sql) const;
  absl::Status Flush();
  absl::Status AwaitServer(bool writing);
  void InterruptServer();
  absl::Status ErrorOf(const Result& result);
  absl::Status Broken();

  Address address_;
  Connector::Listener listener_ = [](std::string_view) {};
  // Null once it is broken.
  Handle connection_;
  // Those of weir's settings that the server has taken.
  std::vector<Request> settings_;
  // Nothing was sent since the last reset.
  bool fresh_ = false;
  BuiltinTypeFacts builtin_types_;
  std::unique_ptr<char, decltype(&PQfreemem)> copy_row_{nullptr, PQfreemem};
  int64_t copied_bytes_ = 0;
  std::atomic<bool> cancelled_ = false;
  bool abandoning_ = false;
  absl::Time next_interrupt_ = absl::InfinitePast();
  // When to stop waiting for the server, and close the connection.
  absl::Time deadline_ = absl::InfiniteFuture();
};

// For work that commits: a broken connection leaves its outcome unknown.
absl::Status UnknownIfBroken(const absl::Status& status);

}  // namespace weir::agent::postgres
