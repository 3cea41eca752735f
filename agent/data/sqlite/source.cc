#include "agent/data/sqlite/source.h"

#include <bitset>

#include "absl/strings/escaping.h"
#include "agent/data/arrow_status.h"
#include "agent/data/sqlite/types.h"
#include "agent/data/values/convert.h"
#include "agent/data/values/number.h"
#include "agent/data/values/render.h"
#include "arrow/array/builder_binary.h"
#include "arrow/record_batch.h"
#include "common/limits.h"
#include "common/text.h"

namespace weir::agent::sqlite {
namespace {

// Which of SQLITE_INTEGER, SQLITE_FLOAT, SQLITE_TEXT and SQLITE_BLOB a column has shown.
using Kinds = std::bitset<SQLITE_NULL>;

std::shared_ptr<arrow::DataType> TypeOf(Kinds kinds, bool seen_all) {
  if (kinds.none()) return seen_all ? arrow::null() : arrow::utf8();
  if (kinds[SQLITE_BLOB]) return kinds.count() == 1 ? arrow::binary() : arrow::utf8();
  if (kinds[SQLITE_TEXT]) return arrow::utf8();
  return kinds[SQLITE_FLOAT] ? arrow::float64() : arrow::int64();
}

// Reads every value as text, and converts that.
class Source : public RowSource {
 public:
  Source(Command command, std::optional<int64_t> batch_rows, absl::TimeZone zone)
      : command_(std::move(command)),
        batch_rows_(batch_rows),
        zone_(zone),
        kinds_(sqlite3_column_count(command_.handle())) {}

  absl::Status Start() {
    WEIR_ASSIGN_OR_RETURN(texts_, ReadTexts());
    arrow::FieldVector fields;
    for (int i = 0; i < std::ssize(kinds_); ++i) {
      const std::shared_ptr<arrow::Field>& text = texts_->schema()->field(i);
      std::shared_ptr<arrow::Field> field = text->WithType(TypeOf(kinds_[i], ended_));
      if (!Fits(i, field)) field = text;
      if (const char* type = sqlite3_column_decltype(command_.handle(), i)) {
        if (const auto declared = FieldOf(text->name(), type); Fits(i, declared)) field = declared;
      }
      fields.push_back(field);
    }
    schema_ = arrow::schema(std::move(fields));
    return absl::OkStatus();
  }

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  absl::StatusOr<Batch> Next() override {
    if (texts_->num_rows() == 0 && !ended_) {
      WEIR_ASSIGN_OR_RETURN(texts_, ReadTexts());
    }
    if (texts_->num_rows() == 0) return Batch();
    const auto texts = texts_->Slice(0, batch_rows_.value_or(texts_->num_rows()));
    texts_ = texts_->Slice(texts->num_rows());
    WEIR_ASSIGN_OR_RETURN(Converted converted, ConvertBatch(*texts, schema_, zone_));
    for (Misfit& misfit : converted.misfits) {
      misfit.reason += ", unlike the rows before; CAST it in the query";
    }
    Batch batch{.first_line = rows_read_ + 1};
    rows_read_ += texts->num_rows();
    FillBatch(std::move(converted), [&texts](int64_t row) { return RowText(*texts, row); }, batch);
    return batch;
  }

 private:
  bool Fits(int column, const std::shared_ptr<arrow::Field>& field) const {
    if (field->type()->id() == arrow::Type::NA) return true;
    const auto converted =
        ConvertBatch(**texts_->SelectColumns({column}), arrow::schema({field}), zone_);
    return converted.ok() && converted->misfits.empty();
  }

  absl::StatusOr<std::shared_ptr<arrow::RecordBatch>> ReadTexts() {
    std::vector<arrow::StringBuilder> builders(kinds_.size());
    int64_t rows = 0;
    for (size_t bytes = 0; bytes < kChunkBytes; ++rows) {
      WEIR_ASSIGN_OR_RETURN(const bool has_row, command_.Step());
      ended_ = !has_row;
      if (ended_) break;
      bytes = 0;
      for (int i = 0; i < std::ssize(builders); ++i) {
        WEIR_RETURN_IF_ERROR(AppendCell(i, builders[i]));
        bytes += builders[i].value_data_length() + rows * sizeof(int32_t);
      }
    }
    arrow::FieldVector fields;
    arrow::ArrayVector columns;
    for (int i = 0; i < std::ssize(builders); ++i) {
      fields.push_back(
          arrow::field(ValidUtf8(sqlite3_column_name(command_.handle(), i)), arrow::utf8()));
      WEIR_ASSIGN_OR_RETURN_ARROW(columns.emplace_back(), builders[i].Finish());
      if (!columns.back()->ValidateFull().ok()) {
        return Invalid("the column ", fields.back()->name(),
                       " has text that is not UTF-8; CAST it AS BLOB in the query");
      }
    }
    return arrow::RecordBatch::Make(arrow::schema(std::move(fields)), rows, std::move(columns));
  }

  absl::Status AppendCell(int column, arrow::StringBuilder& builder) {
    const int kind = sqlite3_column_type(command_.handle(), column);
    if (kind == SQLITE_NULL) return FromArrow(builder.AppendNull());
    kinds_[column].set(kind);
    if (kind == SQLITE_BLOB) {
      return FromArrow(builder.Append("\\x" + absl::BytesToHexString(command_.Text(column))));
    }
    if (kind == SQLITE_INTEGER) {
      const absl::AlphaNum digits(sqlite3_column_int64(command_.handle(), column));
      return FromArrow(builder.Append(digits.Piece()));
    }
    if (kind != SQLITE_FLOAT) return FromArrow(builder.Append(command_.Text(column)));
    // SQLite's own text for a float may lack digits.
    std::string digits;
    AppendFloat(sqlite3_column_double(command_.handle(), column), digits);
    return FromArrow(builder.Append(digits));
  }

  Command command_;
  const std::optional<int64_t> batch_rows_;
  const absl::TimeZone zone_;
  std::vector<Kinds> kinds_;
  std::shared_ptr<arrow::Schema> schema_;
  // Read, but not yet given out.
  std::shared_ptr<arrow::RecordBatch> texts_;
  int64_t rows_read_ = 0;
  bool ended_ = false;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RowSource>> Read(Command command, std::optional<int64_t> batch_rows,
                                                absl::TimeZone zone) {
  auto source = std::make_unique<Source>(std::move(command), batch_rows, zone);
  WEIR_RETURN_IF_ERROR(source->Start());
  return source;
}

}  // namespace weir::agent::sqlite
