// Small rules about the steps that a session is in, and their deadlines.
#pragma once

#include "absl/functional/function_ref.h"
#include "master/core/state.h"

namespace weir::master {

// Adds a frame for the step at `index` of the innermost list.
void EnterStep(Session& session, uint32_t index);
// Stores the current step as ended, and returns the frame that it had.
v1::Frame LeaveStep(State& state, Session& session, const v1::Outcome& outcome);
// Makes the frame ready for another attempt.
void ClearAttempt(v1::Frame& frame);
// Forgets what the session kept in memory for the attempt.
void EndAttempt(Session& session);

// The children that the current step has made, oldest first.
void ForEachOwnChild(const State& state, const Session& session,
                     absl::FunctionRef<void(SessionId, const v1::ChildRecord&)> visit);

void MarkSessionRunning(State& state, Session& session);
void MarkStepRunning(State& state, Session& session);
void StartStepTimeout(const State& state, v1::Frame& frame, const v1::Step& step);
// For the blocks around the current step.
void StartBlockTimeouts(const State& state, Session& session);

// The current step must end: by a stop, or a timeout of the session, a block or the step.
bool IsInterrupted(const Session& session);
// The same, leaving out the step's own timeout, after which `retry` and `on_error` still apply.
bool IsInterruptedFromOutside(const Session& session);

void Pause(const State& state, Session& session, absl::Duration duration);
// While the step's pause lasts, this shows "`what`, at TIME" as the reason.
bool IsPaused(const State& state, Session& session, std::string_view what);

// Sets the session's timer to the first of its deadlines and pauses.
void SetTimer(State& state, Session& session);

}  // namespace weir::master
