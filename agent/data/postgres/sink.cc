#include "agent/data/postgres/sink.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "agent/data/column.h"
#include "agent/data/postgres/binary_format.h"
#include "agent/data/postgres/dialect.h"
#include "agent/data/postgres/encoder.h"
#include "agent/data/values/render.h"
#include "arrow/api.h"
#include "common/status.h"

namespace weir::agent::postgres {
namespace {

constexpr int64_t kValuesPerInsert = 2'000;

// The cell as a bound value, which would end at a NUL.
absl::StatusOr<std::string> BoundText(const arrow::RecordBatch& rows, int column, int64_t row) {
  std::string text = CellText(rows, column, row);
  if (text.find('\0') == std::string::npos) return text;
  return Invalid("column '", rows.column_name(column), "' cannot hold a NUL character");
}

// Asks the server whether reading the values as the column's type would change one.
absl::Status RefuseRounding(Client& client, const Column& column, const arrow::RecordBatch& rows,
                            int index) {
  std::vector<std::string> quoted;
  for (int64_t row = 0; row < rows.num_rows(); ++row) {
    if (rows.column(index)->IsNull(row)) continue;
    WEIR_ASSIGN_OR_RETURN(const std::string text, BoundText(rows, index, row));
    quoted.push_back(
        absl::StrCat("\"", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}), "\""));
  }
  const std::string type = TraitsOf(*column.field).native_type;
  WEIR_ASSIGN_OR_RETURN(
      const Result changed,
      client.Run(absl::Substitute("SELECT left(v, 100) FROM unnest($$1::text[]) AS v "
                                  "WHERE v::$0::$1 <> v::$1 LIMIT 1",
                                  type, column.roomier_type),
                 {absl::StrCat("{", absl::StrJoin(quoted, ","), "}")}));
  if (changed.rows() == 0) return absl::OkStatus();
  return Invalid("column '", column.field->name(), "': '", changed.Text(0, 0),
                 "' would be rounded or cut to fit ", type);
}

// What both ways of writing share.
class TableSink : public RowSink {
 public:
  TableSink(Client& client, const Relation& table, std::vector<Column> columns)
      : client_(client), columns_(std::move(columns)) {
    const auto quote = [](std::string* out, const Column& column) {
      *out += Sql().QuoteName(column.field->name());
    };
    target_ =
        absl::StrCat(Sql().Quote(table.name), " (", absl::StrJoin(columns_, ", ", quote), ")");
  }
  ~TableSink() override { client_.Abandon(); }

  absl::Status Write(const std::shared_ptr<arrow::RecordBatch>& rows) final {
    for (int i = 0; i < rows->num_columns(); ++i) {
      if (columns_[i].roomier_type.empty()) continue;
      // The server answers no question during a COPY.
      WEIR_RETURN_IF_ERROR(Finish());
      WEIR_RETURN_IF_ERROR(RefuseRounding(client_, columns_[i], *rows, i));
    }
    return Send(*rows);
  }

 protected:
  virtual absl::Status Send(const arrow::RecordBatch& rows) = 0;

  Client& client() const { return client_; }
  const std::vector<Column>& columns() const { return columns_; }
  // The table and its columns, as both statements name them.
  const std::string& target() const { return target_; }

 private:
  Client& client_;
  std::vector<Column> columns_;
  std::string target_;
};

class CopySink : public TableSink {
 public:
  CopySink(Client& client, const Relation& table, std::vector<Column> columns, bool binary,
           bool freeze)
      : TableSink(client, table, std::move(columns)), binary_(binary), freeze_(freeze) {}

  absl::Status Finish() override {
    if (!std::exchange(copying_, false)) return absl::OkStatus();
    if (binary_) WEIR_RETURN_IF_ERROR(client().SendCopyData(kCopyTrailer));
    return client().FinishCopyIn().status();
  }

 private:
  absl::Status Start() {
    WEIR_RETURN_IF_ERROR(
        client().Send(absl::StrCat("COPY ", target(), " FROM STDIN (FORMAT ",
                                   binary_ ? "binary" : "text", freeze_ ? ", FREEZE)" : ")")));
    WEIR_RETURN_IF_ERROR(client().Receive().status());
    copying_ = true;
    return binary_ ? client().SendCopyData(kCopyHeader) : absl::OkStatus();
  }

