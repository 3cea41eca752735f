// Which sessions a `wait` step counts, and which of them it takes.
#pragma once

#include "absl/status/status.h"
#include "master/core/state.h"

namespace weir::master {

// Gives the waiter a barrier with its members. Fails if its filter matches nothing.
absl::Status ArmWait(State& state, Session& waiter, const v1::Wait& wait);

// A barrier takes the members that it judged or stopped. Others are left for a later one.
void TakeMembers(State& state, Session& waiter, const v1::Wait& wait);

}  // namespace weir::master
