// What the server's catalogue says of a table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "agent/data/dialect.h"
#include "agent/data/postgres/client.h"
#include "agent/data/postgres/types.h"

namespace weir::agent::postgres {

// A table, view, materialized view or foreign table, as this session's role sees it.
struct Relation {
  // As text, the form in which queries take it.
  std::string oid;
  TableName name;
  // It stores all its own rows: it is not a view, and has no partitions or heirs.
  bool plain = false;
  bool view = false;
  // A foreign key points to it.
  bool referenced = false;
  // A rule or a row policy stands between a statement and its rows. COPY FROM honours neither.
  bool mediated = false;
  bool has_triggers = false;
  // This transaction created it.
  bool is_new = false;
  bool may_truncate = false;
  bool may_update = false;
  bool may_create_indexes = false;
  int64_t indexes = 0;
  // From the last ANALYZE or VACUUM; 0 if there was none.
  int64_t estimated_rows = 0;
};

// An error if there is none.
absl::StatusOr<Relation> GetRelation(Client& client, const TableName& name);

struct RelationColumns {
  TableName name;
  std::vector<Column> columns;
};

absl::StatusOr<std::optional<RelationColumns>> FindColumns(Client& client, const TableName& name);

// The relation, its partitions and heirs, and what it reads if it is a view, at any depth: as the
// text of an array of OIDs.
absl::StatusOr<std::string> ReachedFrom(Client& client, const Relation& relation);

// Keeps everyone else out of the table until the transaction ends. If it has to wait, it says for
// whom.
absl::Status LockTable(Client& client, const Relation& table);

// The same for all sessions with one database, and different for its replicas and copies.
absl::StatusOr<std::string> DatabaseIdentity(Client& client);

}  // namespace weir::agent::postgres
