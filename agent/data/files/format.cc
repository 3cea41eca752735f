#include "agent/data/files/format.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "agent/data/arrow_status.h"
#include "arrow/util/compression.h"

namespace weir::agent {
namespace {

constexpr std::pair<std::string_view, FileFormat> kEndings[] = {
    {".csv", FileFormat::kCsv},         {".txt", FileFormat::kCsv},
    {".dat", FileFormat::kCsv},         {".tsv", FileFormat::kTsv},
    {".tab", FileFormat::kTsv},         {".json", FileFormat::kJson},
    {".jsonl", FileFormat::kJsonLines}, {".ndjson", FileFormat::kJsonLines},
    {".parquet", FileFormat::kParquet}, {".pq", FileFormat::kParquet},
    {".xlsx", FileFormat::kForeign},    {".xls", FileFormat::kForeign},
    {".ods", FileFormat::kForeign},     {".xml", FileFormat::kForeign},
    {".zip", FileFormat::kForeign},     {".tar", FileFormat::kForeign},
    {".bz2", FileFormat::kForeign},     {".xz", FileFormat::kForeign},
    {".avro", FileFormat::kForeign},    {".orc", FileFormat::kForeign},
};

std::string Ending(const std::filesystem::path& path) {
  return absl::AsciiStrToLower(path.extension().string());
}

}  // namespace

FileFormat FormatOf(const std::filesystem::path& path) {
  const bool compressed = Ending(path) == ".gz" || Ending(path) == ".zst";
  const std::string ending = Ending(compressed ? path.stem() : path);
  for (const auto& [known, format] : kEndings) {
    if (ending != known) continue;
    return compressed && format == FileFormat::kParquet ? FileFormat::kForeign : format;
  }
  return FileFormat::kUnknown;
}

absl::StatusOr<std::unique_ptr<arrow::util::Codec>> CodecOf(const std::filesystem::path& path) {
  // Compressing takes longer than all the rest of a load. On rows of sales this is over four times
  // as fast as the gzip program's 6, for files that are an eighth larger.
  constexpr int kGzipLevel = 1;
  using arrow::util::Codec;
  if (Ending(path) == ".gz") return FromArrow(Codec::Create(arrow::Compression::GZIP, kGzipLevel));
  if (Ending(path) == ".zst") return FromArrow(Codec::Create(arrow::Compression::ZSTD));
  return nullptr;
}

absl::StatusOr<std::string> DelimiterOf(std::string_view option, FileFormat format) {
  if (option.empty()) return format == FileFormat::kTsv ? "\t" : ",";
  if (option == "tab" || option == "\\t") return "\t";
  if (option.find_first_of("\"\r\n") != std::string_view::npos) {
    return Invalid("`delimiter` cannot hold a quote or a line break");
  }
  return std::string(option);
}

}  // namespace weir::agent
