#include "agent/data/postgres/catalog.h"

#include <utility>

#include "agent/data/column.h"
#include "agent/data/postgres/dialect.h"
#include "arrow/type.h"
#include "common/status.h"

namespace weir::agent::postgres {
namespace {

// Defines `c`, the relation with the catalogue $1, the schema $2 and the name $3. Not by
// to_regclass: within a transaction, that may remember that a table is missing after another
// session has created it. Nor by a join, which takes longer to plan.
constexpr const char* kWithRelation = R"sql(
  WITH named AS MATERIALIZED (
    SELECT oid, relname, relnamespace, relkind, relhasrules, reltype, relowner, reltuples,
           (SELECT nspname FROM pg_namespace WHERE oid = relnamespace)
    FROM pg_class WHERE relname = $3::name AND relkind IN ('r', 'p', 'v', 'm', 'f')
  ), c AS (
    SELECT * FROM named
    WHERE $1::name IN ('', current_database())
      AND CASE $2::name WHEN '' THEN nspname = ANY (current_schemas(true))
                        WHEN 'pg_temp' THEN relnamespace = pg_my_temp_schema()
                        ELSE nspname = $2::name END
    ORDER BY array_position(current_schemas(true), nspname) LIMIT 1))sql";

// A table's row type is written when the table is created.
constexpr const char* kRelation = R"sql(
  SELECT nspname, relname, c.oid,
         relkind IN ('r', 'm') AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid),
         relkind = 'v',
         EXISTS (SELECT FROM pg_constraint WHERE confrelid = c.oid),
         relhasrules OR row_security_active(c.oid),
         EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal),
         (SELECT xmin FROM pg_type WHERE oid = reltype) = pg_current_xact_id_if_assigned()::xid,
         has_table_privilege(c.oid, 'TRUNCATE') AND has_table_privilege(c.oid, 'SELECT'),
         has_table_privilege(c.oid, 'UPDATE'),
         pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'CREATE'),
         (SELECT count(*) FROM pg_index WHERE indrelid = c.oid),
         greatest(reltuples, 0)::bigint
  FROM c)sql";

// A relation with no columns gives one row, with only its name.
constexpr const char* kAttributes = R"sql(
  SELECT nspname, relname, attname, atttypid, atttypmod, attnotnull, attgenerated <> '',
         atthasdef OR attidentity <> ''
           OR (SELECT typdefault IS NOT NULL FROM pg_type WHERE oid = atttypid)
  FROM c LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
  ORDER BY attnum)sql";

constexpr const char* kReached = R"sql(
  WITH RECURSIVE reached(id) AS (
    SELECT $1::oid
    UNION
    SELECT unnest(
      ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = id) ||
      ARRAY(SELECT refobjid
            FROM pg_rewrite r JOIN pg_depend ON (classid, objid) = (r.tableoid, r.oid)
            WHERE ev_class = id AND refclassid = 'pg_class'::regclass))
    FROM reached)
  SELECT array_agg(id) FROM reached)sql";

constexpr const char* kLockHolders = R"sql(
  SELECT string_agg(DISTINCT pid::text, ', ') FROM pg_locks JOIN pg_database d ON d.oid = database
  WHERE datname = current_database() AND relation = $1 AND granted AND pid <> pg_backend_pid())sql";

// A system identifier would not do: replicas and restored copies share it.
constexpr const char* kIdentity = R"sql(
  SELECT concat_ws(' ', 'postgresql', extract(epoch FROM pg_postmaster_start_time()),
                   current_setting('port'), current_database()))sql";

// `select` reads `c`, and starts with its schema and name.
absl::StatusOr<Result> AskAbout(Client& client, const TableName& name, const char* select) {
  return client.Run(absl::StrCat(kWithRelation, select), {name.catalog, name.schema, name.name});
}

TableName NameIn(const Result& found) {
  return {.schema = std::string(found.Text(0, 0)), .name = std::string(found.Text(0, 1))};
}

}  // namespace

absl::StatusOr<Relation> GetRelation(Client& client, const TableName& name) {
  WEIR_ASSIGN_OR_RETURN(const Result found, AskAbout(client, name, kRelation));
  if (found.rows() == 0) return NotFound("there is no table ", Sql().Quote(name));
  return Relation{.oid = std::string(found.Text(0, 2)),
                  .name = NameIn(found),
                  .plain = found.Flag(0, 3),
                  .view = found.Flag(0, 4),
                  .referenced = found.Flag(0, 5),
                  .mediated = found.Flag(0, 6),
                  .has_triggers = found.Flag(0, 7),
                  .is_new = found.Flag(0, 8),
                  .may_truncate = found.Flag(0, 9),
                  .may_update = found.Flag(0, 10),
                  .may_create_indexes = found.Flag(0, 11),
                  .indexes = found.Number(0, 12),
                  .estimated_rows = found.Number(0, 13)};
}

absl::StatusOr<std::optional<RelationColumns>> FindColumns(Client& client, const TableName& name) {
  WEIR_ASSIGN_OR_RETURN(const Result found, AskAbout(client, name, kAttributes));
  if (found.rows() == 0) return std::nullopt;
  const int count = found.IsNull(0, 2) ? 0 : found.rows();
  std::vector<Attribute> attributes;
  attributes.reserve(count);
  for (int i = 0; i < count; ++i) {
    attributes.push_back({std::string(found.Text(i, 2)), static_cast<Oid>(found.Number(i, 3)),
                          static_cast<int>(found.Number(i, 4))});
  }
  WEIR_ASSIGN_OR_RETURN(std::vector<Column> columns, ResolveTypes(client, std::move(attributes)));
  for (int i = 0; i < count; ++i) {
    ColumnTraits traits = TraitsOf(*columns[i].field);
    traits.computed = found.Flag(i, 6);
    traits.has_default = found.Flag(i, 7);
    traits.holds_nan = traits.native_type.starts_with("numeric");
    columns[i].field = WithTraits(columns[i].field, traits)->WithNullable(!found.Flag(i, 5));
  }
  return RelationColumns{NameIn(found), std::move(columns)};
}

absl::StatusOr<std::string> ReachedFrom(Client& client, const Relation& relation) {
  WEIR_ASSIGN_OR_RETURN(const Result reached, client.Run(kReached, {relation.oid}));
  return std::string(reached.Text(0, 0));
}

absl::Status LockTable(Client& client, const Relation& table) {
  const std::string name = Sql().Quote(table.name);
  WEIR_ASSIGN_OR_RETURN(const Result holders, client.Run(kLockHolders, {table.oid}));
  if (!holders.IsNull(0, 0)) {
    client.Say(absl::StrCat("waiting for ", name, ", which is in use by server process ",
                            holders.Text(0, 0)));
  }
  return client.Run("LOCK TABLE " + name).status();
}

absl::StatusOr<std::string> DatabaseIdentity(Client& client) {
  WEIR_ASSIGN_OR_RETURN(const Result identity, client.Run(kIdentity));
  return std::string(identity.Text(0, 0));
}

}  // namespace weir::agent::postgres
