#include "agent/data/cubes/rollup_state.h"

#include <algorithm>
#include <map>

#include "agent/data/column.h"
#include "common/status.h"

namespace weir::agent {

absl::StatusOr<std::vector<RollupState>> ReadRollupStates(const CubeModel& model,
                                                          Connector& database) {
  std::vector<RollupState> states;
  if (model.rollups.empty()) return states;
  const Ledger ledger(database, model.facts.name);
  std::vector<RollupEntry> entries;
  std::map<std::string, StaleMarks> marks;
  WEIR_ASSIGN_OR_RETURN(const bool exists, ledger.Exists());
  if (exists) {
    WEIR_ASSIGN_OR_RETURN(entries, ledger.Entries());
    WEIR_ASSIGN_OR_RETURN(marks, ledger.Marks());
  }
  for (const RollupModel& rollup : model.rollups) {
    RollupState& state = states.emplace_back(&rollup);
    state.stale = marks[ledger.KeyOf(rollup.table)];
    const auto entry = std::ranges::find(entries, rollup.table, &RollupEntry::table);
    if (entry != entries.end()) state.entry = *entry;
    WEIR_ASSIGN_OR_RETURN(state.table, database.Describe(rollup.table));
    state.built = state.table && state.entry && state.entry->definition == rollup.definition &&
                  std::ranges::all_of(model.parts, [&](const StoredPart& part) {
                    return FindColumn(*state.table->columns, part.column).has_value();
                  });
  }
  return states;
}

}  // namespace weir::agent
