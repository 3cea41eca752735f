#include "agent/data/postgres/statements.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "agent/data/arrow_status.h"
#include "agent/data/column.h"
#include "agent/data/postgres/dialect.h"
#include "agent/data/postgres/types.h"
#include "agent/data/values/convert.h"
#include "arrow/api.h"
#include "common/value.h"

namespace weir::agent::postgres {
namespace {

// The type that the value's literal has. Text has none, so it suits whatever it meets.
Oid TypeOf(const v1::Value& value) {
  int32_t small = 0;
  switch (value.type()) {
    case v1::VALUE_TYPE_INT:
      return absl::SimpleAtoi(value.text(), &small) ? kInt4 : kInt8;
    case v1::VALUE_TYPE_DECIMAL:
      return kNumeric;
    case v1::VALUE_TYPE_BOOL:
      return kBool;
    case v1::VALUE_TYPE_DATE:
      return kDate;
    case v1::VALUE_TYPE_TIMESTAMP:
      return IsInstant(value) ? kTimestamptz : kTimestamp;
    default:
      return 0;
  }
}

// The server parses the other statements, such as DDL and DO, without looking at their parameters.
bool TakesParameters(std::string_view sql) {
  constexpr std::array kVerbs = {"select", "insert", "update", "delete",
                                 "merge",  "with",   "values", "call"};
  sql = absl::StripLeadingAsciiWhitespace(sql);
  return std::ranges::any_of(
      kVerbs, [&](const char* verb) { return absl::StartsWithIgnoreCase(sql, verb); });
}

// A statement as it is sent. Its parameters point into the Statement.
struct Bound {
  std::string sql;
  Parameters parameters;
};

absl::StatusOr<Bound> Bind(Client& client, const Statement& statement) {
  Bound bound{
      statement.Text([](size_t i, const v1::Value&) { return absl::StrCat(" $", i + 1, " "); })};
  if (statement.values().empty()) return bound;
  bool bindable =
      TakesParameters(bound.sql) && statement.values().size() <= PQ_QUERY_PARAM_MAX_LIMIT;
  for (const v1::Value& value : statement.values()) {
    bound.parameters.values.push_back(IsNull(value) ? nullptr : value.text().c_str());
    bound.parameters.types.push_back(TypeOf(value));
    bindable = bindable && !absl::StrContains(value.text(), '\0');
  }
  // Only the server knows the places where a literal may stand and a parameter may not, as in
  // `interval $1` or `$1 IS NULL`.
  if (bindable) {
    WEIR_ASSIGN_OR_RETURN(
        const std::vector<Result> parsed,
        client.AttemptTogether(
            {{.sql = bound.sql, .parameters = bound.parameters, .only_parse = true}}));
    bindable = !parsed.empty();
  }
  return bindable ? bound : Bound{Sql().Inline(statement)};
}

// Outside a transaction, a statement commits by itself.
absl::Status Outcome(const absl::Status& status, bool commits) {
  return commits ? UnknownIfBroken(status) : status;
}

// Reads rows as text, since some of their types may have no other form that weir knows.
class ResultSource : public RowSource {
 public:
  ResultSource(Client& client, std::shared_ptr<arrow::Schema> schema, bool commits)
      : client_(client), schema_(std::move(schema)), commits_(commits) {}
  ~ResultSource() override { client_.Abandon(); }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  absl::StatusOr<Batch> Next() override {
    const absl::StatusOr<Result> chunk = client_.Receive();
    WEIR_RETURN_IF_ERROR(Outcome(chunk.status(), commits_));
    if (PQresultStatus(chunk->get()) != PGRES_TUPLES_CHUNK) {
      WEIR_RETURN_IF_ERROR(Outcome(client_.Finish().status(), commits_));
      return Batch();
    }
    if (chunk->columns() != schema_->num_fields())
      return Invalid("the statement's columns changed");
    WEIR_ASSIGN_OR_RETURN(const auto texts, AsTexts(*chunk));
    // The text of an instant has its offset, so the zone does not matter.
    WEIR_ASSIGN_OR_RETURN(Converted typed, ConvertBatch(*texts, schema_, absl::UTCTimeZone()));
    if (!typed.misfits.empty()) {
      return Invalid("column '", typed.misfits[0].column, "': ", typed.misfits[0].reason);
    }
    return Batch{.rows = std::move(typed.rows)};
  }

 private:
  absl::StatusOr<std::shared_ptr<arrow::RecordBatch>> AsTexts(const Result& chunk) const {
    arrow::FieldVector fields;
    arrow::ArrayVector arrays(chunk.columns());
    for (int column = 0; column < chunk.columns(); ++column) {
      arrow::StringBuilder texts;
      for (int row = 0; row < chunk.rows(); ++row) {
        WEIR_RETURN_IF_ARROW_ERROR(
            chunk.IsNull(row, column) ? texts.AppendNull() : texts.Append(chunk.Text(row, column)));
      }
      WEIR_RETURN_IF_ARROW_ERROR(texts.Finish(&arrays[column]));
      fields.push_back(arrow::field(schema_->field(column)->name(), arrow::utf8()));
    }
    return arrow::RecordBatch::Make(arrow::schema(fields), chunk.rows(), std::move(arrays));
  }

  Client& client_;
  std::shared_ptr<arrow::Schema> schema_;
  bool commits_;
};

absl::StatusOr<int64_t> RunToEnd(Client& client, const Bound& bound) {
  const bool commits = !client.in_transaction();
  WEIR_RETURN_IF_ERROR(client.Send(bound.sql, bound.parameters));
  client.ReceiveInChunks();
  const absl::StatusOr<Result> result = client.Finish();
  WEIR_RETURN_IF_ERROR(Outcome(result.status(), commits));
  return result->changed();
}

}  // namespace

absl::StatusOr<int64_t> Execute(Client& client, const Statement& statement) {
  WEIR_ASSIGN_OR_RETURN(const Bound bound, Bind(client, statement));
  return RunToEnd(client, bound);
}

absl::StatusOr<std::unique_ptr<RowSource>> ReadResult(Client& client, const Statement& statement) {
  WEIR_ASSIGN_OR_RETURN(const Bound bound, Bind(client, statement));
  WEIR_ASSIGN_OR_RETURN(const Result described, client.Parse(bound.sql, bound.parameters));
  const bool commits = !client.in_transaction();
  std::vector<Column> columns;
  if (described.columns() == 0) {
    WEIR_RETURN_IF_ERROR(RunToEnd(client, bound).status());
  } else {
    WEIR_ASSIGN_OR_RETURN(columns, ResolveTypes(client, described));
    WEIR_RETURN_IF_ERROR(client.Send(bound.sql, bound.parameters));
    client.ReceiveInChunks();
  }
  return std::make_unique<ResultSource>(client, SchemaOf(columns), commits);
}

}  // namespace weir::agent::postgres
