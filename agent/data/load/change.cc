#include "agent/data/load/change.h"

#include "absl/strings/str_join.h"
#include "agent/data/column.h"
#include "agent/data/load/tables.h"
#include "agent/data/sql/binding.h"
#include "agent/data/values/fit.h"
#include "arrow/type.h"
#include "common/value.h"

namespace weir::agent {
namespace {

// `a = 5, b = 'x'`.
std::string Described(std::span<const std::string> names, const Row& row) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool is_text = row[i].type() == v1::VALUE_TYPE_TEXT;
    const std::string text = IsNull(row[i]) ? "NULL" : ValueText(row[i]);
    parts.push_back(absl::StrCat(names[i], " = ", is_text ? Shown(text) : text));
  }
  return absl::StrJoin(parts, ", ");
}

bool MakesSurrogates(const Change& change) {
  const std::string& name = change.job.load.surrogate();
  return !name.empty() && !TraitsOf(*change.Column(name)).has_default;
}

absl::Status RefuseRowsOutsideSlice(const Change& change) {
  const Dialect& dialect = change.database.dialect();
  // Under the table's name, which the condition may use.
  const Statement outside = dialect.SelectFirst(
      Statement::Of(QuotedNames(dialect, change.layout.written), " FROM ",
                    dialect.Quote(change.stage), " ", dialect.QuoteName(change.table.name.name),
                    " WHERE CASE WHEN ", change.InSlice(), " THEN 0 ELSE 1 END = 1"));
  const absl::StatusOr<Row> row = FirstRow(change.database, outside);
  WEIR_RETURN_IF_ERROR(Within("`where`, over the source's columns", row.status()));
  if (row->empty()) return absl::OkStatus();
  return Refused("a source row is outside the slice `", change.job.load.where(),
                 "`, so a second run would double it: ", Described(change.layout.written, *row));
}

// Counting distinct whole numbers is several times faster than grouping by them.
absl::StatusOr<bool> MayRepeatKeys(const Change& change) {
  const std::vector<std::string>& keys = change.layout.keys;
  if (keys.size() > 1 || !arrow::is_integer(change.Column(keys.front())->type()->id())) return true;
  WEIR_ASSIGN_OR_RETURN(
      const int64_t repeats,
      QueryNumber(change.database,
                  absl::StrCat("SELECT count(*) - count(DISTINCT ", change.New(keys.front()),
                               ") FROM ", change.Stage())));
  return repeats > 0;
}

absl::Status RefuseRepeatedKeys(const Change& change) {
  WEIR_ASSIGN_OR_RETURN(const bool may_repeat, MayRepeatKeys(change));
  if (!may_repeat) return absl::OkStatus();
  const Dialect& dialect = change.database.dialect();
  const std::string keys = QuotedNames(dialect, change.layout.keys);
  WEIR_ASSIGN_OR_RETURN(
      const Row row, FirstRow(change.database, dialect.SelectFirst(absl::StrCat(
                                                   keys, ", count(*) FROM ", change.Stage(),
                                                   " GROUP BY ", keys, " HAVING count(*) > 1"))));
  if (row.empty()) return absl::OkStatus();
  return Refused(row.back().text(), " source rows have the same key: ", change.KeyText(row),
                 ". Make the source give one, or add a column to `key`");
}

// This and the next give `weir_past ON ...`. `rest` is the aggregates and their FROM.
Statement PastByKey(const Change& change, const Statement& rest) {
  std::vector<std::string> keys;
  std::string named_keys;
  std::vector<std::string> joined;
  for (const std::string& key : change.layout.keys) {
    const std::string alias = absl::StrCat("key", keys.size());
    keys.push_back(change.Old(key));
    absl::StrAppend(&named_keys, keys.back(), " AS ", alias, ", ");
    joined.push_back(absl::StrCat("weir_past.", alias, " = ", change.New(key)));
  }
  return Statement::Of("(SELECT ", named_keys, rest, " GROUP BY ", absl::StrJoin(keys, ", "),
                       ") weir_past ON ", absl::StrJoin(joined, " AND "));
}

// Where a join needs an index, the table may have none, and a subquery gets none on a long key. So
// the table is read once against the stage's index, and what it finds is kept under a short key.
absl::StatusOr<Statement> PastByRowNumber(const Change& change, const Statement& rest) {
  const Dialect& dialect = change.database.dialect();
  const TableName past = dialect.TemporaryTable("weir_past");
  const std::string number = change.New(kRowNumber);
  const std::string create =
      dialect.CreateTable(past, "PRIMARY KEY (staged_row)", /*temporary=*/true);
  WEIR_RETURN_IF_ERROR(change.database
                           .Execute(Statement::Of(create, " AS SELECT ", number, " AS staged_row, ",
                                                  rest, " GROUP BY ", number))
                           .status());
  return Statement::Of(dialect.Quote(past), " ON weir_past.staged_row = ", number);
}

}  // namespace

std::string Change::Target() const { return database.dialect().Quote(table.name); }

std::string Change::Stage() const { return database.dialect().Quote(stage) + " weir_new"; }

