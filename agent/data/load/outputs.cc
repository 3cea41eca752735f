#include "agent/data/load/outputs.h"

#include <filesystem>
#include <vector>

#include "absl/strings/match.h"
#include "agent/data/connections/connections.h"
#include "common/status.h"

namespace weir::agent {
namespace {

struct Destination {
  std::string_view field;
  const v1::Target* to;
};

std::vector<Destination> DestinationsOf(const v1::Load& load) {
  std::vector<Destination> all = {{"to", &load.to()}};
  if (load.has_rejects()) all.push_back({"rejects", &load.rejects().to()});
  for (const v1::Lookup& lookup : load.lookups()) {
    if (lookup.no_match().has_to()) all.push_back({"no_match", &lookup.no_match().to()});
  }
  return all;
}

std::filesystem::path RealPathOf(const LoadJob& job, const v1::Target& to) {
  const std::filesystem::path path = job.context.work_dir() / to.file();
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, error);
  return error ? path : real;
}

}  // namespace

std::string TargetName(const v1::Target& to) {
  return to.file().empty() ? absl::StrCat(to.connection(), ".", to.table()) : to.file();
}

bool SameTarget(const LoadJob& job, const v1::Target& a, const v1::Target& b) {
  if (a.connection() != b.connection()) return false;
  if (a.file().empty()) return absl::EqualsIgnoreCase(a.table(), b.table());
  return a.file() == b.file() || RealPathOf(job, a) == RealPathOf(job, b);
}

absl::Status RefuseSharedOutputs(const LoadJob& job) {
  const std::vector<Destination> all = DestinationsOf(job.load);
  for (size_t i = 0; i < all.size(); ++i) {
    for (const Destination& earlier : std::span(all).first(i)) {
      if (earlier.field == all[i].field || !SameTarget(job, *earlier.to, *all[i].to)) continue;
      return Invalid(all[i].field, ": the load already writes ", TargetName(*all[i].to),
                     "; name another target");
    }
  }
  return absl::OkStatus();
}

absl::Status RefuseOutputsAmong(std::span<const InputFile> sources, const LoadJob& job) {
  for (const auto& [field, to] : DestinationsOf(job.load)) {
    if (to->file().empty()) continue;
    const std::filesystem::path written = job.context.work_dir() / to->file();
    for (const InputFile& source : sources) {
      std::error_code missing;
      if (!std::filesystem::equivalent(source.path, written, missing)) continue;
      if (to == &job.load.to() && source.name == job.load.from().file()) continue;
      return Refused("the load reads ", source.name, ", which its `", field,
                     "` also writes, so rows would be lost or doubled; write that file where ",
                     job.load.from().file(), " does not match it");
    }
  }
  return absl::OkStatus();
}

absl::Status WithDatabase(const LoadJob& job, std::string_view connection, Connector* target,
                          absl::FunctionRef<absl::Status(Connector&)> use) {
  if (target != nullptr && SameConnection(connection, job.load.to().connection(), job.context)) {
    return use(*target);
  }
  WEIR_ASSIGN_OR_RETURN(const auto own, OpenConnection::Named(connection, job.context));
  // A second writer of one file database would wait for the first for ever.
  const bool same = target != nullptr && target->identity() == own->database().identity();
  return use(same ? *target : own->database());
}

}  // namespace weir::agent
