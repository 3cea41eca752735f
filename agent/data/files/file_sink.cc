#include "agent/data/files/file_sink.h"

#include <fcntl.h>

#include <utility>

#include "agent/data/arrow_status.h"
#include "agent/data/files/draft.h"
#include "agent/data/files/format.h"
#include "agent/data/files/parquet_file.h"
#include "agent/data/files/writers.h"
#include "arrow/io/compressed.h"
#include "arrow/io/file.h"
#include "arrow/type.h"
#include "arrow/util/compression.h"

namespace weir::agent {
namespace {

bool HasContent(const std::filesystem::path& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  return !error && size > 0;
}

absl::StatusOr<std::unique_ptr<RowSink>> OpenWriter(FileFormat format, const WriteJob& job,
                                                    const v1::Target& to, FileMode mode) {
  if (format == FileFormat::kParquet) return OpenParquetWriter(job);
  if (format == FileFormat::kJson || format == FileFormat::kJsonLines) {
    return OpenJsonWriter(job, /*as_array=*/format == FileFormat::kJson);
  }
  return OpenCsvWriter(job, to, /*for_spreadsheets=*/mode == FileMode::kRejects);
}

class DraftSink : public FileSink {
 public:
  explicit DraftSink(std::string name) : name_(std::move(name)) {}

  absl::Status Open(const v1::Target& to, const std::filesystem::path& work_dir,
                    const std::shared_ptr<arrow::Schema>& columns, FileMode mode) {
    const FileFormat format = FormatOf(to.file());
    if (format == FileFormat::kUnknown || format == FileFormat::kForeign) {
      return Invalid(
          "the name must end in .parquet, or in .csv, .tsv, .json or .jsonl, which .gz "
          "or .zst may follow");
    }
    const std::filesystem::path path = work_dir / to.file();
    WEIR_ASSIGN_OR_RETURN(draft_, Draft::Create(path, mode == FileMode::kRejects));
    WriteJob job{.columns = columns};
    if (mode == FileMode::kAppend && HasContent(path)) job.earlier = path;
    WEIR_ASSIGN_OR_RETURN_ARROW(job.out, arrow::io::FileOutputStream::Open(fcntl(
                                             draft_->descriptor().get(), F_DUPFD_CLOEXEC, 0)));
    WEIR_ASSIGN_OR_RETURN(codec_, CodecOf(to.file()));
    if (codec_) {
      WEIR_ASSIGN_OR_RETURN_ARROW(job.out,
                                  arrow::io::CompressedOutputStream::Make(codec_.get(), job.out));
    }
    WEIR_ASSIGN_OR_RETURN(writer_, OpenWriter(format, job, to, mode));
    return absl::OkStatus();
  }

  const std::filesystem::path& draft() const override { return draft_->path(); }

  absl::Status Write(const std::shared_ptr<arrow::RecordBatch>& rows) override {
    draft_->WriteBehind();
    return Within(name_, writer_->Write(rows));
  }

  absl::Status Finish() override {
    WEIR_RETURN_IF_ERROR(Within(name_, writer_->Finish()));
    return Within(name_, draft_->Sync());
  }

  absl::Status Commit() override { return Within(name_, draft_->Commit()); }

 private:
  std::string name_;
  std::unique_ptr<Draft> draft_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::unique_ptr<RowSink> writer_;
};

absl::StatusOr<std::shared_ptr<arrow::Schema>> ColumnsIn(
    const std::filesystem::path& path, const v1::Target& to,
    const std::shared_ptr<arrow::Schema>& columns) {
  const FileFormat format = FormatOf(path);
  if (format == FileFormat::kCsv || format == FileFormat::kTsv) {
    WEIR_ASSIGN_OR_RETURN(const CsvLayout layout, LayoutForAppend(path, to, *columns));
    if (!layout.names.empty()) WEIR_RETURN_IF_ERROR(MatchColumns(layout.names, *columns).status());
  }
  if (format != FileFormat::kParquet) return columns;
  WEIR_ASSIGN_OR_RETURN(const ParquetFile file, ParquetFile::Open(path, 1));
  WEIR_ASSIGN_OR_RETURN(const auto sources, MatchColumns(file.schema()->field_names(), *columns));
  arrow::FieldVector fields(columns->num_fields());
  for (int i = 0; i < file.schema()->num_fields(); ++i) {
    if (const std::optional<int> source = sources[i]) {
      fields[*source] = file.standard_schema()->field(i);
    }
  }
  return arrow::schema(std::move(fields));
}

}  // namespace

absl::StatusOr<std::shared_ptr<arrow::Schema>> ColumnsForAppend(
    const v1::Target& to, const std::filesystem::path& work_dir,
    const std::shared_ptr<arrow::Schema>& columns) {
  if (!HasContent(work_dir / to.file())) return columns;
  auto found = ColumnsIn(work_dir / to.file(), to, columns);
  WEIR_RETURN_IF_ERROR(Within(to.file(), found.status()));
  return found;
}

absl::StatusOr<std::unique_ptr<FileSink>> CreateFile(const v1::Target& to,
                                                     const std::filesystem::path& work_dir,
                                                     const std::shared_ptr<arrow::Schema>& columns,
                                                     FileMode mode) {
  auto sink = std::make_unique<DraftSink>(to.file());
  WEIR_RETURN_IF_ERROR(Within(to.file(), sink->Open(to, work_dir, columns, mode)));
  return sink;
}

}  // namespace weir::agent
