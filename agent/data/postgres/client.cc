#include "agent/data/postgres/client.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent::postgres {
namespace {

// How long a server has to stop a statement, or to answer a reset.
constexpr absl::Duration kPatience = absl::Seconds(5);
// A request to cancel is lost if it overtakes its statement, so it is repeated.
constexpr absl::Duration kInterruptInterval = absl::Milliseconds(250);
// A server sends a long COPY in pieces of 8 kB. Being woken for each costs both ends more than the
// piece does, so a reader that has caught up lets some gather.
constexpr absl::Duration kGathering = absl::Microseconds(300);
constexpr int64_t kLongCopyBytes = 1 << 20;
constexpr int kChunkRows = 256;
constexpr int kFirstVersionToCheckClients = 140000;

// The server's own keepalives end the transaction, and free the locks, of a host that vanished.
constexpr const char* kSettings = R"sql(
  SELECT set_config('TimeZone', $1, false), set_config('DateStyle', 'ISO', false),
         set_config('IntervalStyle', 'postgres', false), set_config('bytea_output', 'hex', false),
         set_config('extra_float_digits', '3', false),
         set_config('standard_conforming_strings', 'on', false),
         set_config('tcp_keepalives_idle', '30', false),
         set_config('tcp_keepalives_interval', '10', false),
         set_config('tcp_keepalives_count', '6', false))sql";
// Ends the statement of a killed agent. A server on Windows refuses it.
constexpr const char* kCheckClient = "SET client_connection_check_interval = '1s'";

std::string Tidy(std::string_view message) {
  return ValidUtf8(absl::StripAsciiWhitespace(message));
}

absl::Status Cancelled() { return absl::CancelledError("the statement was cancelled"); }

// Waits briefly for the socket, and gives whether it is ready.
bool Pause(int socket, bool reading, bool writing) {
  return PQsocketPoll(socket, static_cast<int>(reading), static_cast<int>(writing),
                      PQgetCurrentTimeUSec() + absl::ToInt64Microseconds(kCancelLatency)) > 0;
}

bool IsQuiet(int socket) { return PQsocketPoll(socket, 1, 0, /*end_time=*/0) == 0; }

bool SendBound(PGconn* connection, const std::string& sql, const Parameters& parameters) {
  return PQsendQueryParams(connection, sql.c_str(), static_cast<int>(parameters.values.size()),
                           parameters.types.empty() ? nullptr : parameters.types.data(),
                           parameters.values.data(), nullptr, nullptr, /*resultFormat=*/0) != 0;
}

