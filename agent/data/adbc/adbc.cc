#include "agent/data/adbc/adbc.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/strings/substitute.h"
#include "agent/data/adbc/handles.h"
#include "agent/data/adbc/sink.h"
#include "agent/data/adbc/source.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/values/sql_type.h"
#include "agent/data/values/types.h"
#include "agent/data/vendors/catalog.h"
#include "agent/data/vendors/link.h"
#include "arrow-adbc/adbc_driver_manager.h"
#include "arrow/record_batch.h"
#include "arrow/util/key_value_metadata.h"
#include "arrow/util/uri.h"
#include "common/status.h"

namespace weir::agent {
namespace adbc {
namespace {

// weir's own option: which of the driver's options receives the connection's `password`.
constexpr std::string_view kSecretOption = "secret_option";
constexpr AdbcLoadFlags kSearchManifests =
    ADBC_LOAD_FLAG_SEARCH_ENV | ADBC_LOAD_FLAG_SEARCH_USER | ADBC_LOAD_FLAG_SEARCH_SYSTEM;

bool IsPlainChange(const std::string& sql, const Dialect& dialect) {
  const std::string verb = OutlineOf(sql, dialect).verb;
  return (verb == "insert" || verb == "update" || verb == "delete") &&
         !HasToken(SolidTokens(sql, dialect), "returning");
}

arrow::FieldVector ResultColumns(const arrow::Schema& result) {
  arrow::FieldVector columns = result.fields();
  for (auto& column : columns) {
    // PostgreSQL's driver names each type that it gives as bytes or text.
    const std::string type =
        column->HasMetadata() ? column->metadata()->Get("ADBC:postgresql:typname").ValueOr("") : "";
    column = type.empty() ? StandardField(column)->WithNullable(true)
                          : ParseSqlType(column->name(), type)
                                .value_or(TextField(column->name(), TextKind::kNative));
  }
  return columns;
}

class AdbcLink : public vendors::Link {
 public:
  // A driver that does not name its database may itself be named after it.
  AdbcLink(std::unique_ptr<Database> database, std::unique_ptr<Connection> connection,
           const std::string& driver)
      : database_(std::move(database)),
        connection_(std::move(connection)),
        vendor_(vendors::VendorOf(ProductOf(*connection_).value_or(driver))),
        has_transactions_(adbc::SetAutocommit(*connection_, false).ok()) {}

  const vendors::Vendor& vendor() const override { return vendor_; }
  bool has_transactions() const override { return has_transactions_; }

  absl::StatusOr<int64_t> Execute(const std::string& sql) override {
    if (!vendor_.counted_change.empty() && IsPlainChange(sql, *vendor_.dialect)) {
      WEIR_ASSIGN_OR_RETURN(const vendors::TextRows count,
                            ReadTexts(*this, absl::Substitute(vendor_.counted_change, sql)));
      return std::stoll(count.at(0).at(0));
    }
    WEIR_ASSIGN_OR_RETURN(const auto command, Command::Prepare(*connection_, sql));
    return command->Execute();
  }

  absl::StatusOr<std::unique_ptr<RowSource>> Query(const vendors::ReadPlan& plan,
                                                   const ReadOptions& options) override {
    Cursor cursor;
    WEIR_ASSIGN_OR_RETURN(cursor.command, Command::Prepare(*connection_, plan.sql));
    WEIR_ASSIGN_OR_RETURN(cursor.reader, cursor.command->Run());
    const arrow::FieldVector columns =
        plan.fields.empty() ? ResultColumns(*cursor.reader->schema()) : plan.fields;
    return OpenSource(std::move(cursor), arrow::schema(columns), options.batch_rows, nullptr);
  }

  absl::StatusOr<std::unique_ptr<RowSink>> Write(const std::string& insert,
                                                 const std::shared_ptr<arrow::Schema>& columns,
                                                 v1::WriteMethod /*method*/) override {
    return OpenSink(*connection_, vendor_, insert, *columns);
  }

  absl::Status SetAutocommit(bool on) override { return adbc::SetAutocommit(*connection_, on); }
  absl::Status EndTransaction(bool commit) override {
    return adbc::EndTransaction(*connection_, commit);
  }
  void Interrupt() override { adbc::Interrupt(*connection_); }

 private:
  const std::unique_ptr<Database> database_;
  const std::unique_ptr<Connection> connection_;
  const vendors::Vendor& vendor_;
  const bool has_transactions_;
};

// The first is the driver.
absl::StatusOr<Options> OptionsOf(const Address& address) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(absl::StripPrefix(address.url, "adbc:"), absl::MaxSplits('?', 1));
  const auto& [driver, query] = parts;
  if (driver.empty()) return Invalid("name a driver, as in adbc:snowflake?username=etl");
  // It loses commits when one process opens a file twice, which only its own connector prevents.
  if (absl::StrContains(driver.substr(driver.rfind('/') + 1), "duckdb")) {
    return Invalid("reach DuckDB as duckdb:PATH, and not through adbc:");
  }
  Options options = {
      {"driver", absl::StrContains(driver, '/') ? (address.work_dir / driver).string() : driver}};
  std::string secret_option = "password";
  for (const std::string_view option : absl::StrSplit(query, '&', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> pair =
        absl::StrSplit(option, absl::MaxSplits('=', 1));
    if (pair.first == kSecretOption) {
      secret_option = pair.second;
    } else {
      options.emplace_back(pair.first, arrow::util::UriUnescape(pair.second));
    }
  }
  if (address.password) options.emplace_back(secret_option, *address.password);
  return options;
}

absl::StatusOr<std::unique_ptr<vendors::Link>> OpenLink(const Options& options) {
  const std::string& driver = options[0].second;
  const std::string advice = absl::StrCat(
      "the ADBC driver ", driver,
      " cannot be loaded; install it on the agent's host, with the libraries that it needs, and "
      "write adbc:/PATH/TO/LIBRARY.so, or adbc:NAME for a manifest /etc/adbc/drivers/NAME.toml");
  WEIR_ASSIGN_OR_RETURN(auto database, Open(options, advice, kSearchManifests));
  WEIR_ASSIGN_OR_RETURN(auto connection, Connect(*database));
  auto link = std::make_unique<AdbcLink>(std::move(database), std::move(connection),
                                         std::filesystem::path(driver).filename());
  if (link->has_transactions()) WEIR_RETURN_IF_ERROR(link->SetAutocommit(true));
  return link;
}

}  // namespace
}  // namespace adbc

absl::StatusOr<std::unique_ptr<Connector>> ConnectAdbc(const Address& address) {
  WEIR_ASSIGN_OR_RETURN(const adbc::Options options, adbc::OptionsOf(address));
  return vendors::Connect(address, [options] { return adbc::OpenLink(options); });
}

}  // namespace weir::agent
