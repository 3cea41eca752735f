// Enters a cube's rollups in the ledger, so that loads mark them from then on.
#pragma once

#include "absl/status/status.h"
#include "agent/data/cubes/rollup_state.h"

namespace weir::agent {

// In the ledger: the table is weir's, but matches no definition.
inline constexpr const char* kOutdatedDefinition = "outdated";

// Commits before a rollup is first built, and waits for the loads that began without knowing it.
absl::Status RegisterRollups(const CubeModel& model, Connector& database);

// Makes refreshes of one fact table take turns. Call it in a transaction.
absl::Status LockRollups(const CubeModel& model, Connector& database);

// Refuses a rollup whose name is that of a table that weir did not create for it.
absl::Status RefuseForeignTable(const RollupState& state);

}  // namespace weir::agent
