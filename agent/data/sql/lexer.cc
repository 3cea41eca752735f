#include "agent/data/sql/lexer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "common/project/template.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent {
namespace {

using Kind = Token::Kind;
constexpr size_t kUnclosed = std::string_view::npos;

bool IsWordByte(char byte) {
  return absl::ascii_isalnum(byte) || byte == '_' || !absl::ascii_isascii(byte);
}

// Each of these gives the length of the token at the start of `text`.

size_t WordLength(std::string_view text) {
  size_t end = 0;
  while (end < text.size() &&
         (IsWordByte(text[end]) || (text[end] == '$' && !text.substr(end).starts_with("${")))) {
    ++end;
  }
  return end;
}

size_t CommentLength(std::string_view text, bool nests) {
  int depth = 1;
  for (size_t at = 2; at + 1 < text.size(); ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (pair != "*/" && (pair != "/*" || !nests)) continue;
    depth += pair == "/*" ? 1 : -1;
    if (depth == 0) return at + 2;
    ++at;
  }
  return kUnclosed;
}

size_t QuotedLength(std::string_view text, size_t start, char quote, bool backslashes) {
  for (size_t at = start; at < text.size(); ++at) {
    if (backslashes && text[at] == '\\') {
      ++at;
    } else if (text[at] == quote) {
      if (at + 1 == text.size() || text[at + 1] != quote) return at + 1;
      ++at;
    }
  }
  return kUnclosed;
}

// `$$` or `$tag$`, if the text starts with one.
std::string_view DollarTag(std::string_view text) {
  const size_t end = std::find_if_not(text.begin() + 1, text.end(), IsWordByte) - text.begin();
  if (end == text.size() || text[end] != '$' || absl::ascii_isdigit(text[1])) return {};
  return text.substr(0, end + 1);
}

std::pair<Kind, size_t> AfterDollar(std::string_view text) {
  if (text.starts_with("${")) {
    const std::string_view reference = text.substr(0, WordLength(text.substr(2)) + 3);
    if (SoleName(reference)) return {Kind::kVariable, reference.size()};
  }
  const std::string_view tag = DollarTag(text);
  if (tag.empty()) return {Kind::kSymbol, 1};
  const size_t close = text.find(tag, tag.size());
  return {Kind::kString, close == kUnclosed ? kUnclosed : close + tag.size()};
}

// To MySQL `5--1` is 6. Only between statements does its client take any `--` for a comment.
bool StartsLineComment(std::string_view text, const Dialect& dialect, bool in_statement) {
  if (text.starts_with('#')) return dialect.has_backslash_escapes();
  if (!text.starts_with("--")) return false;
  if (!in_statement || text.size() == 2 || absl::ascii_isspace(text[2])) return true;
  return dialect.name() != "mariadb" && dialect.name() != "mysql";
}

std::pair<Kind, size_t> FirstToken(std::string_view text, const Dialect& dialect,
                                   bool in_statement) {
  const bool brackets = dialect.has_bracket_names();
  const bool backslashes = dialect.has_backslash_escapes();
  const char first = text.front();
  if (absl::ascii_isspace(first)) {
    return {Kind::kSpace, text.size() - absl::StripLeadingAsciiWhitespace(text).size()};
  }
  if (text.starts_with(kByteOrderMark)) return {Kind::kSpace, kByteOrderMark.size()};
  if (StartsLineComment(text, dialect, in_statement)) {
    return {Kind::kSpace, std::min(text.find_first_of("\r\n"), text.size())};
  }
  if (text.starts_with("/*")) return {Kind::kSpace, CommentLength(text, !brackets)};
  if (first == '\'') return {Kind::kString, QuotedLength(text, 1, '\'', backslashes)};
  if (!brackets && absl::StartsWithIgnoreCase(text, "e'")) {
    return {Kind::kString, QuotedLength(text, 2, '\'', true)};
  }
  if (first == '"' || (brackets && (first == '`' || first == '['))) {
    return {Kind::kQuotedName,
            QuotedLength(text, 1, first == '[' ? ']' : first, backslashes && first == '"')};
  }
  if (first == '$') return AfterDollar(text);
  if (IsWordByte(first)) return {Kind::kWord, WordLength(text)};
  return {Kind::kSymbol, 1};
}

bool Defines(Tokens words) {
  // As late as in CREATE OR REPLACE TEMPORARY TABLE. Oracle's global ones last.
  for (size_t i = 1; i <= 3 && i + 1 < words.size(); ++i) {
    if (words[i].IsOneOf({"temporary", "temp"}) && words[i + 1].Is("table")) {
      return words[i - 1].Is("global") && words.front().Is("create");
    }
  }
  // MySQL's LOCK TABLES commits, and the LOCK TABLE ... MODE of others does not.
  if (words.front().Is("lock")) return !HasToken(words, "mode");
  if (words.front().Is("set")) return HasToken(words, "autocommit") || HasToken(words, "password");
  return words.front().IsOneOf({"create", "alter", "drop", "truncate", "rename", "grant", "revoke",
                                "comment", "analyze", "optimize", "repair", "flush", "check",
                                "reset", "purge", "flashback", "audit", "noaudit"});
}

}  // namespace

