#include "agent/data/ledger/ledger.h"

#include <algorithm>
#include <span>

#include "absl/strings/numbers.h"
#include "agent/data/ledger/engine.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/sql/query.h"
#include "common/status.h"
#include "common/text.h"
#include "common/value.h"

namespace weir::agent {
namespace {

// Of the format of both tables.
constexpr int kLedgerVersion = 1;
constexpr const char* kEntries = "weir_rollups";
constexpr const char* kMarks = "weir_rollups_stale";

// Runs `head` with the items and `tail`, in statements of a size that every database takes.
absl::Status ExecuteList(Connector& database, const std::string& head,
                         const std::vector<Statement>& items, const char* tail) {
  constexpr size_t kItemsPerStatement = 500;
  for (size_t first = 0; first < items.size(); first += kItemsPerStatement) {
    Statement statement = head;
    for (size_t i = first; i < std::min(items.size(), first + kItemsPerStatement); ++i) {
      statement.Append(Statement::Of(i == first ? "" : ", ", items[i]));
    }
    WEIR_RETURN_IF_ERROR(database.Execute(Statement::Of(statement, tail)).status());
  }
  return absl::OkStatus();
}

}  // namespace

Ledger::Ledger(Connector& database, const TableName& facts)
    : database_(&database), place_{facts.catalog, facts.schema, kEntries} {}

std::string Ledger::Quoted(const char* table) const {
  return database_->dialect().Quote({place_.catalog, place_.schema, table});
}

absl::StatusOr<bool> Ledger::Exists() const {
  WEIR_ASSIGN_OR_RETURN(const std::optional<Table> table, database_->Describe(place_));
  return table.has_value();
}

absl::Status Ledger::Create() const {
  WEIR_ASSIGN_OR_RETURN(const bool exists, Exists());
  if (exists) return absl::OkStatus();
  const auto create = [&](const char* table, const char* columns) {
    return database_->Execute(absl::StrCat("CREATE TABLE IF NOT EXISTS ", Quoted(table), columns))
        .status();
  };
  WEIR_RETURN_IF_ERROR(
      create(kMarks, " (id VARCHAR, rollup_table VARCHAR, first_day DATE, last_day DATE)"));
  WEIR_RETURN_IF_ERROR(
      create(kEntries,
             " (version INTEGER, rollup_table VARCHAR, fact_table VARCHAR, time_column VARCHAR,"
             " timezone VARCHAR, definition VARCHAR, row_count BIGINT)"));
  if (!CubeEngineOf(database_->dialect())->has_roles) return absl::OkStatus();
  // A role that could not see the entries would change the facts and leave no mark.
  return database_->Execute(absl::StrCat("GRANT SELECT ON ", Quoted(kEntries), " TO PUBLIC"))
      .status();
}

absl::StatusOr<std::vector<RollupEntry>> Ledger::Entries() const {
  std::vector<RollupEntry> entries;
  const auto take = [&](Row row) -> absl::Status {
    RollupEntry& entry = entries.emplace_back();
    if (row[0].text() != absl::StrCat(kLedgerVersion) ||
        !absl::SimpleAtoi(row[6].text(), &entry.rows)) {
      return Refused(Quoted(kEntries), " has a row of version ", row[0].text(),
                     ", which needs a newer weir");
    }
    WEIR_ASSIGN_OR_RETURN(entry.table, ParseTableName(row[1].text(), database_->dialect()));
    // A DuckDB file's catalog is named after the file, which may be copied.
    if (entry.table.catalog.empty()) entry.table.catalog = place_.catalog;
    entry.facts = {place_.catalog, place_.schema, row[2].text()};
    entry.time = row[3].text();
    entry.timezone = row[4].text();
    entry.definition = row[5].text();
    return absl::OkStatus();
  };
  WEIR_RETURN_IF_ERROR(ForEachRow(*database_,
                                  "SELECT version, rollup_table, fact_table, time_column, "
                                  "timezone, definition, row_count FROM " +
                                      Quoted(kEntries),
                                  take));
  return entries;
}

std::string Ledger::KeyOf(TableName rollup) const {
  if (rollup.catalog == place_.catalog) rollup.catalog.clear();
  return database_->dialect().Quote(rollup);
}

// Never by deleting: without a transaction, a load could miss the entry.
absl::Status Ledger::Put(const RollupEntry& entry) const {
  const v1::Value key = TextValue(KeyOf(entry.table));
  const v1::Value facts = TextValue(entry.facts.name);
  const v1::Value time = TextValue(entry.time);
  const v1::Value timezone = TextValue(entry.timezone);
  const v1::Value definition = TextValue(entry.definition);
  const v1::Value rows = IntValue(entry.rows);
  WEIR_ASSIGN_OR_RETURN(
      const int64_t updated,
      database_->Execute(Statement::Of("UPDATE ", Quoted(kEntries), " SET fact_table = ", facts,
                                       ", time_column = ", time, ", timezone = ", timezone,
                                       ", definition = ", definition, ", row_count = ", rows,
                                       " WHERE rollup_table = ", key)));
  if (updated > 0) return absl::OkStatus();
  return database_
      ->Execute(Statement::Of("INSERT INTO ", Quoted(kEntries), " VALUES (",
                              IntValue(kLedgerVersion), ", ", key, ", ", facts, ", ", time, ", ",
                              timezone, ", ", definition, ", ", rows, ")"))
      .status();
}

absl::StatusOr<std::map<std::string, StaleMarks>> Ledger::Marks() const {
  std::map<std::string, StaleMarks> all;
  WEIR_RETURN_IF_ERROR(ForEachRow(
      *database_,
      "SELECT rollup_table, id, first_day, last_day FROM " + Quoted(kMarks) + " ORDER BY 2",
      [&](Row row) {
        StaleMarks& marks = all[row[0].text()];
        if (marks.ids.empty() || marks.ids.back() != row[1].text()) {
          marks.ids.push_back(row[1].text());
        }
        marks.days.push_back({DayOf(row[2]), DayOf(row[3])});
        return absl::OkStatus();
      }));
  return all;
}

absl::Status Ledger::Mark(const TableName& rollup, const std::vector<Days>& days) const {
  const Statement start =
      Statement::Of("(", TextValue(RandomHex(16)), ", ", TextValue(KeyOf(rollup)), ", ");
  std::vector<Statement> rows;
  for (const Days& stretch : Merged(days)) {
    rows.push_back(
        Statement::Of(start, DateValue(stretch.first), ", ", DateValue(stretch.last), ")"));
  }
  return ExecuteList(*database_, "INSERT INTO " + Quoted(kMarks) + " VALUES ", rows, "");
}

absl::Status Ledger::Unmark(const std::vector<std::string>& ids) const {
  std::vector<Statement> values;
  values.reserve(ids.size());
  for (const std::string& id : ids) values.emplace_back(TextValue(id));
  return ExecuteList(*database_, "DELETE FROM " + Quoted(kMarks) + " WHERE id IN (", values, ")");
}

}  // namespace weir::agent