  absl::Status Send(const arrow::RecordBatch& rows) override {
    if (!copying_) WEIR_RETURN_IF_ERROR(Start());
    const auto send = [this](std::string_view bytes) { return client().SendCopyData(bytes); };
    return binary_ ? EncodeBinary(columns(), rows, send) : EncodeText(rows, send);
  }

  bool binary_;
  bool freeze_;
  bool copying_ = false;
};

class InsertSink : public TableSink {
 public:
  using TableSink::TableSink;

  absl::Status Finish() override { return absl::OkStatus(); }

 private:
  absl::Status Send(const arrow::RecordBatch& rows) override {
    const int64_t step = 1 + kValuesPerInsert / rows.num_columns();
    for (int64_t first = 0; first < rows.num_rows(); first += step) {
      WEIR_RETURN_IF_ERROR(Insert(*rows.Slice(first, step)));
    }
    return absl::OkStatus();
  }

  absl::Status Insert(const arrow::RecordBatch& rows) {
    // As COPY does, it writes a given value to an identity column.
    std::string sql = absl::StrCat("INSERT INTO ", target(), " OVERRIDING SYSTEM VALUE VALUES ");
    std::vector<std::string> values;
    for (int64_t row = 0; row < rows.num_rows(); ++row) {
      sql += row == 0 ? "(" : ", (";
      for (int column = 0; column < rows.num_columns(); ++column) {
        if (column > 0) sql += ", ";
        if (rows.column(column)->IsNull(row)) {
          sql += "NULL";
          continue;
        }
        WEIR_ASSIGN_OR_RETURN(values.emplace_back(), BoundText(rows, column, row));
        absl::StrAppend(&sql, "$", values.size());
      }
      sql += ")";
    }
    return client().Run(sql, values).status();
  }
};

// The table's columns in the order of `fields`.
absl::StatusOr<std::vector<Column>> SelectColumns(Client& client, const Relation& table,
                                                  const arrow::Schema& fields) {
  if (fields.num_fields() == 0) return Invalid("there is no column to write");
  WEIR_ASSIGN_OR_RETURN(const auto present, FindColumns(client, table.name));
  if (!present) return Refused(Sql().Quote(table.name), " was dropped during the load");
  const std::vector<Column>& all = present->columns;
  std::vector<Column> selected;
  for (const auto& field : fields.fields()) {
    const auto found = std::ranges::find_if(all, [&](const Column& column) {
      return column.field->name() == field->name() && column.field->type()->Equals(field->type());
    });
    if (found == all.end()) {
      return Refused("column '", field->name(), "' of ", Sql().Quote(table.name),
                     " was changed during the load");
    }
    selected.push_back(*found);
  }
  return selected;
}

}  // namespace

absl::StatusOr<std::unique_ptr<RowSink>> OpenSink(Client& client, const Relation& table,
                                                  const arrow::Schema& fields,
                                                  v1::WriteMethod method, bool truncated) {
  WEIR_ASSIGN_OR_RETURN(std::vector<Column> columns, SelectColumns(client, table, fields));
  const std::string writing = absl::StrCat("writing ", Sql().Quote(table.name), " by ");
  if (method == v1::WRITE_METHOD_NORMAL || table.mediated) {
    client.Say(absl::StrCat(writing, "INSERT: ",
                            table.mediated ? "COPY does not honour views, rules or row policies"
                                           : "the load says `method: normal`"));
    return std::make_unique<InsertSink>(client, table, std::move(columns));
  }
  const auto textual = std::ranges::find(columns, Encoding::kNone, &Column::encoding);
  const bool binary = textual == columns.end();
  const bool freeze = table.plain && (truncated || table.is_new);
  client.Say(absl::StrCat(
      writing, binary ? "binary COPY" : "text COPY", freeze ? " FREEZE" : "",
      binary ? "" : absl::StrCat(": the server parses column '", textual->field->name(), "'")));
  return std::make_unique<CopySink>(client, table, std::move(columns), binary, freeze);
}

}  // namespace weir::agent::postgres
