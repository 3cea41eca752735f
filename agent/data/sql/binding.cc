#include "agent/data/sql/binding.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/sql/splitter.h"
#include "common/named.h"
#include "common/project/template.h"
#include "common/status.h"

namespace weir::agent {
namespace {

using Kind = Token::Kind;

struct Scope {
  const NamedValues& variables;
  const Dialect& dialect;
  bool lists_are_values = false;
};

absl::StatusOr<Statement> BindTokens(Tokens tokens, const Scope& scope);

absl::StatusOr<const v1::Value*> ValueOf(std::string_view name, const Scope& scope) {
  if (const v1::NamedValue* found = FindNamed(scope.variables, name)) return &found->value();
  return Invalid(UnknownName("variable", name, NamesOf(scope.variables)));
}

// A `${` that no name follows is the string's own, as in a regular expression.
absl::StatusOr<std::string> WithValueTexts(std::string_view text, const Scope& scope) {
  std::string whole;
  size_t copied = 0;
  for (const Reference& reference : ReferencesIn(text)) {
    if (reference.kind == Reference::kMalformed) continue;
    whole += text.substr(copied, reference.OffsetIn(text) - copied);
    copied = reference.OffsetIn(text) + reference.spelling.size();
    if (reference.kind == Reference::kEscape) {
      whole += "${";
      continue;
    }
    WEIR_ASSIGN_OR_RETURN(const v1::Value* value, ValueOf(reference.name, scope));
    whole += ValueText(*value);
  }
  return whole += text.substr(copied);
}

Statement Scalar(const v1::Value& value, const Dialect& dialect) {
  if (value.type() != v1::VALUE_TYPE_IDENTIFIER) return Statement(value);
  std::vector<std::string_view> parts = absl::StrSplit(value.text(), '.');
  if (!std::ranges::all_of(parts, IsIdentifier)) parts = {value.text()};
  return absl::StrJoin(parts, ".", [&](std::string* out, std::string_view part) {
    *out += dialect.QuoteName(part);
  });
}

// In `[007, 12]` the 12 is text too: no column compares with both kinds.
Statement Items(const v1::Value& list, const Scope& scope) {
  const bool textual = std::ranges::any_of(
      list.items(), [](const v1::Value& item) { return item.type() == v1::VALUE_TYPE_TEXT; });
  Statement items;
  for (const v1::Value& item : list.items()) {
    if (!items.empty()) items.Append(", ");
    if (item.type() == v1::VALUE_TYPE_LIST) {
      const bool nested = scope.lists_are_values;
      items.Append(Statement::Of(nested ? "[" : "(", Items(item, scope), nested ? "]" : ")"));
    } else {
      items.Append(Scalar(textual && !IsNull(item) ? TextValue(item.text()) : item, scope.dialect));
    }
  }
  return items;
}

// Binds one statement, token by token.
class Binder {
 public:
  Binder(Tokens tokens, const Scope& scope)
      : tokens_(tokens), scope_(scope), pieces_(tokens.size()), settled_(tokens.size()) {}

  absl::StatusOr<Statement> Bind() {
    for (at_ = 0; at_ < tokens_.size(); ++at_) {
      if (settled_[at_]) continue;
      WEIR_ASSIGN_OR_RETURN(pieces_[at_], Piece(tokens_[at_]));
      if (tokens_[at_].kind != Kind::kSpace && !pieces_[at_].empty()) kept_.push_back(at_);
    }
    Statement whole;
    for (const Statement& piece : pieces_) whole.Append(piece);
    return whole;
  }

 private:
  absl::StatusOr<Statement> Piece(const Token& token) {
    if (token.kind == Kind::kVariable) return Variable(token);
    const bool quoted = token.kind == Kind::kString || token.kind == Kind::kQuotedName;
    if (!quoted || !IsTemplate(token.text)) return Statement(std::string(token.text));

    WEIR_ASSIGN_OR_RETURN(const std::string content, token.Content());
    if (scope_.dialect.has_backslash_escapes() && content.find('\\') != std::string::npos) {
      return Invalid(token.text,
                     " has both a variable and a backslash; join its parts with CONCAT");
    }
    if (token.kind == Kind::kString && IsCode()) return Code(content);
    if (const auto name = SoleName(content); name && token.kind == Kind::kString) {
      WEIR_ASSIGN_OR_RETURN(const v1::Value* value, ValueOf(*name, scope_));
      return value->type() == v1::VALUE_TYPE_IDENTIFIER ? Spell(TextValue(value->text()))
                                                        : Spell(*value);
    }
    WEIR_ASSIGN_OR_RETURN(const std::string text, WithValueTexts(content, scope_));
    return token.kind == Kind::kString ? Spell(TextValue(text)) : scope_.dialect.QuoteName(text);
  }

  absl::StatusOr<Statement> Variable(const Token& token) {
    const auto is_word = [this](size_t i) {
      return i < tokens_.size() && tokens_[i].kind == Kind::kWord;
    };
    if (is_word(at_ - 1) || is_word(at_ + 1)) {
      return Invalid(token.text, " touches a word. To build a name from it, put the whole name in ",
                     "double quotes, as in \"sales_", token.text, "\"");
    }
    WEIR_ASSIGN_OR_RETURN(const v1::Value* value, ValueOf(*SoleName(token.text), scope_));
    return Spell(*value);
  }

