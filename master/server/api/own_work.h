// An agent may act only for the work that it was given.
#pragma once

#include "master/records/key_value.h"
#include "master/server/api/call.h"
#include "weir/v1/work.pb.h"

namespace weir::master {

// Whether the attempt is open, and its agent last joined with the token of this call. An assignment
// is committed before it is sent, so the repository knows every one that is out.
bool IsOwnWork(const KeyValueView& view, const Call& call, const v1::Attempt& attempt);

}  // namespace weir::master
