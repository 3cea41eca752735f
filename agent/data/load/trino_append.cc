#include "agent/data/load/trino_append.h"

#include "agent/data/load/receipt.h"
#include "agent/data/sql/query.h"
#include "common/text.h"
#include "common/value.h"

namespace weir::agent {
namespace {

// Of the format of a row.
constexpr std::string_view kAppendsVersion = "1";

}  // namespace

AppendGuard::AppendGuard(LoadJob& job, Connector& database, const TableName& target)
    : job_(job),
      database_(database),
      table_(database.dialect().Quote({target.catalog, target.schema, "weir_appends"})),
      marker_(TextValue(absl::StrCat(job.context.assignment().marker(), " ", target.name))),
      attempt_(TextValue(RandomHex(8))) {}

absl::StatusOr<bool> AppendGuard::Needed() {
  const absl::Status created =
      database_
          .Execute("CREATE TABLE IF NOT EXISTS " + table_ +
                   " (version varchar, marker varchar, attempt varchar, receipt varchar)")
          .status();
  const absl::StatusOr<Row> other =
      FirstRow(database_,
               Statement::Of("SELECT version, receipt FROM ", table_, " WHERE marker = ", marker_,
                             " AND attempt <> ", attempt_, " ORDER BY receipt NULLS LAST LIMIT 1"));
  // Of two loads that create it at once, one fails to.
  if (!other.ok()) return created.ok() ? other.status() : created;
  if (other->empty()) return true;
  if ((*other)[0].text() != kAppendsVersion) {
    return Refused(table_, " has a row of version ", (*other)[0].text(),
                   ", which needs a newer weir");
  }
  if (IsNull((*other)[1])) {
    return Refused(
        "an earlier attempt began this append, and may have committed it. Look at the "
        "table's \"$snapshots\". If the rows are there, restart with --skip; if not, "
        "first run: DELETE FROM ",
        table_, " WHERE marker = '", marker_.text(), "'");
  }
  Receipt{(*other)[1].text()}.Adopt(job_);
  return false;
}

absl::Status AppendGuard::Record(const v1::Value& receipt) {
  return database_
      .Execute(Statement::Of("INSERT INTO ", table_, " VALUES (", TextValue(kAppendsVersion), ", ",
                             marker_, ", ", attempt_, ", ", receipt, ")"))
      .status();
}

absl::Status AppendGuard::Run(absl::FunctionRef<absl::Status()> append) {
  WEIR_RETURN_IF_ERROR(Record({}));
  // Of two attempts at once, at least the later one now sees the other.
  const absl::StatusOr<bool> needed = Needed();
  absl::Status status = needed.value_or(false) ? append() : needed.status();
  if (absl::IsUnknown(status)) return status;
  const absl::Status recorded =
      status.ok() && *needed
          ? Record(TextValue(Receipt::Of(job_.meter.counts()).text))
          : database_.Execute(Statement::Of("DELETE FROM ", table_, " WHERE attempt = ", attempt_))
                .status();
  if (!recorded.ok()) job_.Say("the outcome is not recorded in weir_appends: ", recorded.message());
  return status;
}

}  // namespace weir::agent
