#include "agent/data/sql/splitter.h"

#include <algorithm>

namespace weir::agent {
namespace {

// Tokens up to the first semicolon that stands outside parentheses, and outside the BEGIN ... END
// of a routine or trigger.
size_t StatementLength(Tokens tokens) {
  const bool creates = tokens.front().Is("create");
  bool has_body = false;
  int words = 0;
  int parentheses = 0;
  int blocks = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.Is(";") && parentheses <= 0 && blocks <= 0) return i;
    parentheses += static_cast<int>(token.Is("(")) - static_cast<int>(token.Is(")"));
    if (token.kind != Token::Kind::kWord) continue;
    // As late as in CREATE OR REPLACE FUNCTION.
    if (creates && ++words <= 4) has_body |= token.IsOneOf({"function", "procedure", "trigger"});
    if (has_body && parentheses == 0 && !tokens[i - 1].Is(".")) {
      blocks +=
          static_cast<int>(token.IsOneOf({"begin", "case"})) - static_cast<int>(token.Is("end"));
    }
  }
  return tokens.size();
}

bool IsPlSql(Tokens tokens) {
  if (!tokens.front().Is("create")) return tokens.front().IsOneOf({"begin", "declare"});
  const auto kind = std::ranges::find_if(tokens, [](const Token& token) {
    return token.kind != Token::Kind::kSpace &&
           !token.IsOneOf({"create", "or", "replace", "editionable", "noneditionable"});
  });
  return kind != tokens.end() &&
         kind->IsOneOf({"function", "procedure", "trigger", "package", "type"});
}

// Tokens up to the first `/` after a semicolon, where it cannot be a division.
size_t PlSqlLength(Tokens tokens) {
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].Is("/") && Trimmed(tokens.first(i)).back().Is(";")) return i;
  }
  return tokens.size();
}

}  // namespace

std::vector<Tokens> SplitStatements(Tokens tokens, const Dialect& dialect) {
  std::vector<Tokens> statements;
  while (!(tokens = Trimmed(tokens)).empty()) {
    const size_t length = dialect.name() == "oracle" && IsPlSql(tokens) ? PlSqlLength(tokens)
                                                                        : StatementLength(tokens);
    if (length > 0) statements.push_back(Trimmed(tokens.first(length)));
    tokens = tokens.subspan(std::min(length + 1, tokens.size()));
  }
  return statements;
}

}  // namespace weir::agent
