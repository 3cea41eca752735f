#include "agent/data/sql/script.h"

#include <algorithm>

#include "agent/data/sql/lexer.h"
#include "agent/data/sql/transaction.h"
#include "common/status.h"

namespace weir::agent {
namespace {

enum class Role : uint8_t { kWork, kBegin, kBeginWithSettings, kCommit, kRollback };

// In Oracle and SQL Server, BEGIN may also open a block of code, which must not be passed over.
bool OpensBlock(Tokens begin) {
  return std::ranges::any_of(begin, [](const Token& token) {
    return !token.IsOneOf({"begin", "start", "transaction", "tran", "work", "deferred", "immediate",
                           "exclusive", "read", "write", "not", "deferrable", ","});
  });
}

// SQL Server names the savepoint with no TO.
bool ReturnsToSavepoint(Tokens rollback, const Dialect& dialect) {
  return HasToken(rollback, "to") || (dialect.name() == "sqlserver" && rollback.size() > 2);
}

Role RoleOf(Tokens statement, const Dialect& dialect) {
  if (statement.empty()) return Role::kWork;
  const Token& verb = statement.front();
  const auto says = [&](std::string_view word) { return HasToken(statement, word); };
  if (verb.IsOneOf({"begin", "start"})) {
    // Only a block of code holds a semicolon.
    if (says(";")) return Role::kWork;
    if (says("isolation") || (says("read") && says("only"))) return Role::kBeginWithSettings;
    return OpensBlock(statement) ? Role::kWork : Role::kBegin;
  }
  if (verb.IsOneOf({"commit", "end"})) return says("prepared") ? Role::kWork : Role::kCommit;
  if (verb.IsOneOf({"rollback", "abort"})) {
    return ReturnsToSavepoint(statement, dialect) || says("prepared") ? Role::kWork
                                                                      : Role::kRollback;
  }
  return Role::kWork;
}

absl::Status AtLine(const absl::Status& status, int line, std::string_view file, bool alone) {
  if (!file.empty()) return Within(absl::StrCat(file, ":", line), status);
  return alone ? status : Within(absl::StrCat("the statement on line ", line), status);
}

// Refuses a script that would only seem to be one transaction.
absl::Status RequireOneTransaction(const Connector& database,
                                   std::span<const ScriptStatement> script) {
  absl::Status status = database.Require(Ability::kTransactions, "this script");
  if (!database.Can(Ability::kTransactionalDdl)) {
    for (const ScriptStatement& entry : script) {
      if (!OutlineOf(entry.statement, database.dialect()).defines) continue;
      status.Update(Refused("the statement on line ", entry.line, " would commit all before it in ",
                            database.dialect().name(),
                            ", so this script cannot be one transaction"));
    }
  }
  if (status.ok()) return status;
  return Refused(status.message(), ". With `transaction: false`, each statement commits by itself");
}

}  // namespace

bool ControlsTransactions(std::span<const ScriptStatement> script, const Dialect& dialect) {
  return std::ranges::any_of(script, [&](const ScriptStatement& entry) {
    const std::string text = dialect.Inline(entry.statement);
    const std::vector<Token> tokens = SolidTokens(text, dialect);
    return RoleOf(tokens, dialect) != Role::kWork ||
           (tokens.size() > 1 && tokens[0].Is("set") && tokens[1].Is("transaction"));
  });
}

absl::Status RunScript(Connector& database, std::span<const ScriptStatement> script,
                       const ScriptOptions& options,
                       absl::FunctionRef<absl::Status(const Statement&)> run_last) {
  const Dialect& dialect = database.dialect();
  std::vector<Role> roles;
  size_t last = 0;
  for (const ScriptStatement& entry : script) {
    const std::string text = dialect.Inline(entry.statement);
    roles.push_back(RoleOf(SolidTokens(text, dialect), dialect));
    if (roles.back() == Role::kWork) last = roles.size() - 1;
  }
  // A statement by itself is whole anyway, and some, such as VACUUM, refuse a transaction.
  const bool together = options.transaction && script.size() > 1;
  if (together) WEIR_RETURN_IF_ERROR(RequireOneTransaction(database, script));

  Transaction transaction(database, options.enclosed);
  const auto run = [&](size_t i) -> absl::Status {
    if (roles[i] == Role::kCommit) return transaction.Commit();
    if (roles[i] == Role::kRollback) {
      if (options.enclosed) return Invalid("this script is one transaction, and cannot roll back");
      transaction.Rollback();
      return absl::OkStatus();
    }
    if (together || roles[i] != Role::kWork) WEIR_RETURN_IF_ERROR(transaction.Begin());
    if (roles[i] == Role::kBegin) return absl::OkStatus();
    const Statement& statement = script[i].statement;
    return i == last ? run_last(statement) : database.Execute(statement).status();
  };
  for (size_t i = 0; i < script.size(); ++i) {
    WEIR_RETURN_IF_ERROR(AtLine(run(i), script[i].line, options.file, script.size() == 1));
  }
  if (transaction.open() && !together && !options.enclosed) {
    return Invalid("the script has a BEGIN with no COMMIT, so all after it was rolled back");
  }
  return transaction.Commit();
}

}  // namespace weir::agent
