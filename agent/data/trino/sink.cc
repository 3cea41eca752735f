#include "agent/data/trino/sink.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "agent/data/column.h"
#include "agent/data/trino/types.h"
#include "agent/data/values/json.h"
#include "agent/data/values/render.h"
#include "arrow/record_batch.h"
#include "common/status.h"
#include "common/value.h"

namespace weir::agent::trino {
namespace {

// Trino's default limit on a statement is a million characters.
constexpr size_t kStatementBytes = 900'000;

std::string FromText(const std::string& text, const arrow::Field& column) {
  if (column.type()->id() == arrow::Type::BINARY) return "from_hex(substr(" + text + ", 3))";
  return absl::StrCat("CAST(", IsNested(column) ? "json_parse(" + text + ")" : text, " AS ",
                      TraitsOf(column).native_type, ")");
}

// Rows travel as one JSON value, which Trino plans far faster than as many rows of VALUES.
class JsonSink : public RowSink {
 public:
  JsonSink(Connector& database, std::string insert)
      : database_(database), insert_(std::move(insert)) {}

  absl::Status Write(const std::shared_ptr<arrow::RecordBatch>& rows) override {
    const arrow::ArrayVector& columns = rows->columns();
    const std::vector<Renderer> renderers = TextRenderers(*rows);
    std::string cell;
    for (int64_t row = 0; row < rows->num_rows(); ++row) {
      std::string line;
      for (size_t i = 0; i < columns.size(); ++i) {
        line += i == 0 ? '[' : ',';
        if (columns[i]->IsNull(row)) {
          line += "null";
          continue;
        }
        cell.clear();
        renderers[i](row, cell);
        AppendJsonString(cell, line);
      }
      // An apostrophe would be doubled after its room was counted.
      absl::StrReplaceAll({{"'", "\\u0027"}}, &line);
      if (insert_.size() + pending_.size() + line.size() > kStatementBytes) {
        WEIR_RETURN_IF_ERROR(Finish());
      }
      absl::StrAppend(&pending_, pending_.empty() ? "[" : ",", line, "]");
    }
    return absl::OkStatus();
  }

  absl::Status Finish() override {
    if (pending_.empty()) return absl::OkStatus();
    return database_
        .Execute(Statement::Of(insert_, " FROM UNNEST(CAST(json_parse(",
                               TextValue(std::exchange(pending_, {}) + "]"),
                               ") AS array(array(varchar)))) AS weir_rows (cells)"))
        .status();
  }

 private:
  Connector& database_;
  const std::string insert_;
  std::string pending_;
};

}  // namespace

std::unique_ptr<RowSink> OpenSink(Connector& database, const TableName& table,
                                  const arrow::Schema& columns) {
  const Dialect& dialect = database.dialect();
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const auto& column : columns.fields()) {
    names.push_back(dialect.QuoteName(column->name()));
    values.push_back(FromText(absl::StrCat("cells[", names.size(), "]"), *column));
  }
  return std::make_unique<JsonSink>(
      database, absl::StrCat("INSERT INTO ", dialect.Quote(table), " (", absl::StrJoin(names, ", "),
                             ") SELECT ", absl::StrJoin(values, ", ")));
}

}  // namespace weir::agent::trino
