// Finds the place of a failed step in a list that has been edited since.
#pragma once

#include <optional>

#include "master/core/session.h"

namespace weir::master {

struct Successor {
  uint32_t index;
  // It is the failed step, perhaps mended, and keeps its tries and children. Otherwise it is
  // another.
  bool carries_on;
};

// A step with a name of its own is found by that. Any other stands right after the steps that had
// finished. Returns nothing if that place is in doubt.
std::optional<Successor> FindSuccessor(StepList old_list, uint32_t failed, StepList new_list);

// Whether the items that one `start` was going through can be handed to the other's children.
bool TakesTheSameItems(const v1::Start& a, const v1::Start& b);

}  // namespace weir::master
