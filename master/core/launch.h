// Makes new sessions: roots, children, and the entries of `parallel`.
#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "master/core/state.h"
#include "weir/v1/command.pb.h"

namespace weir::master {

absl::StatusOr<SessionId> LaunchRoot(State& state, const v1::StartSessionRequest& request,
                                     std::string_view who);

// These two make a session that does not exist until it is passed to LaunchChild.
absl::StatusOr<std::unique_ptr<Session>> DraftChild(State& state, const Session& parent,
                                                    const v1::Start& start);
std::unique_ptr<Session> DraftEntry(const State& state, const Session& parent,
                                    const v1::Step& entry);

// Launches a child of the parent's current step. With `max_parallel`, only so many of that step's
// children are admitted at a time.
const Session* LaunchChild(State& state, Session& parent, std::unique_ptr<Session> child,
                           std::optional<uint32_t> max_parallel);

// For a session that has not had its first turn.
void AddGate(Session& session, std::string name, uint32_t limit);

// Refuses `more` children if the parent would pass a limit.
absl::Status CheckRoomForChildren(const Session& parent, uint64_t more, v1::Mode mode);

}  // namespace weir::master
