// How one kind of database spells SQL.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "agent/data/statement.h"
#include "arrow/type_fwd.h"
#include "weir/v1/value.pb.h"

namespace weir::agent {

// The parts are exact, without quotes. An empty part is left to the database.
struct TableName {
  std::string catalog;
  std::string schema;
  std::string name;

  bool operator==(const TableName&) const = default;
};

// Sets columns of a table from the rows of another. Names are quoted.
struct JoinedUpdate {
  std::string table;
  // The table's last name, by which the other parts refer to it.
  std::string alias;
  // A table and its alias.
  std::string source;
  // Gives each row of the table at most one of the source, by columns that are not set.
  std::string match;
  Statement condition;
  // Each column with its new value.
  std::vector<std::pair<std::string, Statement>> settings;

  // `a = 1, b = 2`, with `prefix` before each column.
  Statement Settings(std::string_view prefix = "") const;
};

// The defaults are standard SQL as PostgreSQL and DuckDB read it.
class Dialect {
 public:
  virtual ~Dialect() = default;

  // The scheme of its URLs: "postgresql".
  virtual std::string_view name() const = 0;
  // The type of a new column that holds every value of `field` exactly, without NOT NULL. It is
  // the field's native type if that is of this dialect and exists in every such database.
  virtual std::string TypeName(const arrow::Field& field) const = 0;
  // As TypeName, for a column of a primary key, where some databases take no unlimited text.
  virtual std::string KeyTypeName(const arrow::Field& field) const { return TypeName(field); }
  // Where a join without an index takes quadratic time: what declares one over `columns`, of
  // `types`, among a new table's columns. Otherwise nothing.
  virtual std::string JoinIndex(const std::vector<std::string>& /*columns*/,
                                const std::vector<std::string>& /*types*/) const {
    return "";
  }
  // In such a database: the type of a hidden primary key that numbers a table's rows by itself.
  virtual std::string_view row_number_type() const { return ""; }
  // The name by which the session's temporary table `name` is created, described and written.
  virtual TableName TemporaryTable(std::string name) const = 0;

  // What a name means when it is written without quotes.
  virtual std::string Fold(std::string_view name) const { return std::string(name); }
  virtual std::string QuoteName(std::string_view name) const;
  // A scalar or NULL as a constant that is safe next to any other token.
  virtual std::string Literal(const v1::Value& value) const;
  // A condition, fit for a join, that is true when two values of the key `column` are the same.
  virtual std::string SameKey(std::string_view a, std::string_view b,
                              const arrow::Field& column) const;
  // A condition that is true when two values of `column` differ. NULL is a value like any other.
  virtual std::string Differs(std::string_view a, std::string_view b,
                              const arrow::Field& column) const;

  // `value`, of any type, as text that can be compared.
  virtual std::string AsText(std::string_view value) const;

  // Whole statements. `columns` are the definitions, with commas; `rest` is what follows SELECT.
  virtual std::string CreateTable(const TableName& table, std::string_view columns,
                                  bool temporary) const;
  virtual std::string DropTemporary(const TableName& table) const;
  virtual Statement SelectFirst(const Statement& rest) const;
  virtual Statement Update(const JoinedUpdate& update) const;

  // What stands between an INSERT's columns and its SELECT, so that given values beat generated
  // ones.
  virtual std::string_view InsertOverride() const { return ""; }
  // A statement that makes joins with a newly filled temporary table fast, or nothing.
  virtual std::string BeforeJoin(const TableName& table, std::string_view quoted_keys) const;

  // Whether `[name]` and `` `name` `` are quoted names, and comments do not nest.
  virtual bool has_bracket_names() const { return false; }
  // Whether, as in MySQL, a backslash escapes in quotes and `#` starts a comment.
  virtual bool has_backslash_escapes() const { return false; }
  // Whether one INSERT takes several rows of VALUES.
  virtual bool has_multirow_values() const { return true; }
  // Whether its type for instants reaches from the year 1 to 9999.
  virtual bool holds_every_instant() const { return true; }
  // Whether a session is in the project's time zone, and not always in UTC.
  virtual bool has_project_zone() const { return true; }
  // Whether a column holds only values of its declared type.
  virtual bool enforces_types() const { return true; }
  // Whether a table that weir creates for a `key` is better off with a primary key.
  virtual bool wants_primary_keys() const { return true; }
  // Whether several joins with a large table take longer than to copy out the rows that matter
  // first. That takes DISTINCT ON, and LIKE among a new table's columns.
  virtual bool gains_by_sifting() const { return false; }

  std::string Quote(const TableName& table) const;
  // The statement with its values as literals, for where nothing can be bound.
  std::string Inline(const Statement& statement) const;
};

// Whether a timestamp value ends in an offset from UTC.
bool IsInstant(const v1::Value& timestamp);

}  // namespace weir::agent
