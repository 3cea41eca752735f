#include "agent/data/postgres/postgres.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/substitute.h"
#include "agent/data/postgres/catalog.h"
#include "agent/data/postgres/client.h"
#include "agent/data/postgres/deletion.h"
#include "agent/data/postgres/dialect.h"
#include "agent/data/postgres/indexes.h"
#include "agent/data/postgres/query.h"
#include "agent/data/postgres/sink.h"
#include "agent/data/postgres/statements.h"
#include "common/status.h"

namespace weir::agent {
namespace postgres {
namespace {

constexpr int kOldestVersion = 130000;

// The default of 4 MB sends both sides of a large join through files.
constexpr const char* kJoinMemory = R"sql(
  SELECT set_config('work_mem', '64MB', true)
  WHERE pg_size_bytes(current_setting('work_mem')) < pg_size_bytes('64MB'))sql";

class PostgresConnector : public Connector {
 public:
  PostgresConnector(std::unique_ptr<Client> client, std::string identity)
      : client_(std::move(client)), identity_(std::move(identity)) {
    client_->set_listener([this](std::string_view line) { Say(line); });
  }

  const Dialect& dialect() const override { return Sql(); }
  std::string identity() const override { return identity_; }

  absl::StatusOr<int64_t> Execute(const Statement& statement) override {
    return postgres::Execute(*client_, statement);
  }

  absl::StatusOr<std::unique_ptr<RowSource>> Query(const Statement& statement,
                                                   const ReadOptions& options) override {
    return postgres::Query(*client_, statement, options);
  }

  absl::StatusOr<std::optional<Table>> Describe(const TableName& name) override {
    WEIR_ASSIGN_OR_RETURN(const auto table, FindColumns(*client_, name));
    if (!table) return std::nullopt;
    return Table{table->name, SchemaOf(table->columns)};
  }

  absl::StatusOr<std::unique_ptr<RowSink>> Write(const TableName& name,
                                                 const std::shared_ptr<arrow::Schema>& columns,
                                                 v1::WriteMethod method) override {
    WEIR_ASSIGN_OR_RETURN(const Relation table, GetRelation(*client_, name));
    return OpenSink(*client_, table, *columns, method, truncated_.contains(table.oid));
  }

  absl::Status Begin() override {
    truncated_.clear();
    return client_->Run(kBegin).status();
  }

  absl::Status Commit() override {
    WEIR_RETURN_IF_ERROR(client_->Send("COMMIT"));
    const absl::StatusOr<Result> result = client_->Finish();
    if (!result.ok()) return UnknownIfBroken(result.status());
    if (std::string_view(PQcmdStatus(result->get())) == "COMMIT") return absl::OkStatus();
    return absl::AbortedError("the transaction was rolled back, because a statement had failed");
  }

  void Rollback() override { client_->Rollback(); }
  void Cancel() override { client_->Cancel(); }
  bool Reset() override { return client_->Reset(); }

  absl::Status Lock(std::string_view key, bool shared) override {
    const auto lock = [&](std::string_view manner) {
      return client_->Run(
          absl::Substitute("SELECT pg_$0advisory_xact_lock$1(hashtextextended($$1, 0))", manner,
                           shared ? "_shared" : ""),
          {absl::StrCat("weir ", key)});
    };
    WEIR_ASSIGN_OR_RETURN(const Result taken, lock("try_"));
    if (taken.Flag(0, 0)) return absl::OkStatus();
    Say(absl::StrCat("waiting for another load, which holds the lock on ", key));
    return lock("").status();
  }

  absl::StatusOr<bool> Attempt(absl::FunctionRef<absl::Status()> work) override {
    return client_->Attempt(work);
  }

  absl::Status ExpectLargeJoins() override { return client_->Run(kJoinMemory).status(); }

  absl::StatusOr<bool> MayRead(const Statement& query, const Table& target) override {
    WEIR_ASSIGN_OR_RETURN(const Relation table, GetRelation(*client_, target.name));
    return postgres::MayRead(*client_, query, table);
  }

  absl::Status RefuseCascade(const Table& target, const Statement& condition) override {
    WEIR_ASSIGN_OR_RETURN(const Relation table, GetRelation(*client_, target.name));
    return postgres::RefuseCascade(*client_, table, condition);
  }

  absl::StatusOr<std::optional<int64_t>> Truncate(const Table& target) override {
    WEIR_ASSIGN_OR_RETURN(const Relation table, GetRelation(*client_, target.name));
    WEIR_ASSIGN_OR_RETURN(const std::optional<int64_t> rows, postgres::Truncate(*client_, table));
    if (rows) truncated_.insert(table.oid);
    return rows;
  }

  absl::StatusOr<std::vector<std::string>> DropIndexes(const Table& target,
                                                       const WritePlan& plan) override {
    WEIR_ASSIGN_OR_RETURN(const Relation table, GetRelation(*client_, target.name));
    return postgres::DropIndexes(*client_, table, plan);
  }

 private:
  std::unique_ptr<Client> client_;
  std::string identity_;
  // The OIDs of the tables that this transaction has truncated.
  absl::flat_hash_set<std::string> truncated_;
};

}  // namespace
}  // namespace postgres

absl::StatusOr<std::unique_ptr<Connector>> ConnectPostgres(const Address& address) {
  WEIR_ASSIGN_OR_RETURN(auto client, postgres::Client::Connect(address));
  if (client->server_version() < postgres::kOldestVersion) {
    return Refused("the server is PostgreSQL ", client->server_version() / 10000,
                   ", and weir needs ", postgres::kOldestVersion / 10000, " or later");
  }
  WEIR_ASSIGN_OR_RETURN(std::string identity, postgres::DatabaseIdentity(*client));
  return std::make_unique<postgres::PostgresConnector>(std::move(client), std::move(identity));
}

}  // namespace weir::agent
