#include "agent/data/cubes/measure.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/sql/splitter.h"
#include "common/status.h"

namespace weir::agent {
namespace {

struct Aggregate {
  std::string_view name;
  Term::Kind kind;
};

constexpr std::array kAggregates = {
    Aggregate{"sum", Term::Kind::kSum}, Aggregate{"count", Term::Kind::kCount},
    Aggregate{"min", Term::Kind::kMin}, Aggregate{"max", Term::Kind::kMax},
    Aggregate{"avg", Term::Kind::kAvg}};

std::string Joined(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) text += token.kind == Token::Kind::kSpace ? " " : token.text;
  return text;
}

size_t SkipSpace(Tokens tokens, size_t at) {
  while (at < tokens.size() && tokens[at].kind == Token::Kind::kSpace) ++at;
  return at;
}

// The place after the brackets that open at or after `at`.
std::optional<size_t> AfterBrackets(Tokens tokens, size_t at) {
  at = SkipSpace(tokens, at);
  if (at == tokens.size() || !tokens[at].Is("(")) return std::nullopt;
  for (int depth = 0; at < tokens.size(); ++at) {
    depth += static_cast<int>(tokens[at].Is("(")) - static_cast<int>(tokens[at].Is(")"));
    if (depth == 0) return at + 1;
  }
  return std::nullopt;
}

// Whether it gives the same for the same aggregates, and is no aggregate itself.
bool IsScalar(const Token& token) {
  if (token.kind == Token::Kind::kQuotedName || token.kind == Token::Kind::kVariable) return false;
  return token.kind != Token::Kind::kWord || absl::ascii_isdigit(token.text.front()) ||
         token.IsOneOf({"abs",   "and",       "as",     "between", "bigint",   "case",    "cast",
                        "ceil",  "coalesce",  "date",   "decimal", "double",   "else",    "end",
                        "false", "float",     "float8", "floor",   "greatest", "int",     "integer",
                        "is",    "least",     "not",    "null",    "nullif",   "numeric", "or",
                        "power", "precision", "real",   "round",   "sign",     "sqrt",    "then",
                        "true",  "trunc",     "when"});
}

// Whether it may give something else tomorrow, or to another user.
bool IsUnsteady(const Token& token, const Token& next) {
  if (token.kind == Token::Kind::kString) {
    return Token{.kind = Token::Kind::kWord, .text = token.text}.IsOneOf(
        {"'now'", "'today'", "'yesterday'", "'tomorrow'"});
  }
  return token.IsOneOf({"current_date", "current_time", "current_timestamp", "localtime",
                        "localtimestamp", "current_user"}) ||
         (next.Is("(") &&
          token.IsOneOf({"now", "today", "age", "random", "clock_timestamp", "statement_timestamp",
                         "transaction_timestamp", "current_setting"}));
}

// Whether a stored result could go out of date while the facts stay as they are.
bool ReachesBeyondRow(const Token& token, const Token& next) {
  return token.Is("select") || IsUnsteady(token, next);
}

// DuckDB's `max(x, 3)` is a list of the three largest.
bool HasSecondArgument(Tokens call) {
  int depth = 0;
  return std::ranges::any_of(call, [&](const Token& token) {
    depth +=
        static_cast<int>(token.IsOneOf({"(", "["})) - static_cast<int>(token.IsOneOf({")", "]"}));
    return depth == 1 && token.Is(",");
  });
}

// `call` is all after the aggregate's name.
std::optional<Term> AggregateTerm(Term::Kind kind, Tokens call, const Dialect& dialect) {
  std::vector<Token> words(call.begin(), call.end());
  std::erase_if(words, [](const Token& token) { return token.kind == Token::Kind::kSpace; });
  if (std::ranges::adjacent_find(words, ReachesBeyondRow) != words.end()) return std::nullopt;
  if (HasSecondArgument(words)) return std::nullopt;
  if (!words[1].Is("distinct")) return Term{kind, Joined(call)};
  if (kind != Term::Kind::kCount || words.size() != 4) return std::nullopt;
  const absl::StatusOr<TableName> column = ParseTableName(words[2].text, dialect);
  if (!column.ok()) return std::nullopt;
  return Term{Term::Kind::kDistinctCount, column->name};
}

std::vector<Term> TermsOf(Tokens tokens, const Dialect& dialect) {
  std::vector<Term> terms;
  for (size_t at = 0; at < tokens.size();) {
    const Token& token = tokens[at++];
    const auto aggregate = std::ranges::find_if(
        kAggregates, [&](const Aggregate& known) { return token.Is(known.name); });
    if (aggregate == kAggregates.end()) {
      if (!IsScalar(token)) return {};
      terms.push_back({.text = Joined({&token, 1})});
      continue;
    }
    std::optional<size_t> end = AfterBrackets(tokens, at);
    if (const size_t next = SkipSpace(tokens, end.value_or(tokens.size()));
        next < tokens.size() && tokens[next].Is("filter")) {
      end = AfterBrackets(tokens, next + 1);
    }
    if (!end) return {};
    at = SkipSpace(tokens, at);
    std::optional<Term> term =
        AggregateTerm(aggregate->kind, tokens.subspan(at, *end - at), dialect);
    if (!term) return {};
    terms.push_back(*std::move(term));
    at = *end;
  }
  return terms;
}

}  // namespace

absl::StatusOr<Measure> ParseMeasure(std::string_view name, std::string_view sql,
                                     const Dialect& dialect) {
  const absl::StatusOr<std::vector<Token>> tokens = Tokenize(sql, dialect);
  WEIR_RETURN_IF_ERROR(Within(absl::StrCat("the measure ", name), tokens.status()));
  const std::vector<Tokens> statements = SplitStatements(*tokens, dialect);
  if (statements.size() != 1) {
    return Invalid("the measure ", name, " must be one aggregate, such as sum(amount)");
  }
  return Measure{std::string(name), Joined(statements[0]), TermsOf(statements[0], dialect)};
}

std::optional<std::string> UnsteadyWordOf(std::string_view sql, const Dialect& dialect) {
  std::vector<Token> words = SolidTokens(sql, dialect);
  words.emplace_back();
  const auto found = std::ranges::adjacent_find(words, IsUnsteady);
  if (found == words.end()) return std::nullopt;
  return std::string(found->text);
}

std::string Part::Sql() const {
  return absl::StrCat(std::ranges::find(kAggregates, kind, &Aggregate::kind)->name, arguments);
}

std::vector<Part> PartsOf(const Term& term) {
  if (term.kind == Term::Kind::kText || term.kind == Term::Kind::kDistinctCount) return {};
  if (term.kind != Term::Kind::kAvg) return {{term.kind, term.text}};
  return {{Term::Kind::kSum, term.text}, {Term::Kind::kCount, term.text}};
}

}  // namespace weir::agent
