// One file of a source, in any format.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "agent/data/files/file_source.h"
#include "agent/data/files/survey.h"
#include "agent/data/rows.h"
#include "agent/data/values/convert.h"

namespace weir::agent {

// What all files of a source share. It outlives their readers.
struct ReadSettings {
  v1::Source from;
  FileReadOptions options;
  GivenType given_type;
};

// Holds the file open only during Inspect and while its rows are read. Errors do not name it.
class FileReader {
 public:
  virtual ~FileReader() = default;

  // The file's columns, each with its given type or else the type of its content.
  virtual absl::StatusOr<arrow::FieldVector> Inspect() = 0;
  // `columns` are those of Inspect, perhaps with wider types. This reader outlives the result.
  virtual absl::StatusOr<std::unique_ptr<RowSource>> Read(
      const std::shared_ptr<arrow::Schema>& columns) = 0;
};

std::unique_ptr<FileReader> MakeTextReader(const InputFile& file, const ReadSettings& settings);
std::unique_ptr<FileReader> MakeParquetReader(const InputFile& file, const ReadSettings& settings);

}  // namespace weir::agent
