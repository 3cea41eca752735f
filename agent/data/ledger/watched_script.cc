#include "agent/data/ledger/watched_script.h"

#include <algorithm>
#include <vector>

#include "agent/data/ledger/dependents.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/sql/transaction.h"
#include "common/status.h"

namespace weir::agent {
namespace {

// Whether the name of a table that is changed may follow the last of `before`.
bool LeadsToTarget(Tokens before) {
  const Token& word = before.back();
  if (word.IsOneOf({"into", "update", "truncate", "table", "view"})) return true;
  if (before.size() < 2) return false;
  const Token& earlier = before[before.size() - 2];
  return (earlier.Is("delete") && word.Is("from")) || (earlier.Is("rename") && word.Is("to"));
}

// Reads `a.b, c`.
void ReadNames(Tokens rest, const Dialect& dialect, std::vector<TableName>& names) {
  TableName name;
  bool wants_part = true;
  for (const Token& token : rest) {
    if (!wants_part) {
      if (!token.IsOneOf({".", ","})) break;
      if (token.Is(",")) names.push_back(std::exchange(name, {}));
      wants_part = true;
    } else if (!token.IsOneOf({"if", "exists", "only", "table", "concurrently"})) {
      if (token.kind == Token::Kind::kSymbol) break;
      name = {name.schema, name.name,
              token.kind == Token::Kind::kWord ? dialect.Fold(token.text)
                                               : token.Content().value_or("")};
      wants_part = false;
    }
  }
  if (!name.name.empty()) names.push_back(name);
}

// The tables that a statement's words say it changes. CALL and DO give an empty name: any table.
std::vector<TableName> TablesWrittenBy(const Statement& statement, const Dialect& dialect) {
  std::vector<TableName> names;
  if (OutlineOf(statement, dialect).is_query) return names;
  const std::string text = statement.Text([](size_t, const v1::Value&) { return "?"; });
  const std::vector<Token> tokens = SolidTokens(text, dialect);
  if (tokens.empty() || tokens[0].IsOneOf({"grant", "revoke", "comment", "lock"})) return names;
  const auto says = [&](std::string_view word) { return HasToken(tokens, word); };
  if (tokens[0].IsOneOf({"call", "do", "execute", "import"}) ||
      (tokens[0].Is("truncate") && says("cascade")) ||
      (tokens[0].Is("alter") && says("schema") && says("rename"))) {
    return {TableName()};
  }
  const Tokens all = tokens;
  if (tokens[0].Is("copy") && !says("to")) ReadNames(all.subspan(1), dialect, names);
  for (size_t i = 1; i < all.size(); ++i) {
    // IF NOT EXISTS leaves a table that has rollups alone.
    const bool only_if_new = i + 1 < all.size() && all[i].Is("if") && all[i + 1].Is("not");
    if (LeadsToTarget(all.first(i)) && !only_if_new) ReadNames(all.subspan(i), dialect, names);
  }
  return names;
}

}  // namespace

absl::Status RunWatchedScript(Connector& database, std::span<const ScriptStatement> script,
                              ScriptOptions options,
                              absl::FunctionRef<absl::Status(const Statement&)> run_last) {
  const Dialect& dialect = database.dialect();
  std::vector<TableName> written;
  for (const ScriptStatement& entry : script) {
    for (TableName& name : TablesWrittenBy(entry.statement, dialect)) {
      if (std::ranges::find(written, name) == written.end()) written.push_back(std::move(name));
    }
  }
  WEIR_ASSIGN_OR_RETURN(const auto dependents, DependentsOf(database, written));
  // A procedure that is called by itself may commit.
  const bool marks_with_script = !dependents.empty() && options.transaction &&
                                 database.Can(Ability::kTransactions) &&
                                 !ControlsTransactions(script, dialect) &&
                                 (script.size() > 1 || !written.front().name.empty());
  Transaction transaction(database, options.enclosed);
  if (marks_with_script) WEIR_RETURN_IF_ERROR(transaction.Begin());
  options.enclosed = transaction.open();
  WEIR_RETURN_IF_ERROR(MarkStale(dependents));
  absl::Status status = RunScript(database, script, options, run_last);

  // The script may have added a partition, or a refresh removed marks that were committed early.
  const auto mark_again = [&]() -> absl::Status {
    WEIR_ASSIGN_OR_RETURN(const auto now, DependentsOf(database, written));
    return MarkStale(now);
  };
  if (!transaction.open()) {
    // What the script did is committed, and an error would invite a second run.
    if (script.size() > 1 || !dependents.empty()) mark_again().IgnoreError();
    return status;
  }
  WEIR_RETURN_IF_ERROR(status);
  WEIR_RETURN_IF_ERROR(mark_again());
  return transaction.Commit();
}

}  // namespace weir::agent
