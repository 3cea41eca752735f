// Writes Parquet. The format cannot be appended to, so an earlier file's rows are written again.

#include <utility>

#include "agent/data/arrow_status.h"
#include "agent/data/files/parquet_file.h"
#include "agent/data/files/writers.h"
#include "agent/data/values/convert.h"
#include "agent/data/values/types.h"
#include "arrow/api.h"
#include "arrow/io/interfaces.h"
#include "arrow/util/byte_size.h"
#include "common/limits.h"
#include "parquet/arrow/writer.h"

namespace weir::agent {
namespace {

// A row group's batches are held until it is complete, and then encoded column by column: one
// column's dictionary and page stay in the processor's cache, and need the only buffers.
constexpr int64_t kRowGroupBytes = 16 * kMiB;
// So that many tiny batches fill a group too.
constexpr int64_t kBytesAroundAnArray = 512;

std::shared_ptr<parquet::WriterProperties> Properties(const arrow::Schema& columns) {
  parquet::WriterProperties::Builder builder;
  builder.compression(parquet::Compression::SNAPPY)
      ->enable_store_decimal_as_integer()
      ->enable_page_checksum()
      ->disable_dictionary()
      ->dictionary_pagesize_limit(64 * kKiB)
      ->data_pagesize(256 * kKiB);
  // For numbers, a dictionary takes much time and saves little space.
  for (const auto& column : columns.fields()) {
    if (column->type()->id() == arrow::Type::STRING) builder.enable_dictionary(column->name());
  }
  return builder.build();
}

class ParquetWriter : public RowSink {
 public:
  explicit ParquetWriter(WriteJob job) : job_(std::move(job)) {}

  absl::Status Begin() {
    arrow::FieldVector columns;
    for (const auto& column : job_.columns->fields()) {
      sources_.emplace_back(columns.size());
      columns.push_back(WithTraits(column->WithNullable(true), {.kind = TraitsOf(*column).kind}));
    }
    return Open(arrow::schema(std::move(columns)));
  }

  absl::Status Continue() {
    WEIR_ASSIGN_OR_RETURN(ParquetFile earlier, ParquetFile::Open(*job_.earlier, std::nullopt));
    for (const auto& column : earlier.schema()->fields()) {
      const bool nested = arrow::is_nested(column->type()->id());
      if (!nested && !arrow::is_interval(column->type()->id())) continue;
      return Invalid("nothing can be appended, because the column ", column->name(),
                     nested ? " is nested" : " is an INTERVAL");
    }
    WEIR_ASSIGN_OR_RETURN(sources_, MatchColumns(earlier.schema()->field_names(), *job_.columns));
    WEIR_RETURN_IF_ERROR(Open(earlier.standard_schema()));
    while (true) {
      WEIR_ASSIGN_OR_RETURN(const std::shared_ptr<arrow::RecordBatch> rows, earlier.Next());
      if (!rows) return absl::OkStatus();
      WEIR_ASSIGN_OR_RETURN(const Converted kept,
                            ConvertBatch(*rows, schema_, absl::UTCTimeZone()));
      if (!kept.misfits.empty()) {
        return Invalid("nothing can be appended, because its rows cannot be kept exactly: column ",
                       kept.misfits[0].column, ": ", kept.misfits[0].reason);
      }
      WEIR_RETURN_IF_ERROR(Add(kept.rows));
    }
  }

  absl::Status Write(const std::shared_ptr<arrow::RecordBatch>& rows) override {
    arrow::ArrayVector columns(sources_.size());
    for (int i = 0; i < schema_->num_fields(); ++i) {
      if (const std::optional<int> source = sources_[i]) {
        columns[i] = rows->column(*source);
      } else {
        WEIR_ASSIGN_OR_RETURN_ARROW(
            columns[i], arrow::MakeArrayOfNull(schema_->field(i)->type(), rows->num_rows()));
      }
    }
    return Add(arrow::RecordBatch::Make(schema_, rows->num_rows(), std::move(columns)));
  }

  absl::Status Finish() override {
    WEIR_RETURN_IF_ERROR(WriteGroup());
    WEIR_RETURN_IF_ARROW_ERROR(writer_->Close());
    return FromArrow(job_.out->Close());
  }

 private:
  absl::Status Open(std::shared_ptr<arrow::Schema> schema) {
    schema_ = std::move(schema);
    // The stored schema keeps each column's TextKind.
    WEIR_ASSIGN_OR_RETURN_ARROW(
        writer_, parquet::arrow::FileWriter::Open(
                     *schema_, arrow::default_memory_pool(), job_.out, Properties(*schema_),
                     parquet::ArrowWriterProperties::Builder().store_schema()->build()));
    return absl::OkStatus();
  }

  absl::Status Add(const std::shared_ptr<arrow::RecordBatch>& rows) {
    if (rows->num_rows() == 0) return absl::OkStatus();
    WEIR_ASSIGN_OR_RETURN_ARROW(const int64_t bytes, arrow::util::ReferencedBufferSize(*rows));
    group_.push_back(rows);
    group_bytes_ += bytes + rows->num_columns() * kBytesAroundAnArray;
    return group_bytes_ < kRowGroupBytes ? absl::OkStatus() : WriteGroup();
  }

  absl::Status WriteGroup() {
    if (group_.empty()) return absl::OkStatus();
    WEIR_ASSIGN_OR_RETURN_ARROW(const auto rows,
                                arrow::Table::FromRecordBatches(std::exchange(group_, {})));
    group_bytes_ = 0;
    return FromArrow(writer_->WriteTable(*rows, rows->num_rows()));
  }

  WriteJob job_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::optional<int>> sources_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  arrow::RecordBatchVector group_;
  int64_t group_bytes_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RowSink>> OpenParquetWriter(const WriteJob& job) {
  auto writer = std::make_unique<ParquetWriter>(job);
  WEIR_RETURN_IF_ERROR(job.earlier ? writer->Continue() : writer->Begin());
  return writer;
}

}  // namespace weir::agent
