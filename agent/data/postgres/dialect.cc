#include "agent/data/postgres/dialect.h"

#include <limits>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "agent/data/column.h"
#include "agent/data/values/type_names.h"

namespace weir::agent::postgres {
namespace {

constexpr TypeNames kTypeNames = {
    .boolean = "boolean",
    .int16 = "smallint",
    .int32 = "integer",
    .int64 = "bigint",
    .float32 = "real",
    .float64 = "double precision",
    .decimal = "numeric($0,$1)",
    .most_digits = std::numeric_limits<int>::max(),
    .numeric = "numeric",
    .varchar = "varchar($0)",
    .longest_varchar = std::numeric_limits<int>::max(),
    .text = "text",
    .uuid = "uuid",
    // jsonb would reorder keys and drop repeated ones.
    .json = "json",
    .date = "date",
    .time = "time",
    .timestamp = "timestamp",
    .instant = "timestamptz",
    .binary = "bytea",
};

class PostgresDialect : public Dialect {
 public:
  std::string_view name() const override { return "postgresql"; }

  std::string TypeName(const arrow::Field& field) const override {
    const ColumnTraits traits = TraitsOf(field);
    if (traits.dialect == name() && !traits.native_type.empty()) {
      // Only a type that a user or an extension added is spelled with its schema.
      if (!absl::StrContains(traits.native_type, '.')) return traits.native_type;
      return traits.native_type.ends_with("[]") ? "text[]" : "text";
    }
    return TypeThatHolds(field, kTypeNames);
  }

  TableName TemporaryTable(std::string name) const override {
    return {.schema = "pg_temp", .name = std::move(name)};
  }

  std::string Fold(std::string_view name) const override { return absl::AsciiStrToLower(name); }

  std::string_view InsertOverride() const override { return "OVERRIDING SYSTEM VALUE"; }

  std::string BeforeJoin(const TableName& table, std::string_view quoted_keys) const override {
    return absl::StrCat("ANALYZE ", Quote(table), " (", quoted_keys, ")");
  }

  bool gains_by_sifting() const override { return true; }

  // With `$` escaped, the literal is safe inside the dollar quotes of a DO block. With `\` escaped,
  // it means the same under any setting.
  std::string Literal(const v1::Value& value) const override {
    constexpr std::string_view kNul("\0", 1);
    if (value.text().find_first_of(absl::StrCat("$\\", kNul)) == std::string::npos) {
      return Dialect::Literal(value);
    }
    return absl::StrCat(
        " E'",
        absl::StrReplaceAll(value.text(),
                            {{"'", "''"}, {"\\", "\\\\"}, {"$", "\\044"}, {kNul, "\\000"}}),
        "' ");
  }

  // Some types have no `=` (json, xml, point), and for some it is not identity (box, interval).
  std::string Differs(std::string_view a, std::string_view b,
                      const arrow::Field& column) const override {
    const ColumnTraits traits = TraitsOf(column);
    if (traits.kind != TextKind::kNative && traits.native_type != "json") {
      return Dialect::Differs(a, b, column);
    }
    return absl::StrCat("(", a, ")::text IS DISTINCT FROM (", b, ")::text");
  }
};

}  // namespace

const Dialect& Sql() {
  static const PostgresDialect dialect;
  return dialect;
}

}  // namespace weir::agent::postgres
