// The markers of the appends to one file, kept in a hidden file beside it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "agent/data/load/job.h"
#include "agent/data/load/receipt.h"
#include "agent/data/rows.h"
#include "common/descriptor.h"

namespace weir::agent {

// After a line with its version, each append has a line: `INODE SIZE #MARKER RECEIPT`. The line is
// synced before the draft becomes the file, and gets its line break afterwards. So a line without
// one counts only if the file is that very draft.
class Journal {
 public:
  // Waits until no other append, from any process, has it open.
  static absl::StatusOr<std::unique_ptr<Journal>> Open(const std::filesystem::path& file,
                                                       const LoadJob& job);

  std::optional<Receipt> Find(std::string_view marker) const;
  // Commits a finished sink, and the marker with it.
  absl::Status Commit(FileSink& sink, std::string_view marker, const Receipt& receipt);

 private:
  Journal(std::filesystem::path path, Descriptor descriptor)
      : path_(std::move(path)), descriptor_(std::move(descriptor)) {}

  absl::Status Recover(const std::filesystem::path& file);
  absl::Status Append(std::string_view text);
  absl::Status Failure() const;

  const std::filesystem::path path_;
  const Descriptor descriptor_;
  std::string text_;
};

}  // namespace weir::agent
