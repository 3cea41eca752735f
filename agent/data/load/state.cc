#include "agent/data/load/state.h"

#include "agent/data/load/tables.h"
#include "agent/data/sql/query.h"
#include "agent/data/sql/transaction.h"
#include "agent/data/values/types.h"
#include "arrow/type.h"
#include "common/status.h"
#include "common/text.h"
#include "common/value.h"

namespace weir::agent {
namespace {

// Of the format of a row.
constexpr std::string_view kVersion = "1";
constexpr int kRowsPerStatement = 500;

NewTable Definition(const TableName& name, const Dialect& dialect) {
  arrow::FieldVector columns;
  for (const std::string_view column :
       {"id", "version", "kind", "target", "context", "name", "value"}) {
    // These may be empty, which to Oracle is NULL.
    const bool nullable = column == "context" || column == "name";
    columns.push_back(arrow::field(dialect.Fold(column), arrow::utf8(), nullable));
  }
  columns.push_back(arrow::field(dialect.Fold("written_at"), TimestampType(true)));
  return {.name = name, .columns = columns, .primary_key = {dialect.Fold("id")}};
}

absl::Status CreateIfMissing(Connector& database, const TableName& name) {
  WEIR_ASSIGN_OR_RETURN(std::optional<Table> table, database.Describe(name));
  if (table) return absl::OkStatus();
  Transaction transaction(database);
  WEIR_RETURN_IF_ERROR(transaction.Begin());
  WEIR_ASSIGN_OR_RETURN(table, DescribeOrReserve(database, name));
  if (!table) {
    WEIR_RETURN_IF_ERROR(CreateTable(database, Definition(name, database.dialect())).status());
  }
  return transaction.Commit();
}

}  // namespace

absl::StatusOr<State> State::Open(Connector& database, const TableName& target,
                                  std::string context) {
  const TableName name{target.catalog, target.schema, database.dialect().Fold("weir_state")};
  WEIR_RETURN_IF_ERROR(CreateIfMissing(database, name));
  return State(database, database.dialect().Quote(name), target.name, std::move(context));
}

std::string State::ContextOf(std::string_view kind) const {
  return kind == kSurrogate ? "" : context_;
}

v1::Value State::IdOf(std::string_view kind, std::string_view name) const {
  return TextValue(Sha256Hex(absl::StrCat(kind, "\n", target_, "\n", ContextOf(kind), "\n", name)));
}

absl::StatusOr<State::Entries> State::Select(const Statement& condition) {
  Entries entries;
  WEIR_RETURN_IF_ERROR(ForEachRow(
      *database_, Statement::Of("SELECT version, name, value FROM ", table_, " WHERE ", condition),
      [&](Row row) -> absl::Status {
        if (row[0].text() != kVersion) {
          return Refused(table_, " has a row of version ", row[0].text(),
                         ", which needs a newer weir");
        }
        entries[row[1].text()] = row[2].text();
        return absl::OkStatus();
      }));
  return entries;
}

absl::StatusOr<std::optional<std::string>> State::Find(std::string_view kind,
                                                       const std::string& name) {
  WEIR_ASSIGN_OR_RETURN(const Entries found, FindEach(kind, {&name, 1}));
  if (found.empty()) return std::nullopt;
  return found.begin()->second;
}

absl::StatusOr<State::Entries> State::FindEach(std::string_view kind,
                                               std::span<const std::string> names) {
  Entries entries;
  for (auto name = names.begin(); name != names.end();) {
    Statement ids;
    for (int row = 0; row < kRowsPerStatement && name != names.end(); ++row, ++name) {
      ids.Append(Statement::Of(row == 0 ? "" : ", ", IdOf(kind, *name)));
    }
    WEIR_ASSIGN_OR_RETURN(Entries found, Select(Statement::Of("id IN (", ids, ")")));
    entries.merge(found);
  }
  return entries;
}

absl::Status State::Add(std::string_view kind, const Entries& entries) {
  const v1::Value now =
      MakeValue(v1::VALUE_TYPE_TIMESTAMP,
                absl::FormatTime("%Y-%m-%d %H:%M:%S+00:00", absl::Now(), absl::UTCTimeZone()));
  const int most = database_->dialect().has_multirow_values() ? kRowsPerStatement : 1;
  for (auto entry = entries.begin(); entry != entries.end();) {
    Statement insert =
        absl::StrCat("INSERT INTO ", table_,
                     " (id, version, kind, target, context, name, value, written_at) VALUES ");
    for (int row = 0; row < most && entry != entries.end(); ++row, ++entry) {
      insert.Append(Statement::Of(
          row == 0 ? "(" : ", (", IdOf(kind, entry->first), ", ", TextValue(kVersion), ", ",
          TextValue(kind), ", ", TextValue(target_), ", ", TextValue(ContextOf(kind)), ", ",
          TextValue(entry->first), ", ", TextValue(entry->second), ", ", now, ")"));
    }
    WEIR_RETURN_IF_ERROR(database_->Execute(insert).status());
  }
  return absl::OkStatus();
}

absl::Status State::Set(std::string_view kind, const std::string& name, const std::string& value) {
  WEIR_RETURN_IF_ERROR(
      database_->Execute(Statement::Of("DELETE FROM ", table_, " WHERE id = ", IdOf(kind, name)))
          .status());
  return Add(kind, {{name, value}});
}

absl::Status State::ForgetProgress() {
  return database_
      ->Execute(Statement::Of("DELETE FROM ", table_, " WHERE target = ", TextValue(target_),
                              " AND kind <> ", TextValue(kMarker)))
      .status();
}

}  // namespace weir::agent
