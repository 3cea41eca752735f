#include "agent/data/postgres/query.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "agent/data/postgres/copy_source.h"
#include "agent/data/postgres/dialect.h"
#include "agent/data/postgres/parallel_source.h"
#include "agent/data/postgres/split.h"
#include "agent/data/postgres/statements.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent::postgres {
namespace {

using Source = absl::StatusOr<std::unique_ptr<RowSource>>;

// A plan starts like `Seq Scan on t  (cost=0.00..35.50 rows=2550 width=4)`.
int64_t EstimatedRows(const Result& plan) {
  std::string_view top = plan.Text(0, 0);
  top = top.substr(0, top.rfind(" width="));
  int64_t rows = 0;
  return absl::SimpleAtoi(top.substr(top.rfind('=') + 1), &rows) ? rows : 0;
}

// Nothing unless the statement can stand as a subquery, and has columns. With `begin`, it first
// begins a transaction.
absl::StatusOr<std::optional<ParsedQuery>> ParseQuery(Client& client, const Statement& statement,
                                                      bool begin) {
  ParsedQuery query{.sql = Sql().Inline(statement)};
  query.sql.erase(query.sql.find_last_not_of("; \t\r\n") + 1);
  const std::string wrapped = absl::StrCat("SELECT * FROM (", query.sql, "\n) AS source");
  std::vector<Request> requests = {{"EXPLAIN " + wrapped}, {.sql = wrapped, .only_parse = true}};
  if (begin) requests.insert(requests.begin(), Request{kBegin});
  WEIR_ASSIGN_OR_RETURN(const std::vector<Result> results,
                        client.AttemptTogether(std::move(requests)));
  if (results.empty() || results.back().columns() == 0) return std::nullopt;
  query.estimated_rows = EstimatedRows(results[results.size() - 2]);
  WEIR_ASSIGN_OR_RETURN(query.columns, ResolveTypes(client, results.back()));
  return query;
}

Source ReadAndCommit(Client& client, const ParsedQuery& query, const ReadOptions& options) {
  WEIR_ASSIGN_OR_RETURN(const std::vector<std::string> parts, Split(client, query, options));
  if (!parts.empty()) {
    Source source = ReadInParallel(client, query, parts, options.batch_rows);
    if (source.ok()) {
      client.Say(absl::StrCat("reading about ", WithCommas(query.estimated_rows), " rows with ",
                              parts.size(), " connections under one snapshot, divided by ",
                              options.split_by.empty() ? "blocks" : options.split_by));
      WEIR_RETURN_IF_ERROR(client.Run("COMMIT").status());
      return source;
    }
    client.Say(absl::StrCat("reading with one connection, since more failed: ",
                            source.status().message()));
  }
  return ReadByCopy(client, query, options.batch_rows, /*commit=*/true);
}

// Null if COPY cannot read the statement.
Source Copy(Client& client, const Statement& statement, const ReadOptions& options,
            bool own_transaction) {
  WEIR_ASSIGN_OR_RETURN(const std::optional<ParsedQuery> query,
                        ParseQuery(client, statement, /*begin=*/own_transaction));
  if (!query) return nullptr;
  return own_transaction ? ReadAndCommit(client, *query, options)
                         : ReadByCopy(client, *query, options.batch_rows, /*commit=*/false);
}

}  // namespace

Source Query(Client& client, const Statement& statement, const ReadOptions& options) {
  const bool own_transaction = !client.in_transaction();
  Source source = Copy(client, statement, options, own_transaction);
  if (source.ok() && *source != nullptr) return source;
  if (own_transaction) client.Rollback();
  // This also reports a mistake in a query at its place in the user's own text.
  return source.ok() ? ReadResult(client, statement) : std::move(source);
}

}  // namespace weir::agent::postgres
