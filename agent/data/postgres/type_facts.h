// What the server's catalogue says of a column's type.
#pragma once

#include <postgres_ext.h>

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace weir::agent::postgres {

class Client;

// The type OIDs that are the same in every database, and that weir treats specially.
enum BuiltinType : uint16_t {
  kBool = 16,
  kBytea = 17,
  kChar = 18,
  kName = 19,
  kInt8 = 20,
  kInt2 = 21,
  kInt4 = 23,
  kText = 25,
  kOid = 26,
  kJson = 114,
  kFloat4 = 700,
  kFloat8 = 701,
  kMoney = 790,
  kInet = 869,
  kBpchar = 1042,
  kVarchar = 1043,
  kDate = 1082,
  kTime = 1083,
  kTimestamp = 1114,
  kTimestamptz = 1184,
  kNumeric = 1700,
  kUuid = 2950,
  kJsonb = 3802,
};

// A column as the catalogue or a query's description gives it.
struct Attribute {
  std::string name;
  Oid type = 0;
  int modifier = -1;
};

struct TypeFacts {
  // What a domain stands for. 0 for any other type.
  Oid base_type = 0;
  int base_modifier = -1;
  bool is_enum = false;
  // With the modifier. Empty for a pseudo-type.
  std::string name;
  // Without it, for a built-in type that has one.
  std::string unbounded_name;
  // The session writes money as `12.34`.
  bool has_cents = false;
};

// Those that a session has asked for and that cannot change, by type and modifier.
using BuiltinTypeFacts = std::map<std::pair<Oid, int>, TypeFacts>;

// One for each attribute.
absl::StatusOr<std::vector<TypeFacts>> FactsOf(Client& client,
                                               const std::vector<Attribute>& attributes);

}  // namespace weir::agent::postgres
