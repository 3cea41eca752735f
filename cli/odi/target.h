// The files of the project that an import adds to.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "cli/odi/report.h"
#include "common/odi/tree.h"
#include "weir/v1/project.pb.h"

namespace weir::odi {

// By the scenario's name.
using ScenarioTrees = std::map<std::string, Tree>;

// A fault in a scenario does not stand in the way, since the import may be what mends it.
absl::StatusOr<v1::Project> ReadTarget(const std::filesystem::path& dir);

// Adds to weir.yaml, and writes each scenario whose file nobody has edited.
absl::Status WriteTarget(const std::filesystem::path& dir, const Tree& additions,
                         const ScenarioTrees& scenarios, Report& report);

}  // namespace weir::odi
