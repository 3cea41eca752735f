// Cuts SQL text into tokens. It knows quotes and comments, and no grammar.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "agent/data/dialect.h"

namespace weir::agent {

struct Token {
  enum class Kind : uint8_t {
    // White space or a comment.
    kSpace,
    // A keyword, a name without quotes, or digits.
    kWord,
    kQuotedName,
    // In single quotes, perhaps after an E, or in dollar quotes.
    kString,
    // `${name}`.
    kVariable,
    kSymbol,
  };

  Kind kind = Kind::kSpace;
  // A part of the text that was cut.
  std::string_view text;

  // Whether it is this keyword, in any case, or this symbol.
  bool Is(std::string_view word) const;
  bool IsOneOf(std::initializer_list<std::string_view> words) const;
  // What a quoted name or a string says, without its quotes and escapes.
  absl::StatusOr<std::string> Content() const;
};

using Tokens = std::span<const Token>;

// A quote or comment that is never closed is an error that names its line.
absl::StatusOr<std::vector<Token>> Tokenize(std::string_view sql, const Dialect& dialect);

// The tokens of `sql` that are not space, or none if it cannot be cut.
std::vector<Token> SolidTokens(std::string_view sql, const Dialect& dialect);

// Without the space at both ends.
Tokens Trimmed(Tokens tokens);
// Whether one of them is this keyword or symbol.
bool HasToken(Tokens tokens, std::string_view word);

// The line of `sql`, from 1, on which a part of it starts.
int LineOf(std::string_view part, std::string_view sql);

// What can be told about a statement from its words.
struct Outline {
  // The first word, in lower case.
  std::string verb;
  // It only reads, and can stand as a subquery.
  bool is_query = false;
  // It is a query, or it inserts, updates or deletes.
  bool takes_values = false;
  // It commits where DDL does: it is DDL, and not about a temporary table, or the like.
  bool defines = false;
};
Outline OutlineOf(const Statement& statement, const Dialect& dialect);

// Reads a name as SQL spells it: `mart."Sales 1"`.
absl::StatusOr<TableName> ParseTableName(std::string_view text, const Dialect& dialect);

}  // namespace weir::agent
