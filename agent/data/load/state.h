// What loads remember about a table, in the table `weir_state` beside it. It changes in the same
// transaction as the rows.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "agent/data/connector.h"

namespace weir::agent {

class State {
 public:
  using Entries = std::map<std::string, std::string>;

  // What an entry is about. Its name is unique among those of its kind, for one table and context.
  static constexpr std::string_view kMarker = "marker";
  static constexpr std::string_view kMark = "mark";
  static constexpr std::string_view kFile = "file";
  // Belongs to no context.
  static constexpr std::string_view kSurrogate = "surrogate";

  // Creates `weir_state` if it is missing. Call it outside a transaction.
  static absl::StatusOr<State> Open(Connector& database, const TableName& target,
                                    std::string context);

  absl::StatusOr<std::optional<std::string>> Find(std::string_view kind, const std::string& name);
  // Those of `names` that it has. The time does not grow with its other entries.
  absl::StatusOr<Entries> FindEach(std::string_view kind, std::span<const std::string> names);
  // Fails if an entry exists, so that of two transactions that add it only one can commit.
  absl::Status Add(std::string_view kind, const Entries& entries);
  absl::Status Set(std::string_view kind, const std::string& name, const std::string& value);
  // For a table that was dropped: removes all but its markers.
  absl::Status ForgetProgress();

 private:
  State(Connector& database, std::string table, std::string target, std::string context)
      : database_(&database),
        table_(std::move(table)),
        target_(std::move(target)),
        context_(std::move(context)) {}

  std::string ContextOf(std::string_view kind) const;
  v1::Value IdOf(std::string_view kind, std::string_view name) const;
  absl::StatusOr<Entries> Select(const Statement& condition);

  Connector* database_;
  // `weir_state`, quoted.
  std::string table_;
  std::string target_;
  std::string context_;
};

}  // namespace weir::agent