bool Token::Is(std::string_view word) const { return absl::EqualsIgnoreCase(text, word); }

bool Token::IsOneOf(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(words, [this](std::string_view word) { return Is(word); });
}

absl::StatusOr<std::string> Token::Content() const {
  if (text.front() == '$') {
    const size_t tag = DollarTag(text).size();
    return std::string(text.substr(tag, text.size() - 2 * tag));
  }
  const bool backslashes = absl::ascii_tolower(text.front()) == 'e';
  const size_t start = backslashes ? 2 : 1;
  const std::string_view inner = text.substr(start, text.size() - start - 1);
  const std::string quote(1, text.back());
  if (!backslashes) return absl::StrReplaceAll(inner, {{quote + quote, quote}});
  std::string content;
  std::string error;
  const std::string escaped =
      absl::StrReplaceAll(inner, {{"\\\\", "\\\\"}, {"\\'", "\\'"}, {"''", "\\'"}});
  if (!absl::CUnescape(escaped, &content, &error)) return Invalid(text, ": ", error);
  return content;
}

absl::StatusOr<std::vector<Token>> Tokenize(std::string_view sql, const Dialect& dialect) {
  std::vector<Token> tokens;
  bool in_statement = false;
  for (std::string_view rest = sql; !rest.empty();) {
    const auto [kind, length] = FirstToken(rest, dialect, in_statement);
    if (length == kUnclosed) {
      return Invalid("the ", kind == Kind::kSpace ? "comment" : "quote", " that opens on line ",
                     LineOf(rest, sql), " is never closed");
    }
    tokens.push_back({kind, rest.substr(0, length)});
    if (kind != Kind::kSpace) in_statement = !tokens.back().Is(";");
    rest.remove_prefix(length);
  }
  return tokens;
}

std::vector<Token> SolidTokens(std::string_view sql, const Dialect& dialect) {
  std::vector<Token> tokens = Tokenize(sql, dialect).value_or(std::vector<Token>());
  std::erase_if(tokens, [](const Token& token) { return token.kind == Kind::kSpace; });
  return tokens;
}

Tokens Trimmed(Tokens tokens) {
  while (!tokens.empty() && tokens.front().kind == Kind::kSpace) tokens = tokens.subspan(1);
  while (!tokens.empty() && tokens.back().kind == Kind::kSpace) {
    tokens = tokens.first(tokens.size() - 1);
  }
  return tokens;
}

bool HasToken(Tokens tokens, std::string_view word) {
  return std::ranges::any_of(tokens, [word](const Token& token) { return token.Is(word); });
}

int LineOf(std::string_view part, std::string_view sql) {
  return 1 + static_cast<int>(std::count(sql.data(), part.data(), '\n'));
}

Outline OutlineOf(const Statement& statement, const Dialect& dialect) {
  const std::string text = statement.Text([](size_t, const v1::Value&) { return "?"; });
  std::vector<Token> tokens = SolidTokens(text, dialect);
  std::erase_if(tokens, [](const Token& token) { return token.kind != Kind::kWord; });
  if (tokens.empty()) return {};
  const Token& verb = tokens.front();
  const auto changes = [](const Token& token) {
    return token.IsOneOf({"insert", "update", "delete", "merge", "into"});
  };
  const bool selects = verb.IsOneOf({"select", "with", "from", "values", "table"});
  return {.verb = absl::AsciiStrToLower(verb.text),
          .is_query = selects && std::ranges::none_of(tokens, changes),
          .takes_values = selects || changes(verb),
          .defines = Defines(tokens)};
}

absl::StatusOr<TableName> ParseTableName(std::string_view text, const Dialect& dialect) {
  absl::Status malformed =
      Invalid("'", text, "' is not a table's name; put a part with spaces or signs in double ",
              "quotes, as in mart.\"Sales 1\"");
  std::vector<Token> tokens = Tokenize(text, dialect).value_or(std::vector<Token>());
  const Tokens parts = Trimmed(tokens);
  if (parts.size() % 2 == 0 || parts.size() > 5) return malformed;
  TableName table;
  for (size_t i = 0; i < parts.size(); i += 2) {
    if (i > 0 && !parts[i - 1].Is(".")) return malformed;
    table = {.catalog = table.schema, .schema = table.name};
    if (parts[i].kind == Kind::kWord) table.name = dialect.Fold(parts[i].text);
    if (parts[i].kind == Kind::kQuotedName) table.name = *parts[i].Content();
    if (table.name.empty()) return malformed;
  }
  return table;
}

}  // namespace weir::agent
