// The places that one load writes: its target, its rejects and its `no_match` targets.
#pragma once

#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "agent/data/connector.h"
#include "agent/data/files/glob.h"
#include "agent/data/load/job.h"

namespace weir::agent {

// A file's path, or `connection.table`.
std::string TargetName(const v1::Target& to);

bool SameTarget(const LoadJob& job, const v1::Target& a, const v1::Target& b);

// Refuses outputs of which one would overwrite another. Lookups may share a `no_match` target.
absl::Status RefuseSharedOutputs(const LoadJob& job);

// Refuses a source file that the load would overwrite with its bad rows, and a glob that picks up
// what the load wrote last time. A file that is named outright may be its own target.
absl::Status RefuseOutputsAmong(std::span<const InputFile> sources, const LoadJob& job);

// Gives `use` the database of `connection`: `target`, which is the load's own and may be null, if
// that is the same one.
absl::Status WithDatabase(const LoadJob& job, std::string_view connection, Connector* target,
                          absl::FunctionRef<absl::Status(Connector&)> use);

}  // namespace weir::agent
