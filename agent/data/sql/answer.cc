#include "agent/data/sql/answer.h"

#include "agent/data/sql/query.h"
#include "agent/data/values/render.h"
#include "agent/data/values/types.h"
#include "arrow/record_batch.h"
#include "common/limits.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent {
namespace {

v1::Rows::Kind KindOf(const arrow::Field& column) {
  if (column.type()->id() == arrow::Type::BOOL) return v1::Rows::KIND_BOOL;
  return HoldsNumbers(column) ? v1::Rows::KIND_NUMBER : v1::Rows::KIND_TEXT;
}

}  // namespace

absl::Status SendAnswer(RowSource& source, absl::FunctionRef<absl::Status(v1::Rows)> send) {
  const std::shared_ptr<arrow::Schema> schema = source.schema();
  v1::Rows piece;
  for (const auto& field : schema->fields()) {
    v1::Rows::Column& column = *piece.add_columns();
    column.set_name(ValidUtf8(field->name()));
    column.set_kind(KindOf(*field));
  }
  while (true) {
    WEIR_ASSIGN_OR_RETURN(const auto rows, NextRows(source));
    if (rows == nullptr) return send(std::move(piece));
    const arrow::ArrayVector& columns = rows->columns();
    const std::vector<Renderer> renderers = TextRenderers(*rows);
    for (int64_t row = 0; row < rows->num_rows(); ++row) {
      if (piece.cells().size() + piece.lengths_size() >= kChunkBytes) {
        WEIR_RETURN_IF_ERROR(send(std::exchange(piece, {})));
      }
      std::string& cells = *piece.mutable_cells();
      const size_t row_start = cells.size();
      for (size_t i = 0; i < columns.size(); ++i) {
        const size_t start = cells.size();
        renderers[i](row, cells);
        piece.add_lengths(columns[i]->IsNull(row) ? -1
                                                  : static_cast<int32_t>(cells.size() - start));
      }
      if (cells.size() - row_start > kMaxRowBytes) {
        return Invalid("a row is larger than the limit of ", SizeText(kMaxRowBytes));
      }
    }
  }
}

}  // namespace weir::agent