std::string Change::Old(std::string_view column) const {
  const Dialect& dialect = database.dialect();
  return absl::StrCat(dialect.QuoteName(table.name.name), ".", dialect.QuoteName(column));
}

std::string Change::New(std::string_view column) const {
  return "weir_new." + database.dialect().QuoteName(column);
}

std::shared_ptr<arrow::Field> Change::Column(std::string_view name) const {
  return table.columns->field(FindColumn(*table.columns, name).value_or(0));
}

std::string Change::SameKey() const {
  return absl::StrJoin(layout.keys, " AND ", [this](std::string* out, const std::string& key) {
    *out += database.dialect().SameKey(Old(key), New(key), *Column(key));
  });
}

std::string Change::AnyDiffers(std::span<const std::string> columns) const {
  std::string any = "(1 = 0";
  for (const std::string& column : columns) {
    absl::StrAppend(&any, " OR ",
                    database.dialect().Differs(Old(column), New(column), *Column(column)));
  }
  return any + ")";
}

Statement Change::InSlice() const {
  return slice.empty() ? Statement("1 = 1") : Statement::Of("(", slice, ")");
}

Statement Change::KeyIsGone() const {
  if (staged == 0) return InSlice();
  return Statement::Of(InSlice(), " AND NOT EXISTS (SELECT 1 FROM ", Stage(), " WHERE ", SameKey(),
                       ")");
}

absl::Status Change::PrepareJoins() const {
  if (is_large()) WEIR_RETURN_IF_ERROR(database.ExpectLargeJoins());
  const Dialect& dialect = database.dialect();
  const std::string prepare = dialect.BeforeJoin(stage, QuotedNames(dialect, layout.keys));
  return prepare.empty() ? absl::OkStatus() : database.Execute(prepare).status();
}

absl::StatusOr<Statement> Change::StageWithPast(const Statement& aggregates) const {
  const Statement rest =
      Statement::Of(aggregates, " FROM ", Target(), " JOIN ", Stage(), " ON ", SameKey());
  WEIR_ASSIGN_OR_RETURN(const Statement past, database.dialect().row_number_type().empty()
                                                  ? PastByKey(*this, rest)
                                                  : PastByRowNumber(*this, rest));
  return Statement::Of(Stage(), " LEFT JOIN ", past);
}

std::string Change::InsertInto(std::span<const std::string> columns) const {
  const Dialect& dialect = database.dialect();
  return absl::StrCat("INSERT INTO ", Target(), " (", QuotedNames(dialect, columns), ") ",
                      dialect.InsertOverride(), " ");
}

absl::StatusOr<int64_t> Change::Overwrite(std::span<const std::string> columns,
                                          const Statement& condition) const {
  if (columns.empty()) return 0;
  Settings settings;
  for (const std::string& column : columns) {
    settings.emplace_back(database.dialect().QuoteName(column), New(column));
  }
  return UpdateFromStage(std::move(settings), condition);
}

absl::StatusOr<int64_t> Change::UpdateFromStage(Settings settings,
                                                const Statement& condition) const {
  const Dialect& dialect = database.dialect();
  return database.Execute(dialect.Update({.table = Target(),
                                          .alias = dialect.QuoteName(table.name.name),
                                          .source = Stage(),
                                          .match = SameKey(),
                                          .condition = condition,
                                          .settings = std::move(settings)}));
}

void Change::AddSurrogate(int64_t after, std::vector<std::string>& columns,
                          Statement& values) const {
  if (!MakesSurrogates(*this)) return;
  columns.push_back(Column(job.load.surrogate())->name());
  values.Append(absl::StrCat(", ", after, " + row_number() OVER (ORDER BY ",
                             QuotedNames(database.dialect(), layout.keys, "weir_new."), ")"));
}

absl::StatusOr<int64_t> Change::HighestSurrogate() const {
  if (!MakesSurrogates(*this)) return 0;
  WEIR_ASSIGN_OR_RETURN(
      const int64_t highest,
      QueryNumber(database, absl::StrCat("SELECT max(", Old(Column(job.load.surrogate())->name()),
                                         ") FROM ", Target())));
  // A row for "unknown" often has the key -1.
  return std::max<int64_t>(highest, 0);
}

std::string Change::KeyText(const Row& row) const { return Described(layout.keys, row); }

absl::StatusOr<Statement> BindSlice(const LoadJob& job, const Dialect& dialect) {
  if (job.load.where().empty()) return Statement();
  auto slice = BindStatement(job.load.where(), job.context.assignment().variables(), dialect);
  WEIR_RETURN_IF_ERROR(Within("where", slice.status()));
  return slice;
}

absl::Status CheckStage(const Change& change) {
  if (change.staged == 0) return absl::OkStatus();
  if (!change.slice.empty()) WEIR_RETURN_IF_ERROR(RefuseRowsOutsideSlice(change));
  if (change.layout.keys.empty()) return absl::OkStatus();
  WEIR_RETURN_IF_ERROR(change.PrepareJoins());
  return RefuseRepeatedKeys(change);
}

}  // namespace weir::agent