  Statement Spell(const v1::Value& value) {
    if (value.type() == v1::VALUE_TYPE_LIST) {
      if (scope_.lists_are_values && !FillsIn()) {
        return Statement::Of("[", Items(value, scope_), "]");
      }
      return value.items().empty() ? EmptyList() : Items(value, scope_);
    }
    // After a type's name, as in `interval '${n} days'`, SQL takes only a quoted constant.
    if (Before(1).IsOneOf({"date", "time", "timestamp", "timestamptz", "zone", "interval"})) {
      return scope_.dialect.Literal(TextValue(value.text()));
    }
    return Scalar(value, scope_.dialect);
  }

  // SQL has no way to write no values.
  Statement EmptyList() {
    const size_t next = NextIndex();
    if (Before(1).Is(",")) {
      pieces_[kept_.back()] = {};
      kept_.pop_back();
      return {};
    }
    if (next < tokens_.size() && tokens_[next].Is(",")) {
      settled_[next] = true;
      return {};
    }
    if (FillsIn()) {
      pieces_[next] = Before(3).Is("not") ? ") IS NOT FALSE" : ") IS TRUE";
      settled_[next] = true;
    }
    return Before(1).Is("[") ? "" : "NULL";
  }

  // Whether this token is all that stands in an `in (...)`.
  bool FillsIn() const {
    const size_t next = NextIndex();
    return Before(1).Is("(") && Before(2).Is("in") && next < tokens_.size() &&
           tokens_[next].Is(")");
  }

  bool IsCode() const {
    if (Before(1).IsOneOf({"do", "execute"}) || Before(2).Is("language")) return true;
    if (Before(2).Is("execute") && Before(1).Is("immediate")) return true;
    return Before(1).Is("as") && std::ranges::any_of(kept_, [this](size_t i) {
             return tokens_[i].IsOneOf({"function", "procedure"});
           });
  }

  absl::StatusOr<Statement> Code(std::string_view code) const {
    for (size_t i = 0; i + 2 < tokens_.size(); ++i) {
      const Token& language = tokens_[i + 2];
      if (tokens_[i].Is("language") && language.kind != Kind::kSymbol &&
          !language.IsOneOf({"sql", "plpgsql", "'sql'", "'plpgsql'"})) {
        return Invalid("weir cannot quote a value for the language ", language.text,
                       "; pass it as an argument");
      }
    }
    WEIR_ASSIGN_OR_RETURN(const std::vector<Token> inner, Tokenize(code, scope_.dialect));
    WEIR_ASSIGN_OR_RETURN(const Statement bound, BindTokens(inner, scope_));
    return Statement(scope_.dialect.Literal(TextValue(scope_.dialect.Inline(bound))));
  }

  // Counts back over the tokens that are neither space nor left out.
  Token Before(size_t distance) const {
    return distance <= kept_.size() ? tokens_[kept_[kept_.size() - distance]] : Token();
  }

  size_t NextIndex() const {
    size_t next = at_ + 1;
    while (next < tokens_.size() && tokens_[next].kind == Kind::kSpace) ++next;
    return next;
  }

  const Tokens tokens_;
  const Scope& scope_;
  size_t at_ = 0;
  // What each token becomes, and whether an earlier token has decided that.
  std::vector<Statement> pieces_;
  std::vector<bool> settled_;
  std::vector<size_t> kept_;
};

absl::StatusOr<Statement> BindTokens(Tokens tokens, const Scope& scope) {
  return Binder(tokens, scope).Bind();
}

absl::StatusOr<Statement> BindOne(std::string_view sql, const Scope& scope) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<Token> tokens, Tokenize(sql, scope.dialect));
  const std::vector<Tokens> statements = SplitStatements(tokens, scope.dialect);
  if (statements.size() != 1) {
    return Invalid("one statement is expected here, but there are ", statements.size());
  }
  return BindTokens(statements.front(), scope);
}

}  // namespace

absl::StatusOr<std::vector<ScriptStatement>> BindScript(std::string_view sql,
                                                        const NamedValues& variables,
                                                        const Dialect& dialect) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<Token> tokens, Tokenize(sql, dialect));
  std::vector<ScriptStatement> script;
  int line = 1;
  for (const Tokens statement : SplitStatements(tokens, dialect)) {
    const std::string_view start = statement.front().text;
    line += LineOf(start, sql) - 1;
    sql.remove_prefix(start.data() - sql.data());
    WEIR_ASSIGN_OR_RETURN(Statement bound, BindTokens(statement, {variables, dialect}));
    script.push_back({std::move(bound), line});
  }
  return script;
}

absl::StatusOr<Statement> BindStatement(std::string_view sql, const NamedValues& variables,
                                        const Dialect& dialect) {
  return BindOne(sql, {variables, dialect});
}

absl::StatusOr<Statement> BindExpression(std::string_view sql, const NamedValues& variables,
                                         const Dialect& dialect) {
  return BindOne(sql, {variables, dialect, true});
}

}  // namespace weir::agent
