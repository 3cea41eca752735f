#include "agent/data/load/rejects.h"

#include "absl/strings/str_join.h"
#include "agent/data/arrow_status.h"
#include "agent/data/column.h"
#include "agent/data/files/file_sink.h"
#include "agent/data/load/lookups.h"
#include "agent/data/load/mapping.h"
#include "agent/data/load/outputs.h"
#include "agent/data/load/tables.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/sql/query.h"
#include "agent/data/sql/transaction.h"
#include "agent/data/values/convert.h"
#include "agent/data/values/json.h"
#include "agent/data/values/types.h"
#include "arrow/array/builder_binary.h"
#include "arrow/record_batch.h"
#include "common/text.h"
#include "common/time.h"

namespace weir::agent {
namespace {

std::optional<std::string> FileOf(const Batch& batch) {
  return batch.file.empty() ? std::nullopt : std::optional(batch.file);
}

std::shared_ptr<arrow::Schema> FileColumns(const std::vector<std::string>& source) {
  arrow::FieldVector columns;
  for (const std::string& name : source) columns.push_back(arrow::field(name, arrow::utf8()));
  columns.insert(columns.end(), {arrow::field("reject_reason", arrow::utf8()),
                                 arrow::field("reject_file", arrow::utf8()),
                                 arrow::field("reject_line", arrow::int64())});
  return arrow::schema(std::move(columns));
}

std::shared_ptr<arrow::Schema> TableColumns() {
  return arrow::schema({{"session_id", arrow::int64()},
                        {"rejected_at", TimestampType(true)},
                        {"target", arrow::utf8()},
                        {"file", arrow::utf8()},
                        {"line", arrow::int64()},
                        {"reason", arrow::utf8()},
                        {"data", arrow::utf8()}});
}

absl::StatusOr<std::shared_ptr<arrow::RecordBatch>> ConvertAll(
    const arrow::RecordBatch& rows, const std::shared_ptr<arrow::Schema>& columns,
    absl::TimeZone zone) {
  WEIR_ASSIGN_OR_RETURN(Converted converted, ConvertBatch(rows, columns, zone));
  if (converted.misfits.empty()) return std::move(converted.rows);
  const Misfit& misfit = converted.misfits.front();
  return Invalid("column ", misfit.column, ": ", misfit.reason);
}

}  // namespace

std::string Located(const Batch& batch, const RefusedRow& row) {
  return absl::StrCat(batch.file.empty() ? "row " : batch.file + ":", row.line, ": ", row.reason);
}

absl::Status Rejects::Open(const arrow::Schema& source) {
  if (!job_.load.has_rejects()) return absl::OkStatus();
  source_names_ = source.field_names();
  source_names_.resize(std::max(source.num_fields() - TakenColumns(job_.load), 0));
  if (to_.file().empty()) {
    schema_ = TableColumns();
    WEIR_ASSIGN_OR_RETURN(spool_, CreateSpool(job_.context.data_dir(), schema_));
  } else {
    schema_ = FileColumns(source_names_);
    WEIR_ASSIGN_OR_RETURN(file_,
                          CreateFile(to_, job_.context.work_dir(), schema_, FileMode::kRejects));
  }
  return absl::OkStatus();
}

absl::Status Rejects::Take(const Batch& batch) {
  if (batch.refused.empty()) return absl::OkStatus();
  if (!job_.load.has_rejects()) {
    return Invalid(Located(batch, batch.refused.front()),
                   ". To load the other rows and set such ones aside, add `rejects`");
  }
  const v1::Rejects& rules = job_.load.rejects();
  v1::RowCounts& counts = job_.meter.counts();
  if (counts.rejected() == 0) job_.Say("first rejected: ", Located(batch, batch.refused.front()));
  std::vector<Cells> rows;
  for (const RefusedRow& row : batch.refused) {
    rows.push_back(file_ != nullptr ? FileRow(batch, row) : TableRow(batch, row));
    counts.set_rejected(counts.rejected() + 1);
    if (rules.has_max() && counts.rejected() > rules.max()) {
      WEIR_RETURN_IF_ERROR(Keep(rows));
      return Invalid("more rows were rejected than the ", WithCommas(rules.max()),
                     " that `rejects.max` allows; they are in ", TargetName(to_), ". The last is ",
                     Located(batch, row));
    }
  }
  return Keep(rows);
}

Rejects::Cells Rejects::FileRow(const Batch& batch, const RefusedRow& row) const {
  Cells cells = row.cells;
  // A row with too many cells keeps them all, in its last column.
  while (cells.size() > std::max<size_t>(source_names_.size(), 1)) {
    const std::string extra = cells.back().value_or("");
    cells.pop_back();
    cells.back() = absl::StrCat(cells.back().value_or(""), ",", extra);
  }
  cells.resize(source_names_.size());
  cells.insert(cells.end(), {row.reason, FileOf(batch), absl::StrCat(row.line)});
  return cells;
}

Rejects::Cells Rejects::TableRow(const Batch& batch, const RefusedRow& row) const {
  std::string data = "{";
  for (size_t i = 0; i < row.cells.size(); ++i) {
    if (i > 0) data += ',';
    AppendJsonString(i < source_names_.size() ? source_names_[i] : absl::StrCat(i + 1), data);
    data += ':';
    if (const std::optional<std::string>& cell = row.cells[i]) {
      AppendJsonString(ValidUtf8(*cell), data);
    } else {
      data += "null";
    }
  }
  return {absl::StrCat(job_.context.assignment().attempt().session_id()),
          InstantText(absl::Now()),
          TargetName(job_.load.to()),
          FileOf(batch),
          absl::StrCat(row.line),
          row.reason,
          data + "}"};
}

absl::Status Rejects::Keep(const std::vector<Cells>& rows) {
  arrow::FieldVector fields;
  arrow::ArrayVector columns;
  for (int i = 0; i < schema_->num_fields(); ++i) {
    arrow::StringBuilder texts;
    for (const Cells& row : rows) {
      const std::optional<std::string>& cell = row[i];
      WEIR_RETURN_IF_ARROW_ERROR(cell ? texts.Append(ValidUtf8(*cell)) : texts.AppendNull());
    }
    fields.push_back(schema_->field(i)->WithType(arrow::utf8()));
    WEIR_ASSIGN_OR_RETURN_ARROW(columns.emplace_back(), texts.Finish());
  }
  const auto texts = arrow::RecordBatch::Make(arrow::schema(fields), std::ssize(rows), columns);
  WEIR_ASSIGN_OR_RETURN(const auto typed, ConvertAll(*texts, schema_, job_.zone));
  return file_ != nullptr ? file_->Write(typed) : spool_->Write(typed);
}

absl::Status Rejects::Deliver(Connector* target) {
  const auto deliver = [&]() -> absl::Status {
    if (const std::unique_ptr<FileSink> file = std::move(file_)) {
      WEIR_RETURN_IF_ERROR(file->Finish());
      return file->Commit();
    }
    const std::unique_ptr<RowSpool> spool = std::move(spool_);
    if (spool == nullptr) return absl::OkStatus();
    WEIR_RETURN_IF_ERROR(spool->Finish());
    return WithDatabase(job_, to_.connection(), target, [&](Connector& database) -> absl::Status {
      // They are only ever added to, so they can do without a transaction.
      const bool enclosed = &database == target || !database.Can(Ability::kTransactions);
      Transaction transaction(database, enclosed);
      WEIR_RETURN_IF_ERROR(transaction.Begin());
      WEIR_RETURN_IF_ERROR(WriteTable(database, *spool));
      return transaction.Commit();
    });
  };
  return Within("rejects", deliver());
}

absl::Status Rejects::WriteTable(Connector& database, RowSource& rows) const {
  WEIR_ASSIGN_OR_RETURN(const TableName name, ParseTableName(to_.table(), database.dialect()));
  WEIR_ASSIGN_OR_RETURN(std::optional<Table> table, DescribeOrReserve(database, name));
  if (!table) {
    arrow::FieldVector folded = schema_->fields();
    for (auto& column : folded) column = column->WithName(database.dialect().Fold(column->name()));
    WEIR_ASSIGN_OR_RETURN(table, CreateTable(database, {name, folded}));
  }
  arrow::FieldVector fields;
  for (const std::string& column : schema_->field_names()) {
    WEIR_ASSIGN_OR_RETURN(const int home, NamedColumn(*table->columns, column, to_.table()));
    fields.push_back(table->columns->field(home));
  }
  const auto columns = arrow::schema(std::move(fields));
  WEIR_ASSIGN_OR_RETURN(const auto sink,
                        database.Write(table->name, columns, v1::WRITE_METHOD_BULK));
  while (true) {
    WEIR_ASSIGN_OR_RETURN(const auto batch, NextRows(rows));
    if (batch == nullptr) return sink->Finish();
    WEIR_ASSIGN_OR_RETURN(const auto typed, ConvertAll(*batch, columns, job_.zone));
    WEIR_RETURN_IF_ERROR(sink->Write(typed));
  }
}

}  // namespace weir::agent
