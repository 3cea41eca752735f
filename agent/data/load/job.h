// What all parts of one running load share.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "agent/data/load/meter.h"
#include "agent/data/rows.h"
#include "agent/steps/note.h"
#include "agent/steps/step_context.h"
#include "common/limits.h"
#include "common/status.h"

namespace weir::agent {

class Lookups;

struct LoadJob {
  LoadJob(StepContext& step, const v1::Load& definition, absl::TimeZone project_zone)
      : context(step), load(definition), zone(project_zone), meter(step) {}

  // Adds a note to the step's log.
  template <typename... Parts>
  void Say(const Parts&... parts) const {
    WriteNote(context, absl::StrCat(parts...));
  }

  // For each of the pipeline's two queues.
  int64_t queue_bytes() const {
    constexpr uint64_t kDefaultBuffer = 64 * kMiB;
    const v1::Tuning& tuning = load.tuning();
    return static_cast<int64_t>((tuning.has_buffer() ? tuning.buffer() : kDefaultBuffer) / 2);
  }

  // A rejected row's key is still in the source, but may be the very value that cannot be read.
  bool withholds_deletes() { return load.deletes() && meter.counts().rejected() > 0; }
  bool deletes_missing_keys() { return load.deletes() && !withholds_deletes(); }

  // The error for a load with no rows to write that would delete some.
  absl::Status RefuseEmptying(std::string_view target) {
    std::string_view cause =
        meter.counts().read() > 0 ? "no row had a match" : "the source is empty";
    if (meter.counts().rejected() > 0) cause = "every row was rejected";
    return Refused(cause, ", so the load would only delete rows of ", target,
                   "; if that may happen, say `allow_empty: true`");
  }

  StepContext& context;
  const v1::Load& load;
  const absl::TimeZone zone;
  Meter meter;
  // Null if it has none.
  Lookups* lookups = nullptr;
  // In place of `from`, for the load that writes what another has set aside.
  std::unique_ptr<RowSource> given_rows;

  // The database did the work, and no row passed through the agent.
  bool pushed_down = false;
  // The COMMIT got no answer.
  bool outcome_unknown = false;
};

}  // namespace weir::agent
