#include "agent/steps/rollup.h"

#include "agent/data/cubes/refresh.h"
#include "agent/steps/open_cube.h"

namespace weir::agent {

absl::Status RunRollup(StepContext& context, v1::Result& result) {
  const v1::Rollup& step = context.assignment().step().rollup();
  std::optional<Days> window;
  if (!step.from().empty() || !step.to().empty()) {
    WEIR_ASSIGN_OR_RETURN(window, ParseWindow(step.from(), step.to()));
  }
  if (context.assignment().full_refresh()) window = Days();
  return WithCube(step.cube(), context, [&](const CubeModel& model, Connector& database) {
    const v1::Cube& cube = *model.cube;
    result.add_reads(absl::StrCat(cube.connection(), ".", cube.table()));
    for (const RollupModel& rollup : model.rollups) {
      result.add_writes(absl::StrCat(cube.connection(), ".", rollup.name));
    }
    const absl::StatusOr<Refreshed> done = RefreshRollups(model, window, database);
    if (!done.ok()) return done.status();
    for (const std::string& line : done->lines) context.Write(line + "\n");
    v1::RowCounts& counts = *result.mutable_rows();
    counts.set_written(done->inserted);
    counts.set_inserted(done->inserted);
    counts.set_deleted(done->deleted);
    return absl::OkStatus();
  });
}

}  // namespace weir::agent
