// Short ways to say how a step ended.
#pragma once

#include <optional>

#include "absl/strings/str_cat.h"
#include "weir/v1/repository.pb.h"

namespace weir::master {

// Empty while the step goes on.
using MaybeOutcome = std::optional<v1::Outcome>;

inline bool IsDone(const MaybeOutcome& outcome) {
  return outcome && outcome->status() == v1::STATUS_DONE;
}

template <typename... Parts>
v1::Outcome MakeOutcome(v1::Status status, const Parts&... error) {
  v1::Outcome outcome;
  outcome.set_status(status);
  outcome.set_error(absl::StrCat(error...));
  return outcome;
}

inline v1::Outcome Done() { return MakeOutcome(v1::STATUS_DONE); }
inline v1::Outcome Cancelled() { return MakeOutcome(v1::STATUS_CANCELLED); }

template <typename... Parts>
v1::Outcome Failed(const Parts&... error) {
  return MakeOutcome(v1::STATUS_FAILED, error...);
}

}  // namespace weir::master
