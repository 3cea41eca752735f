#include "agent/data/postgres/types.h"

#include <utility>

#include "agent/data/column.h"
#include "agent/data/postgres/dialect.h"
#include "arrow/type.h"
#include "common/status.h"

namespace weir::agent::postgres {
namespace {

// The modifiers of varchar and numeric count the four bytes of a value's header.
constexpr int kModifierOffset = 4;

std::shared_ptr<arrow::DataType> PlainType(Oid type) {
  switch (type) {
    case kBool:
      return arrow::boolean();
    case kInt2:
      return arrow::int16();
    case kInt4:
      return arrow::int32();
    case kInt8:
      return arrow::int64();
    case kFloat4:
      return arrow::float32();
    case kFloat8:
      return arrow::float64();
    case kDate:
      return arrow::date32();
    case kTime:
      return arrow::time64(arrow::TimeUnit::MICRO);
    case kTimestamp:
      return arrow::timestamp(arrow::TimeUnit::MICRO);
    case kTimestamptz:
      return arrow::timestamp(arrow::TimeUnit::MICRO, "UTC");
    case kBytea:
      return arrow::binary();
    default:
      return nullptr;
  }
}

// Builds the Column for one attribute, which is not of a domain.
class Mapping {
 public:
  Mapping(const Attribute& attribute, const TypeFacts& facts)
      : attribute_(attribute), facts_(facts) {}

  Column Build() && {
    traits_.dialect = Sql().name();
    traits_.native_type = facts_.name;
    if (auto plain = PlainType(attribute_.type)) {
      type_ = std::move(plain);
      if (attribute_.modifier >= 0) traits_.fraction_digits = attribute_.modifier;
    } else {
      MapOther();
    }
    column_.field = WithTraits(arrow::field(attribute_.name, type_), traits_);
    return std::move(column_);
  }

 private:
  void MapOther() {
    switch (attribute_.type) {
      case kText:
      case kVarchar:
      case kBpchar:
        if (attribute_.modifier >= 0) traits_.max_length = attribute_.modifier - kModifierOffset;
        return;
      case kName:
      case kChar:
        column_.roomier_type = "text";
        return AsText(TextKind::kText, Encoding::kNone);
      case kJson:
        traits_.kind = TextKind::kJson;
        return;
      case kJsonb:
        return AsText(TextKind::kJson, Encoding::kJsonbFromText);
      case kUuid:
        return AsText(TextKind::kUuid, Encoding::kUuidFromText);
      case kNumeric:
        return MapNumeric();
      case kOid:
        return AsNumber(arrow::int64(), "$0::bigint");
      case kMoney:
        // How the server reads money depends on its locale. Most read `12.34`.
        if (!facts_.has_cents) return MapNative();
        return AsNumber(arrow::decimal128(19, 2), "$0::numeric");
      default:
        return MapNative();
    }
  }

  void MapNumeric() {
    if (attribute_.modifier < 0) return AsText(TextKind::kNumeric, Encoding::kNumericFromText);
    // The precision is the upper half, and the scale 11 bits with a sign.
    const int packed = attribute_.modifier - kModifierOffset;
    const int precision = packed >> 16;
    const int scale = ((packed & 0x7ff) ^ 0x400) - 0x400;
    const bool ordinary = scale >= 0 && scale <= precision;
    if (ordinary && precision <= arrow::Decimal128Type::kMaxPrecision) {
      type_ = arrow::decimal128(precision, scale);
      return;
    }
    AsText(TextKind::kNumeric, Encoding::kNumericFromText);
    if (ordinary) {
      traits_.whole_digits = precision - scale;
      traits_.fraction_digits = scale;
    } else {
      column_.roomier_type = "numeric";
    }
  }

  void MapNative() {
    // An enum's binary form is its label.
    if (facts_.is_enum) {
      traits_.kind = TextKind::kNative;
      return;
    }
    AsText(TextKind::kNative, Encoding::kNone);
    column_.roomier_type = facts_.unbounded_name;
    // The cast would add `/32` to a host's address.
    if (attribute_.type == kInet) column_.read_as = "abbrev($0)";
  }

  void AsText(TextKind kind, Encoding encoding) {
    traits_.kind = kind;
    column_.encoding = encoding;
    column_.read_as = "$0::text";
  }

  void AsNumber(std::shared_ptr<arrow::DataType> type, std::string_view read_as) {
    type_ = std::move(type);
    column_.encoding = Encoding::kNone;
    column_.read_as = read_as;
  }

  const Attribute& attribute_;
  const TypeFacts& facts_;
  std::shared_ptr<arrow::DataType> type_ = arrow::utf8();
  ColumnTraits traits_;
  Column column_;
};

}  // namespace

absl::StatusOr<std::vector<Column>> ResolveTypes(Client& client,
                                                 std::vector<Attribute> attributes) {
  std::vector<TypeFacts> facts;
  for (bool domains = true; std::exchange(domains, false);) {
    WEIR_ASSIGN_OR_RETURN(facts, FactsOf(client, attributes));
    for (size_t i = 0; i < facts.size(); ++i) {
      if (facts[i].base_type == 0) continue;
      attributes[i].type = facts[i].base_type;
      attributes[i].modifier = facts[i].base_modifier;
      domains = true;
    }
  }
  std::vector<Column> columns;
  columns.reserve(attributes.size());
  for (size_t i = 0; i < facts.size(); ++i) {
    columns.push_back(Mapping(attributes[i], facts[i]).Build());
  }
  return columns;
}

absl::StatusOr<std::vector<Column>> ResolveTypes(Client& client, const Result& result) {
  std::vector<Attribute> attributes;
  attributes.reserve(result.columns());
  for (int i = 0; i < result.columns(); ++i) {
    attributes.push_back(
        {PQfname(result.get(), i), PQftype(result.get(), i), PQfmod(result.get(), i)});
  }
  return ResolveTypes(client, std::move(attributes));
}

std::shared_ptr<arrow::Schema> SchemaOf(const std::vector<Column>& columns) {
  arrow::FieldVector fields;
  fields.reserve(columns.size());
  for (const Column& column : columns) fields.push_back(column.field);
  return arrow::schema(std::move(fields));
}

}  // namespace weir::agent::postgres
