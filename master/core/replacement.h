// A session that goes back over its steps starts their children anew. The old ones, ended or not,
// are replaced: no barrier judges them, and nothing runs them again.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "master/core/state.h"

namespace weir::master {

// A child behind a skipped barrier is no more judged either, but no other does its work.
bool WasStartedAnew(const v1::ChildRecord& child);
void MarkStartedAnew(v1::ChildRecord& child);

// The ancestor that has started this session anew, or one between them.
std::optional<v1::Session> FindReplacer(const State& state, SessionId id);

// For the retry of the current step, a `steps` block: replaces the children of its earlier tries,
// and gives back those that their barriers took.
void UndoTriesOfBlock(State& state, Session& session);

inline constexpr uint32_t kNoStep = std::numeric_limits<uint32_t>::max();

// For a session that was moved to another step: the number of the first finished step that it will
// go over again, in the last lap of any loop.
uint32_t FirstStepToRedo(const State& state, const Session& session);

}  // namespace weir::master