bool Enqueue(PGconn* connection, const Request& request) {
  if (!request.only_parse) return SendBound(connection, request.sql, request.parameters);
  const std::vector<Oid>& types = request.parameters.types;
  return PQsendPrepare(connection, "", request.sql.c_str(), static_cast<int>(types.size()),
                       types.data()) != 0 &&
         PQsendDescribePrepared(connection, "") != 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> Client::Connect(const Address& address) {
  WEIR_ASSIGN_OR_RETURN(Handle connection, Dial(address));
  std::unique_ptr<Client> client(new Client(address, std::move(connection)));
  WEIR_RETURN_IF_ERROR(client->Configure());
  // The session outlives the step that opened it.
  client->address_.cancelled = [self = client.get()] { return self->cancelled(); };
  return client;
}

Client::Client(Address address, Handle connection)
    : address_(std::move(address)), connection_(std::move(connection)) {
  PQsetNoticeProcessor(
      connection_.get(),
      [](void* self, const char* notice) { static_cast<Client*>(self)->Say(Tidy(notice)); }, this);
}

absl::Status Client::Configure() {
  settings_ = {{kSettings, {.values = {address_.timezone.c_str()}}}};
  if (server_version() >= kFirstVersionToCheckClients) {
    settings_.push_back({kCheckClient});
    const absl::Status status = RunTogether(settings_).status();
    if (!absl::IsInvalidArgument(status)) return status;
    settings_.pop_back();
  }
  return RunTogether(settings_).status();
}

absl::StatusOr<Result> Client::Run(const std::string& sql, const std::vector<std::string>& values) {
  Parameters parameters;
  for (const std::string& value : values) parameters.values.push_back(value.c_str());
  WEIR_RETURN_IF_ERROR(Send(sql, parameters));
  return Finish();
}

absl::StatusOr<Result> Client::Parse(const std::string& sql, const Parameters& parameters) {
  WEIR_ASSIGN_OR_RETURN(std::vector<Result> results,
                        RunTogether({{.sql = sql, .parameters = parameters, .only_parse = true}}));
  return std::move(results.front());
}

absl::StatusOr<bool> Client::Attempt(absl::FunctionRef<absl::Status()> work) {
  const bool guarded = in_transaction();
  if (guarded) WEIR_RETURN_IF_ERROR(Run("SAVEPOINT weir").status());
  absl::Status status = work();
  if (!status.ok() && !absl::IsInvalidArgument(status)) return status;
  if (guarded) {
    WEIR_RETURN_IF_ERROR(
        Run(status.ok() ? "RELEASE weir" : "ROLLBACK TO weir; RELEASE weir").status());
  }
  return status.ok();
}

absl::StatusOr<std::vector<Result>> Client::RunTogether(const std::vector<Request>& requests) {
  for (const Request& request : requests) WEIR_RETURN_IF_ERROR(CheckSendable(request.sql));
  fresh_ = false;
  const auto enqueue = [&](const Request& request) { return Enqueue(connection_.get(), request); };
  if (PQenterPipelineMode(connection_.get()) == 0 || !std::ranges::all_of(requests, enqueue) ||
      PQpipelineSync(connection_.get()) == 0) {
    return Broken();
  }
  std::vector<Result> results;
  for (const Request& request : requests) {
    if (request.only_parse) WEIR_RETURN_IF_ERROR(Receive().status());
    WEIR_ASSIGN_OR_RETURN(results.emplace_back(), Receive());
  }
  WEIR_RETURN_IF_ERROR(Finish().status());
  return results;
}

absl::StatusOr<std::vector<Result>> Client::AttemptTogether(std::vector<Request> requests) {
  const bool guarded = PQtransactionStatus(connection_.get()) == PQTRANS_INTRANS;
  if (guarded) {
    requests.insert(requests.begin(), Request{"SAVEPOINT weir_together"});
    requests.push_back({"RELEASE weir_together"});
  }
  // Refused here, a request would leave no savepoint to go back to.
  for (const Request& request : requests) WEIR_RETURN_IF_ERROR(CheckSendable(request.sql));
  absl::StatusOr<std::vector<Result>> results = RunTogether(requests);
  if (absl::IsInvalidArgument(results.status())) {
    if (guarded) {
      WEIR_RETURN_IF_ERROR(Run("ROLLBACK TO weir_together; RELEASE weir_together").status());
    }
    return std::vector<Result>();
  }
  if (results.ok() && guarded) {
    results->erase(results->begin());
    results->pop_back();
  }
  return results;
}

absl::Status Client::CheckSendable(const std::string& sql) const {
  if (cancelled()) return Cancelled();
  if (connection_ == nullptr) return absl::UnavailableError("the connection is closed");
  // libpq would send only the part before it.
  if (sql.find('\0') != std::string::npos) return Invalid("the statement holds a NUL character");
  return absl::OkStatus();
}

absl::Status Client::Send(const std::string& sql, const Parameters& parameters) {
  WEIR_RETURN_IF_ERROR(CheckSendable(sql));
  fresh_ = false;
  const bool sent = parameters.values.empty() ? PQsendQuery(connection_.get(), sql.c_str()) != 0
                                              : SendBound(connection_.get(), sql, parameters);
  return sent ? absl::OkStatus() : Broken();
}

void Client::ReceiveInChunks() { PQsetChunkedRowsMode(connection_.get(), kChunkRows); }

absl::StatusOr<Result> Client::Receive() {
  WEIR_RETURN_IF_ERROR(Flush());
  while (true) {
    while (PQisBusy(connection_.get()) != 0) WEIR_RETURN_IF_ERROR(AwaitServer(/*writing=*/false));
    Result result(PQgetResult(connection_.get()));
    if (!result) {
      // Among requests that were sent together, this ends only one.
      if (PQpipelineStatus(connection_.get()) == PQ_PIPELINE_OFF) return result;
      if (PQstatus(connection_.get()) != CONNECTION_OK) return Broken();
    } else if (PQresultStatus(result.get()) == PGRES_PIPELINE_SYNC) {
      if (PQexitPipelineMode(connection_.get()) == 0) return Broken();
    } else if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
      return ErrorOf(result);
    } else {
      return result;
    }
  }
}

absl::StatusOr<Result> Client::Finish() {
  for (Result last;;) {
    WEIR_ASSIGN_OR_RETURN(Result next, Receive());
    if (!next) return last;
    if (PQresultStatus(next.get()) == PGRES_COPY_IN) {
      PQputCopyEnd(connection_.get(), "only a load step can send rows");
    } else if (PQresultStatus(next.get()) == PGRES_COPY_OUT) {
      for (std::string_view row = "first"; !row.empty();) {
        WEIR_ASSIGN_OR_RETURN(row, ReceiveCopyRow());
      }
    }
    last = std::move(next);
  }
}

