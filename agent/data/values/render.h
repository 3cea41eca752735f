// Cells as text, spelled so that ConvertBatch and the databases read them back exactly:
// `1.50`, `1e+300`, `NaN`, `Infinity`, `true`, `2024-01-31 08:00:00.5`, an instant in UTC with
// `+00:00`, `infinity`, `\x00ff`. Lists, structs and maps are JSON.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "arrow/type_fwd.h"
#include "weir/v1/value.pb.h"

namespace weir::agent {

// Appends one row's cell to `out`.
using Renderer = std::function<void(int64_t row, std::string& out)>;

// For a whole column, which must outlive the result. NULL appends nothing.
Renderer TextRenderer(const arrow::Array& column);
std::vector<Renderer> TextRenderers(const arrow::RecordBatch& batch);
// Numbers, booleans, JSON and NULL are bare; all else is a JSON string.
Renderer JsonRenderer(const arrow::Field& field, const arrow::Array& column);
// A whole row as one JSON object, on one line.
Renderer JsonObjectRenderer(const arrow::FieldVector& fields, const arrow::ArrayVector& columns);

// For a single cell. NULL is the empty text, or the NULL value.
std::string CellText(const arrow::RecordBatch& batch, int column, int64_t row);
v1::Value CellValue(const arrow::RecordBatch& batch, int column, int64_t row);
// As RefusedRow holds it.
std::vector<std::optional<std::string>> RowText(const arrow::RecordBatch& batch, int64_t row);

}  // namespace weir::agent
