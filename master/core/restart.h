// Resumes a failed tree in place: only what did not succeed runs again.
#pragma once

#include "absl/status/statusor.h"
#include "master/core/state.h"

namespace weir::master {

// Returns the highest session that it resumed: the one asked for, or an ancestor that it failed.
absl::StatusOr<SessionId> Restart(State& state, const v1::RestartSessionRequest& request);

// For a retry of a `start` or `parallel` step.
void ReviveOwnChildren(State& state, Session& session);

}  // namespace weir::master
