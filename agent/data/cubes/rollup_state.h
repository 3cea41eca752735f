// What the database holds of a cube's rollups: their tables, entries and stale days.
#pragma once

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "agent/data/cubes/model.h"
#include "agent/data/ledger/ledger.h"

namespace weir::agent {

struct RollupState {
  const RollupModel* rollup = nullptr;
  std::optional<RollupEntry> entry;
  std::optional<Table> table;
  StaleMarks stale;

  // Whether its table was built by today's definition.
  bool built = false;
};

// In the order of the model's rollups.
absl::StatusOr<std::vector<RollupState>> ReadRollupStates(const CubeModel& model,
                                                          Connector& database);

}  // namespace weir::agent
