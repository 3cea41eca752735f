#include "agent/data/postgres/indexes.h"

#include <string_view>

#include "common/status.h"
#include "common/text.h"

namespace weir::agent::postgres {
namespace {

// Below this, keeping the indexes current takes only milliseconds.
constexpr int64_t kFewestRowsToRebuild = 10'000;

// Each index's name, the statement that drops it, and those that restore it. The last column says
// that it must stay: it is unfinished, other objects need it, it belongs to a partitioned index or
// an extension, or this user could not put it back. An exclusion constraint stays as well, since it
// is checked row by row either way.
constexpr const char* kIndexes = R"sql(
  SELECT index,
    CASE WHEN k.oid IS NULL THEN format('DROP INDEX %s', index)
         ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', owner, conname) END,
    concat_ws('; ',
      format('SET LOCAL default_tablespace = %L', coalesce(spcname, '')),
      pg_get_indexdef(indexrelid),
      CASE WHEN k.oid IS NOT NULL THEN
        format('ALTER TABLE %s ADD CONSTRAINT %I %s USING INDEX %I %s %s', owner, conname,
               CASE WHEN indisprimary THEN 'PRIMARY KEY' ELSE 'UNIQUE' END, relname,
               CASE WHEN condeferrable THEN 'DEFERRABLE' END,
               CASE WHEN condeferred THEN 'INITIALLY DEFERRED' END) END,
      (SELECT format('COMMENT ON INDEX %s IS %L', index, description) FROM pg_description
       WHERE (classoid, objoid) = (c.tableoid, c.oid)),
      (SELECT format('COMMENT ON CONSTRAINT %I ON %s IS %L', conname, owner, description)
       FROM pg_description WHERE (classoid, objoid) = (k.tableoid, k.oid)),
      (SELECT string_agg(format('ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s',
                                index, attnum, attstattarget), '; ')
       FROM pg_attribute WHERE attrelid = c.oid AND attstattarget >= 0),
      CASE WHEN indisclustered THEN format('ALTER TABLE %s CLUSTER ON %I', owner, relname) END,
      CASE WHEN indisreplident THEN
        format('ALTER TABLE %s REPLICA IDENTITY USING INDEX %I', owner, relname) END),
    NOT indisvalid OR indisexclusion OR relispartition
      OR (reltablespace <> 0 AND NOT has_tablespace_privilege(reltablespace, 'CREATE'))
      OR EXISTS (SELECT FROM pg_depend WHERE deptype IN ('e', 'x')
                 AND (classid, objid) = (c.tableoid, c.oid))
      OR EXISTS (SELECT FROM pg_depend WHERE deptype = 'n'
                 AND (refclassid, refobjid) IN ((c.tableoid, c.oid), (k.tableoid, k.oid)))
  FROM pg_index JOIN pg_class c ON c.oid = indexrelid
  LEFT JOIN pg_constraint k ON conindid = c.oid AND conrelid = indrelid AND contype IN ('p', 'u')
  LEFT JOIN pg_tablespace s ON s.oid = reltablespace,
  LATERAL (SELECT c.oid::regclass, indrelid::regclass) AS names(index, owner)
  WHERE indrelid = $1 ORDER BY c.oid)sql";

// The columns of kIndexes.
enum Index : uint8_t { kIndexName, kDrop, kRestore, kMustStay };

// No index can be built while checks are pending. The server takes only the memory that it needs.
constexpr const char* kPrepareToBuild = R"sql(
  SET CONSTRAINTS ALL IMMEDIATE;
  SELECT set_config('maintenance_work_mem', '256MB', true)
  WHERE pg_size_bytes(current_setting('maintenance_work_mem')) < pg_size_bytes('256MB'))sql";

struct Choice {
  bool rebuild = false;
  std::string reason;
};

Choice Choose(const Relation& table, const WritePlan& plan) {
  if (plan.indexes == v1::INDEX_HANDLING_KEEP) return {false, "the load says `indexes: keep`"};
  if (!table.plain) return {false, "the table is partitioned or inherited"};
  if (table.referenced) return {false, "a foreign key refers to the table"};
  if (!table.may_create_indexes) return {false, "this user may not create indexes on the table"};
  if (plan.indexes == v1::INDEX_HANDLING_REBUILD) return {true, "the load says `indexes: rebuild`"};
  if (!plan.emptied) return {false, "the table keeps its rows, and stays open to readers"};
  if (table.has_triggers) return {false, "the table's triggers may need them"};
  if (!plan.incoming_rows) return {true, "all rows are replaced"};
  return {*plan.incoming_rows >= kFewestRowsToRebuild,
          absl::StrCat("the table will have about ", Counted(*plan.incoming_rows, "row", "rows"),
                       ", and a rebuild pays from ", WithCommas(kFewestRowsToRebuild))};
}

}  // namespace

absl::StatusOr<std::vector<std::string>> DropIndexes(Client& client, const Relation& table,
                                                     const WritePlan& plan) {
  const Choice choice = Choose(table, plan);
  std::vector<std::string> restore;
  if (!choice.rebuild) {
    if (table.indexes == 0) return restore;
    client.Say(
        absl::StrCat("keeping ", Counted(table.indexes, "index", "indexes"), ": ", choice.reason));
    return restore;
  }

  // Before they are read, so that nobody changes an index in between.
  WEIR_RETURN_IF_ERROR(LockTable(client, table));
  WEIR_ASSIGN_OR_RETURN(const Result indexes, client.Run(kIndexes, {table.oid}));
  for (int i = 0; i < indexes.rows(); ++i) {
    if (indexes.Flag(i, kMustStay)) {
      client.Say(absl::StrCat("keeping the index ", indexes.Text(i, kIndexName),
                              ": it cannot be dropped and restored by itself"));
      continue;
    }
    WEIR_RETURN_IF_ERROR(client.Run(std::string(indexes.Text(i, kDrop))).status());
    restore.emplace_back(indexes.Text(i, kRestore));
  }
  if (restore.empty()) return restore;
  client.Say(absl::StrCat("dropped ", Counted(restore.size(), "index", "indexes"),
                          " to rebuild after the load: ", choice.reason));
  restore.insert(restore.begin(), kPrepareToBuild);
  restore.emplace_back("SET LOCAL default_tablespace TO DEFAULT");
  return restore;
}

}  // namespace weir::agent::postgres
