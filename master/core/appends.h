// An `append` adds its rows once in a session, whatever retries and restarts happen. Only a loop
// around it, by `next` or `on_error`, makes it add them again.
#pragma once

#include <string>

#include "master/core/outcome.h"
#include "master/core/session.h"

namespace weir::master {

// The key of the current step's marker in its target.
std::string MarkerOf(const Session& session);

// The outcome of the current step, if it is an append that has already finished in this lap.
MaybeOutcome OutcomeOfRepeatedAppend(const Session& session);

void NoteAppendFinished(Session& session);
// The session has left the last of these steps, and jumps back to the first.
void BeginLap(Session& session, StepList loop);

}  // namespace weir::master
