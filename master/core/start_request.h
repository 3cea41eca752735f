// A user's request to start a session. One with an id may be repeated, and starts nothing new.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "master/core/state.h"

namespace weir::master {

absl::StatusOr<v1::StartSessionResponse> StartOnce(State& state,
                                                   const v1::StartSessionRequest& request,
                                                   std::string_view who);

}  // namespace weir::master
