// What steps wrote: from the agents, and to those who read it.
#pragma once

#include "master/server/api/backend.h"
#include "master/server/api/call.h"
#include "weir/v1/agent_service.pb.h"
#include "weir/v1/master_service.pb.h"

namespace weir::master {

// Drops output for an attempt that is over, or that belongs to an agent with another token.
absl::StatusOr<v1::SendOutputResponse> SendOutput(Backend& backend, const Call& call,
                                                  const v1::SendOutputRequest& request);

// Sends what is stored, session after session by rising id. With `follow`, new output comes next.
absl::Status ReadLogs(Backend& backend, const Call& call, const v1::ReadLogsRequest& request,
                      Reply<v1::ReadLogsResponse> reply);

}  // namespace weir::master
