// One published, immutable state of the project.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/time.h"
#include "weir/v1/repository.pb.h"

namespace weir::master {

class Revision {
 public:
  Revision(uint64_t number, v1::RevisionRecord record)
      : number_(number), record_(std::move(record)) {}

  uint64_t number() const { return number_; }
  const v1::Project& project() const { return record_.project(); }
  const std::string& digest() const { return record_.digest(); }
  absl::Time published_at() const { return FromProto(record_.published_at()); }
  const std::string& published_by() const { return record_.published_by(); }

  absl::StatusOr<const v1::Scenario*> FindScenario(std::string_view name) const;
  const std::string& VersionOf(const v1::Scenario& scenario) const;

  // The empty context, which is the project's defaults, always exists.
  absl::Status CheckContext(std::string_view context) const;
  absl::StatusOr<const v1::Connection*> FindConnection(std::string_view name,
                                                       std::string_view context) const;

 private:
  uint64_t number_;
  v1::RevisionRecord record_;
};

// The file at `path`, or all files in the folder at `path`.
std::vector<const v1::PublishedFile*> FilesAt(const v1::Project& project, std::string_view path);

}  // namespace weir::master