absl::StatusOr<std::string_view> Client::ReceiveCopyRow() {
  while (true) {
    char* row = nullptr;
    const int size = PQgetCopyData(connection_.get(), &row, /*async=*/1);
    copy_row_.reset(row);
    copied_bytes_ = size < 0 ? 0 : copied_bytes_ + size;
    if (size > 0) return std::string_view(row, size);
    if (size == -1) return std::string_view();
    if (size < 0) return Broken();
    if (copied_bytes_ > kLongCopyBytes && IsQuiet(PQsocket(connection_.get()))) {
      absl::SleepFor(kGathering);
    }
    WEIR_RETURN_IF_ERROR(AwaitServer(/*writing=*/false));
  }
}

absl::Status Client::SendCopyData(std::string_view bytes) {
  if (cancelled()) return Cancelled();
  if (PQputCopyData(connection_.get(), bytes.data(), static_cast<int>(bytes.size())) != 1) {
    return Broken();
  }
  return Flush();
}

absl::StatusOr<Result> Client::FinishCopyIn() {
  if (PQputCopyEnd(connection_.get(), nullptr) != 1) return Broken();
  return Finish();
}

absl::Status Client::Flush() {
  while (true) {
    const int pending = PQflush(connection_.get());
    if (pending == 0) return absl::OkStatus();
    if (pending < 0) return Broken();
    WEIR_RETURN_IF_ERROR(AwaitServer(/*writing=*/true));
  }
}

// A cancelled call goes on waiting for the answer, since only that tells whether it committed.
absl::Status Client::AwaitServer(bool writing) {
  if (abandoning_ || address_.cancelled()) InterruptServer();
  if (absl::Now() > deadline_) {
    connection_.reset();
    return absl::UnavailableError("the server does not answer");
  }
  Pause(PQsocket(connection_.get()), /*reading=*/true, writing);
  return PQconsumeInput(connection_.get()) == 0 ? Broken() : absl::OkStatus();
}

void Client::InterruptServer() {
  deadline_ = std::min(deadline_, absl::Now() + kPatience);
  if (absl::Now() < next_interrupt_) return;
  const std::unique_ptr<PGcancelConn, decltype(&PQcancelFinish)> request(
      PQcancelCreate(connection_.get()), PQcancelFinish);
  if (PQcancelStart(request.get()) == 0) return;
  PostgresPollingStatusType need = PGRES_POLLING_WRITING;
  while ((need == PGRES_POLLING_READING || need == PGRES_POLLING_WRITING) &&
         absl::Now() < deadline_) {
    const bool reading = need == PGRES_POLLING_READING;
    if (Pause(PQcancelSocket(request.get()), reading, !reading)) need = PQcancelPoll(request.get());
  }
  next_interrupt_ = absl::Now() + kInterruptInterval;
}

absl::Status Client::ErrorOf(const Result& result) {
  // With the position, detail, hint and context, each on its own line.
  const std::string message = Tidy(absl::StripPrefix(PQresultErrorMessage(result.get()), "ERROR:"));
  // A server that is still there says next that it is ready.
  if (!Finish().ok() || PQstatus(connection_.get()) != CONNECTION_OK) {
    connection_.reset();
    return absl::UnavailableError(absl::StrCat("the connection was lost: ", message));
  }
  return cancelled() ? Cancelled() : Invalid(message);
}

absl::Status Client::Broken() {
  const std::string message = Tidy(PQerrorMessage(connection_.get()));
  connection_.reset();
  return absl::UnavailableError(absl::StrCat("the connection was lost: ", message));
}

void Client::Abandon() {
  if (PQtransactionStatus(connection_.get()) != PQTRANS_ACTIVE) return;
  abandoning_ = true;
  InterruptServer();
  // The statement may end in any way. If it does not end, the deadline closes the connection.
  Finish().IgnoreError();
  abandoning_ = false;
  next_interrupt_ = absl::InfinitePast();
  deadline_ = absl::InfiniteFuture();
}

void Client::Rollback() {
  Abandon();
  if (in_transaction() && !Run("ROLLBACK").ok()) connection_.reset();
}

bool Client::Reset() {
  Rollback();
  deadline_ = absl::Now() + kPatience;
  const absl::Cleanup patient = [&] { deadline_ = absl::InfiniteFuture(); };
  std::vector<Request> reset = {{"DISCARD ALL"}};
  reset.insert(reset.end(), settings_.begin(), settings_.end());
  // A fresh session need only answer.
  fresh_ = fresh_ ? Run("").ok() : RunTogether(reset).ok();
  return fresh_;
}

bool Client::in_transaction() const {
  const PGTransactionStatusType status = PQtransactionStatus(connection_.get());
  return status == PQTRANS_INTRANS || status == PQTRANS_INERROR;
}

absl::Status UnknownIfBroken(const absl::Status& status) {
  if (!absl::IsUnavailable(status)) return status;
  return absl::UnknownError(absl::StrCat("it may have committed, but ", status.message()));
}

}  // namespace weir::agent::postgres
