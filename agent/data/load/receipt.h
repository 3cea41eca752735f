// What an append's marker remembers, for the attempt that finds it.
#pragma once

#include <string>

#include "agent/data/load/job.h"

namespace weir::agent {

struct Receipt {
  static Receipt Of(const v1::RowCounts& counts);
  // Makes the job report what the earlier attempt did.
  void Adopt(LoadJob& job) const;

  std::string text;
};

}  // namespace weir::agent
