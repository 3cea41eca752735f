// The parameters that a session is started with.
#pragma once

#include "absl/status/status.h"
#include "common/value.h"
#include "master/core/session.h"

namespace weir::master {

// Gives the session its scenario's parameters, from `given` and the defaults. A name may also be
// a variable of the project, which then has that value in this session.
absl::Status BindParameters(Session& session, const NamedValues& given);

}  // namespace weir::master
