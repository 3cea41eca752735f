#include "agent/data/duckdb/expression.h"

#include <map>

#include "absl/base/no_destructor.h"
#include "absl/strings/match.h"
#include "agent/data/duckdb/client.h"
#include "agent/data/duckdb/file.h"
#include "agent/data/duckdb/types.h"
#include "agent/data/sql/binding.h"
#include "agent/data/sql/query.h"
#include "arrow/record_batch.h"
#include "common/status.h"

namespace weir::agent {
namespace {

// Lives as long as the process.
struct Engine {
  absl::Mutex mutex;
  std::unique_ptr<adbc::Database> database ABSL_GUARDED_BY(mutex);
  // By time zone. The one that was used last comes first, as its plans are the likeliest to fit.
  std::multimap<std::string, std::unique_ptr<duckdb::Client>> idle ABSL_GUARDED_BY(mutex);
};

Engine& TheEngine() {
  static absl::NoDestructor<Engine> engine;
  return *engine;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Evaluator>> Evaluator::In(const std::string& timezone) {
  Engine& engine = TheEngine();
  absl::MutexLock lock(engine.mutex);
  if (const auto [first, end] = engine.idle.equal_range(timezone); first != end) {
    return std::make_unique<Evaluator>(timezone, std::move(engine.idle.extract(first).mapped()));
  }
  if (engine.database == nullptr) {
    // An expression is evaluated once anyway, and folding a long list takes several times as long.
    WEIR_ASSIGN_OR_RETURN(engine.database,
                          duckdb::OpenDatabase({{"disabled_optimizers", "expression_rewriter"},
                                                {"enable_external_access", "false"},
                                                {"memory_limit", "1GiB"},
                                                {"temp_directory", ""},
                                                {"threads", "1"}}));
  }
  WEIR_ASSIGN_OR_RETURN(
      auto client, duckdb::Client::Connect(*engine.database, timezone.empty() ? "UTC" : timezone));
  client->KeepPlans();
  return std::make_unique<Evaluator>(timezone, std::move(client));
}

Evaluator::Evaluator(std::string timezone, std::unique_ptr<duckdb::Client> client)
    : timezone_(std::move(timezone)), client_(std::move(client)) {}

Evaluator::~Evaluator() {
  if (client_->cancelled()) return;
  Engine& engine = TheEngine();
  absl::MutexLock lock(engine.mutex);
  engine.idle.emplace_hint(engine.idle.lower_bound(timezone_), timezone_, std::move(client_));
}

absl::StatusOr<v1::Value> Evaluator::Evaluate(std::string_view expression,
                                              const NamedValues& variables) {
  WEIR_ASSIGN_OR_RETURN(const Statement bound,
                        BindExpression(expression, variables, duckdb::Sql()));
  auto read = client_->ReadAll(Statement::Of("SELECT (", bound, ")"));
  // With no table to read, a bare word is text or a variable that lacks its marks.
  if (absl::StrContains(read.status().message(), "because the FROM clause is missing")) {
    return Invalid("'", expression, "' is SQL, where a bare word names a column; write a variable ",
                   "as ${name}, and text as \"'text'\", since YAML takes off the outer quotes");
  }
  WEIR_ASSIGN_OR_RETURN(const auto rows, std::move(read));
  if (rows->num_rows() != 1 || rows->num_columns() != 1) {
    return Invalid("an expression must have exactly one value");
  }
  return ValueAt(*rows, 0, 0);
}

void Evaluator::Cancel() { client_->Cancel(); }

}  // namespace weir::agent
