#include "agent/data/duckdb/client.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "agent/data/arrow_status.h"
#include "agent/data/duckdb/types.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/values/convert.h"
#include "agent/data/values/types.h"
#include "arrow/array/util.h"
#include "arrow/record_batch.h"
#include "arrow/scalar.h"
#include "arrow/table.h"
#include "common/value.h"

namespace weir::agent::duckdb {
namespace {

// Planning slows down with each parameter, far more than with a constant.
constexpr size_t kMostBoundValues = 200;
// DuckDB keeps a product of such decimals in 64 bits.
constexpr size_t kNarrowDigits = 18;
constexpr size_t kMostPlans = 32;
constexpr size_t kLongestKeptStatement = 1024;

// The type that the same value would have as a constant: `date - BIGINT` is an error.
std::shared_ptr<arrow::DataType> TypeOf(const v1::Value& value) {
  const std::string& text = value.text();
  int32_t small = 0;
  switch (value.type()) {
    case v1::VALUE_TYPE_UNSPECIFIED:
      return arrow::null();
    case v1::VALUE_TYPE_BOOL:
      return arrow::boolean();
    case v1::VALUE_TYPE_INT:
      return absl::SimpleAtoi(text, &small) ? arrow::int32() : arrow::int64();
    case v1::VALUE_TYPE_DECIMAL: {
      const size_t point = std::min(text.find('.'), text.size());
      const size_t places = text.size() - std::min(point + 1, text.size());
      size_t whole = point - (text.starts_with('-') ? 1 : 0);
      // A float that `set` has kept fills a narrow decimal, and nearly any product would overflow.
      if (places > kNarrowDigits / 2 && whole + places <= kNarrowDigits) {
        whole = kNarrowDigits + 1 - places;
      }
      return DecimalField("", static_cast<int>(whole), static_cast<int>(places))->type();
    }
    case v1::VALUE_TYPE_DATE:
      return arrow::date32();
    case v1::VALUE_TYPE_TIMESTAMP:
      return TimestampType(IsInstant(value));
    default:
      return arrow::utf8();
  }
}

absl::StatusOr<std::shared_ptr<arrow::RecordBatch>> AsRow(const std::vector<v1::Value>& values) {
  arrow::FieldVector texts;
  arrow::FieldVector typed;
  arrow::ArrayVector cells;
  for (const v1::Value& value : values) {
    const std::shared_ptr<arrow::Scalar> text =
        IsNull(value) ? arrow::MakeNullScalar(arrow::null()) : arrow::MakeScalar(value.text());
    WEIR_ASSIGN_OR_RETURN_ARROW(cells.emplace_back(), arrow::MakeArrayFromScalar(*text, 1));
    texts.push_back(arrow::field(absl::StrCat(cells.size()), text->type));
    typed.push_back(texts.back()->WithType(TypeOf(value)));
  }
  WEIR_ASSIGN_OR_RETURN(Converted row,
                        ConvertBatch(*arrow::RecordBatch::Make(arrow::schema(texts), 1, cells),
                                     arrow::schema(typed), absl::UTCTimeZone()));
  if (!row.misfits.empty()) return Invalid(row.misfits.front().reason);
  return std::move(row.rows);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> Client::Connect(adbc::Database& database,
                                                        const std::string& timezone) {
  WEIR_ASSIGN_OR_RETURN(auto connection, adbc::Connect(database));
  auto client = std::make_unique<Client>(std::move(connection));
  WEIR_RETURN_IF_ERROR(
      client->Execute(Statement::Of("SET SESSION TimeZone = ", TextValue(timezone))).status());
  return client;
}

absl::StatusOr<std::shared_ptr<adbc::Command>> Client::Plan(const std::string& sql) {
  if (const auto kept = plans_.find(sql); kept != plans_.end()) return kept->second;
  WEIR_ASSIGN_OR_RETURN(std::shared_ptr<adbc::Command> command,
                        adbc::Command::Prepare(*connection_, sql));
  if (keeps_plans_ && sql.size() <= kLongestKeptStatement) {
    if (plans_.size() == kMostPlans) plans_.clear();
    plans_.emplace(sql, command);
  }
  return command;
}

absl::StatusOr<std::shared_ptr<adbc::Command>> Client::Prepare(const Statement& statement) {
  WEIR_RETURN_IF_ERROR(interrupter_.Check());
  const size_t count = statement.values().size();
  if (count > 0 && count <= kMostBoundValues && OutlineOf(statement, Sql()).takes_values) {
    auto command = Plan(
        statement.Text([](size_t i, const v1::Value&) { return absl::StrCat(" $", i + 1, " "); }));
    // Some places take only a constant, such as PIVOT's columns or a file's name after FROM.
    if (command.ok()) {
      WEIR_ASSIGN_OR_RETURN(const auto row, AsRow(statement.values()));
      WEIR_RETURN_IF_ERROR((*command)->Bind(*row));
      return command;
    }
  }
  return Plan(Sql().Inline(statement));
}

absl::StatusOr<Cursor> Client::Start(const Statement& statement) {
  Cursor cursor;
  WEIR_ASSIGN_OR_RETURN(cursor.command, Prepare(statement));
  WEIR_ASSIGN_OR_RETURN(cursor.reader, cursor.command->Run());
  return cursor;
}

absl::StatusOr<std::shared_ptr<arrow::RecordBatch>> Client::ReadAll(const Statement& statement) {
  WEIR_ASSIGN_OR_RETURN(const Cursor cursor, Start(statement));
  WEIR_ASSIGN_OR_RETURN_ARROW(const auto table, cursor.reader->ToTable());
  WEIR_RETURN_IF_ERROR(interrupter_.Check());
  return FromArrow(table->CombineChunksToBatch());
}

absl::StatusOr<int64_t> Client::Execute(const Statement& statement) {
  WEIR_ASSIGN_OR_RETURN(Cursor cursor, Start(statement));
  // A query runs only as far as it is read. A change answers with its count, or with RETURNING.
  const bool counts = cursor.reader->schema()->field_names() == std::vector<std::string>{"Count"};
  const Outline outline = OutlineOf(statement, Sql());
  int64_t changed = 0;
  while (true) {
    WEIR_ASSIGN_OR_RETURN_ARROW(const auto rows, cursor.reader->Next());
    if (rows == nullptr) break;
    if (outline.is_query || !outline.takes_values) continue;
    const int64_t* count = counts ? rows->column_data(0)->GetValues<int64_t>(1) : nullptr;
    changed += counts ? *count : rows->num_rows();
  }
  if (outline.is_query) WEIR_RETURN_IF_ERROR(interrupter_.Check());
  return changed;
}

absl::Status Client::Append(const std::string& table, const arrow::RecordBatch& rows) {
  const auto count = [&]() -> absl::StatusOr<int64_t> {
    WEIR_ASSIGN_OR_RETURN(const auto row,
                          ReadAll("SELECT count(*) FROM " + Sql().QuoteName(table)));
    return *row->column_data(0)->GetValues<int64_t>(1);
  };
  WEIR_ASSIGN_OR_RETURN(const int64_t before, count());
  WEIR_RETURN_IF_ERROR(adbc::Command::Append(*connection_, table, rows));
  // DuckDB's ADBC driver hides some errors.
  WEIR_ASSIGN_OR_RETURN(const int64_t after, count());
  if (after - before == rows.num_rows()) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat("DuckDB took ", after - before, " of ", rows.num_rows(), " rows"));
}

absl::Status Client::Commit() {
  // After an error, COMMIT would roll back and report success. Any other statement fails.
  WEIR_RETURN_IF_ERROR(Execute("SELECT 1").status());
  absl::MutexLock lock(interrupter_.pause());
  return Execute("COMMIT").status();
}

}  // namespace weir::agent::duckdb
