#include "agent/data/postgres/type_facts.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "agent/data/postgres/client.h"
#include "common/status.h"

namespace weir::agent::postgres {
namespace {

// OIDs below this are fixed in the server's source.
constexpr Oid kFirstUnfixedOid = 10'000;

constexpr const char* kTypeFacts = R"sql(
  SELECT typbasetype, typtypmod, typtype = 'e',
         CASE WHEN typtype = 'p' THEN ''
              WHEN builtin OR NOT pg_type_is_visible(t.oid) THEN format_type(t.oid, modifier)
              ELSE typnamespace::regnamespace || '.' || format_type(t.oid, modifier) END,
         CASE WHEN builtin AND modifier >= 0 THEN format_type(t.oid, -1) END,
         0::money::text ~ '0\.00(\D|$)'
  FROM unnest($1::oid[], $2::integer[]) WITH ORDINALITY AS given(type, modifier, place)
  JOIN pg_type t ON t.oid = given.type,
  LATERAL (SELECT typnamespace = 'pg_catalog'::regnamespace) AS origin(builtin)
  ORDER BY place)sql";

// The columns of kTypeFacts.
enum Fact : uint8_t { kBaseType, kBaseModifier, kIsEnum, kTypeName, kUnboundedName, kHasCents };

absl::StatusOr<std::vector<TypeFacts>> AskForFacts(Client& client,
                                                   const std::vector<Attribute>& attributes) {
  const auto array_of = [&](auto member) {
    const auto append = [&](std::string* out, const Attribute& attribute) {
      absl::StrAppend(out, attribute.*member);
    };
    return absl::StrCat("{", absl::StrJoin(attributes, ",", append), "}");
  };
  WEIR_ASSIGN_OR_RETURN(
      const Result found,
      client.Run(kTypeFacts, {array_of(&Attribute::type), array_of(&Attribute::modifier)}));
  if (std::cmp_not_equal(found.rows(), attributes.size())) {
    return Invalid("the type of a column was dropped");
  }
  std::vector<TypeFacts> facts;
  facts.reserve(attributes.size());
  for (int i = 0; i < found.rows(); ++i) {
    facts.push_back({.base_type = static_cast<Oid>(found.Number(i, kBaseType)),
                     .base_modifier = static_cast<int>(found.Number(i, kBaseModifier)),
                     .is_enum = found.Flag(i, kIsEnum),
                     .name = std::string(found.Text(i, kTypeName)),
                     .unbounded_name = std::string(found.Text(i, kUnboundedName)),
                     .has_cents = found.Flag(i, kHasCents)});
  }
  return facts;
}

// Money follows the session's locale, and a name has its schema only while another type hides it.
bool CannotChange(Oid type, const TypeFacts& facts) {
  return type < kFirstUnfixedOid && type != kMoney && !absl::StrContains(facts.name, '.');
}

}  // namespace

absl::StatusOr<std::vector<TypeFacts>> FactsOf(Client& client,
                                               const std::vector<Attribute>& attributes) {
  BuiltinTypeFacts& known = client.builtin_types();
  std::vector<TypeFacts> facts;
  for (const Attribute& attribute : attributes) {
    const auto found = known.find({attribute.type, attribute.modifier});
    if (found != known.end()) facts.push_back(found->second);
  }
  if (facts.size() == attributes.size()) return facts;

  WEIR_ASSIGN_OR_RETURN(facts, AskForFacts(client, attributes));
  for (size_t i = 0; i < facts.size(); ++i) {
    const Attribute& attribute = attributes[i];
    if (CannotChange(attribute.type, facts[i])) {
      known[{attribute.type, attribute.modifier}] = facts[i];
    }
  }
  return facts;
}

}  // namespace weir::agent::postgres
