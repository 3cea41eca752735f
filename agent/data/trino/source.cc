#include "agent/data/trino/source.h"

#include <nlohmann/json.hpp>

#include "absl/strings/escaping.h"
#include "agent/data/arrow_status.h"
#include "agent/data/trino/types.h"
#include "agent/data/values/convert.h"
#include "agent/data/values/number.h"
#include "agent/data/values/types.h"
#include "arrow/array/builder_binary.h"
#include "arrow/record_batch.h"
#include "common/status.h"

namespace weir::agent::trino {
namespace {

// Trino ends an instant with an offset, or with the name of a zone.
absl::StatusOr<std::string> WithOffset(const std::string& instant) {
  const size_t space = instant.rfind(' ');
  const std::string wall = instant.substr(0, space);
  const std::string name = instant.substr(space + 1);
  if (name.starts_with('+') || name.starts_with('-')) return wall + name;
  if (name == "UTC") return wall + "+00:00";
  absl::TimeZone zone;
  absl::Time clock;
  if (!absl::LoadTimeZone(name, &zone) ||
      !absl::ParseTime("%Y-%m-%d %H:%M:%E*S", wall, &clock, nullptr)) {
    return Invalid("'", instant, "' cannot be read; select it AT TIME ZONE 'UTC'");
  }
  const absl::CivilSecond civil = absl::ToCivilSecond(clock, absl::UTCTimeZone());
  const absl::TimeZone::TimeInfo meant = zone.At(civil);
  if (meant.kind != absl::TimeZone::TimeInfo::UNIQUE) {
    return Invalid("'", instant,
                   "' happened twice, and Trino does not say which it is; select it "
                   "AT TIME ZONE 'UTC'");
  }
  return absl::FormatTime("%E4Y-%m-%d %H:%M:%E*S+00:00",
                          meant.pre + (clock - absl::FromCivil(civil, absl::UTCTimeZone())),
                          absl::UTCTimeZone());
}

// As ConvertBatch reads it. Decimals and times arrive as strings, and so stay exact.
absl::StatusOr<std::string> TextOf(nlohmann::json& cell, arrow::Type::type type, bool is_instant) {
  std::string text;
  if (cell.is_number() && type == arrow::Type::FLOAT) {
    AppendFloat(cell.get<float>(), text);
  } else if (cell.is_number() && type == arrow::Type::DOUBLE) {
    AppendFloat(cell.get<double>(), text);
  } else if (!cell.is_string()) {
    text = cell.dump();
  } else if (type == arrow::Type::BINARY) {
    if (!absl::Base64Unescape(cell.get_ref<std::string&>(), &text)) {
      return Invalid("it is not base64");
    }
    text = "\\x" + absl::BytesToHexString(text);
  } else {
    text = std::move(cell.get_ref<std::string&>());
  }
  return is_instant ? WithOffset(text) : text;
}

absl::StatusOr<std::shared_ptr<arrow::Array>> TextColumn(nlohmann::json& rows, size_t index,
                                                         const arrow::Field& field) {
  const bool is_instant = HoldsInstants(field);
  arrow::StringBuilder texts;
  for (nlohmann::json& row : rows) {
    if (!row.is_array() || index >= row.size()) return Invalid("a row lacks it");
    if (row[index].is_null()) {
      WEIR_RETURN_IF_ARROW_ERROR(texts.AppendNull());
      continue;
    }
    WEIR_ASSIGN_OR_RETURN(const std::string text,
                          TextOf(row[index], field.type()->id(), is_instant));
    WEIR_RETURN_IF_ARROW_ERROR(texts.Append(text));
  }
  WEIR_ASSIGN_OR_RETURN_ARROW(std::shared_ptr<arrow::Array> column, texts.Finish());
  return column;
}

class PageSource : public RowSource {
 public:
  explicit PageSource(std::unique_ptr<Cursor> cursor) : cursor_(std::move(cursor)) {}

  absl::Status Await() {
    while (!cursor_->ended() && (page_.empty() || cursor_->is_command())) {
      WEIR_ASSIGN_OR_RETURN(page_, cursor_->Fetch());
    }
    if (cursor_->is_command()) page_.clear();
    return absl::OkStatus();
  }

  std::shared_ptr<arrow::Schema> schema() const override {
    const bool has_columns = cursor_->columns() != nullptr && !cursor_->is_command();
    return has_columns ? cursor_->columns() : arrow::schema(arrow::FieldVector());
  }

  absl::StatusOr<Batch> Next() override {
    WEIR_RETURN_IF_ERROR(Await());
    if (page_.empty()) return Batch();
    nlohmann::json rows = std::exchange(page_, {});
    const std::shared_ptr<arrow::Schema> wanted = schema();
    arrow::FieldVector fields;
    arrow::ArrayVector columns;
    for (const auto& field : wanted->fields()) {
      auto column = TextColumn(rows, columns.size(), *field);
      WEIR_RETURN_IF_ERROR(Within("column " + field->name(), column.status()));
      columns.push_back(*std::move(column));
      fields.push_back(arrow::field(field->name(), arrow::utf8()));
    }
    const auto texts = arrow::RecordBatch::Make(arrow::schema(fields), std::ssize(rows), columns);
    WEIR_ASSIGN_OR_RETURN(Converted typed, ConvertBatch(*texts, wanted, absl::UTCTimeZone()));
    if (typed.misfits.empty()) return Batch{.rows = std::move(typed.rows)};
    return Invalid("column ", typed.misfits.front().column, ": ", typed.misfits.front().reason,
                   "; cast it to varchar in the query");
  }

 private:
  const std::unique_ptr<Cursor> cursor_;
  nlohmann::json page_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RowSource>> OpenSource(std::unique_ptr<Cursor> cursor) {
  auto source = std::make_unique<PageSource>(std::move(cursor));
  WEIR_RETURN_IF_ERROR(source->Await());
  return source;
}

}  // namespace weir::agent::trino
