#include "agent/data/load/new_files.h"

#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>

#include "common/limits.h"
#include "common/status.h"
#include "common/text.h"

// A file's entry is `SIZE MODIFIED CHECKSUM`. The checksum tells a file that was only sent again
// from one that changed, and is compared only if the time differs.

namespace weir::agent {
namespace {

std::string EntryName(const InputFile& file) {
  return ValidUtf8(std::filesystem::path(file.name).lexically_normal().string());
}

std::string Stamp(int64_t size, absl::Time modified) {
  return absl::StrCat(size, " ", absl::ToUnixMicros(modified), " ");
}

absl::StatusOr<std::string> Checksum(const InputFile& file) {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> hash(XXH3_createState(),
                                                                      XXH3_freeState);
  XXH3_64bits_reset(hash.get());
  std::ifstream input(file.path, std::ios::binary);
  std::string block(64 * kKiB, '\0');
  while (input.read(block.data(), std::ssize(block)) || input.gcount() > 0) {
    XXH3_64bits_update(hash.get(), block.data(), input.gcount());
  }
  if (!input.eof()) return absl::ErrnoToStatus(errno, "cannot read " + file.name);
  return absl::StrCat(absl::Hex(XXH3_64bits_digest(hash.get()), absl::kZeroPad16));
}

}  // namespace

absl::Status KeepNewFiles(std::vector<InputFile>& files, State& state) {
  std::vector<std::string> names(files.size());
  std::ranges::transform(files, names.begin(), EntryName);
  WEIR_ASSIGN_OR_RETURN(const State::Entries loaded, state.FindEach(State::kFile, names));
  std::vector<InputFile> fresh;
  for (size_t i = 0; i < files.size(); ++i) {
    InputFile& file = files[i];
    const auto entry = loaded.find(names[i]);
    if (entry == loaded.end()) {
      fresh.push_back(std::move(file));
    } else if (!entry->second.starts_with(Stamp(file.size, file.modified))) {
      WEIR_ASSIGN_OR_RETURN(const std::string checksum, Checksum(file));
      if (entry->second.ends_with(checksum)) continue;
      return Refused(file.name, " has changed since it was loaded, and `new_only` loads a file ",
                     "once. Put its new rows in a file with another name, and move this one away");
    }
  }
  files = std::move(fresh);
  return absl::OkStatus();
}

absl::Status RecordFiles(const std::vector<InputFile>& files, State& state) {
  State::Entries entries;
  for (const InputFile& file : files) {
    WEIR_ASSIGN_OR_RETURN(const std::string checksum, Checksum(file));
    const std::string stamp = Stamp(file.size, file.modified);
    struct stat now{};
    if (stat(file.path.c_str(), &now) != 0 ||
        Stamp(now.st_size, absl::TimeFromTimespec(now.st_mtim)) != stamp) {
      return Refused(file.name, " changed while it was read; `stable_for` leaves out files that ",
                     "are still being written");
    }
    entries[EntryName(file)] = stamp + checksum;
  }
  return state.Add(State::kFile, entries);
}

}  // namespace weir::agent
