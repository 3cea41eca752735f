// How each of the server's types travels as an Arrow field.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "agent/data/postgres/client.h"
#include "agent/data/postgres/type_facts.h"
#include "arrow/type_fwd.h"

namespace weir::agent::postgres {

// What a cell becomes in a binary COPY FROM.
enum class Encoding : uint8_t {
  // As its Arrow type says.
  kPlain,
  kNumericFromText,
  kUuidFromText,
  kJsonbFromText,
  // Only the server can read it, so the COPY must be text.
  kNone,
};

struct Column {
  std::shared_ptr<arrow::Field> field;
  Encoding encoding = Encoding::kPlain;
  // An expression of the column, $0, whose binary form suits the field's Arrow type.
  std::string_view read_as = "$0";
  // Set if the server silently rounds or cuts what it reads as this type, in a way that the field
  // does not describe: a type that keeps the whole value.
  std::string roomier_type;
};

// A domain becomes its base type. A type with no Arrow form travels as the server's text for it,
// which, unlike its binary form, holds no OIDs.
absl::StatusOr<std::vector<Column>> ResolveTypes(Client& client, std::vector<Attribute> attributes);
// For the columns of a result.
absl::StatusOr<std::vector<Column>> ResolveTypes(Client& client, const Result& result);

std::shared_ptr<arrow::Schema> SchemaOf(const std::vector<Column>& columns);

}  // namespace weir::agent::postgres
