#include "agent/data/load/receipt.h"

#include <sstream>

#include "common/text.h"

namespace weir::agent {

Receipt Receipt::Of(const v1::RowCounts& counts) {
  return {absl::StrCat(counts.read(), " ", counts.written(), " ", counts.rejected())};
}

void Receipt::Adopt(LoadJob& job) const {
  uint64_t read = 0;
  uint64_t written = 0;
  uint64_t rejected = 0;
  std::istringstream(text) >> read >> written >> rejected;
  v1::RowCounts& counts = job.meter.counts();
  counts.set_read(read);
  counts.set_written(written);
  counts.set_inserted(written);
  counts.set_rejected(rejected);
  job.Say("an earlier attempt already appended these ", Counted(written, "row", "rows"),
          ", so this one changes nothing");
}

}  // namespace weir::agent
