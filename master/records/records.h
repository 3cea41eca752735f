// Typed reads of the repository, for the core and for queries on a snapshot.
#pragma once

#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/log/check.h"
#include "common/session_status.h"
#include "master/records/key_value.h"
#include "master/records/keys.h"
#include "weir/v1/repository.pb.h"

namespace weir::master {

template <typename Record>
Record Parse(std::string_view bytes) {
  Record record;
  QCHECK(record.ParseFromString(bytes))
      << "the repository holds a damaged " << record.GetTypeName() << "; `weir restore` a backup";
  return record;
}

template <typename Record>
std::optional<Record> Read(const KeyValueView& view, std::string_view key) {
  const std::optional<std::string> bytes = view.Get(key);
  if (!bytes) return std::nullopt;
  return Parse<Record>(*bytes);
}

// The number that the last key of `range` ends with, or 0.
uint64_t LastNumberIn(const KeyValueView& view, const KeyRange& range);

std::optional<v1::ChildRecord> ReadChild(const KeyValueView& view, SessionId parent, SessionId id);

// Visits the children of `parent` with ids above `after`, oldest first, until `visit` says false.
void ScanChildren(const KeyValueView& view, SessionId parent, SessionId after,
                  absl::FunctionRef<bool(SessionId, v1::ChildRecord)> visit);

enum class Steps { kOmit, kInclude };

// The session as users see it: with its parameters and its current reason for waiting. Of the
// steps before `first_step`, it has only those that it is still in.
v1::Session ShowSession(const KeyValueView& view, v1::SessionRecord record, Steps steps,
                        uint32_t first_step = 1);

}  // namespace weir::master
