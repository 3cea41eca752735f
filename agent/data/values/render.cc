#include "agent/data/values/render.h"

#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "agent/data/values/json.h"
#include "agent/data/values/moment.h"
#include "agent/data/values/number.h"
#include "agent/data/values/types.h"
#include "arrow/api.h"
#include "arrow/extension_type.h"
#include "arrow/util/float16.h"
#include "arrow/visit_array_inline.h"
#include "common/value.h"

namespace weir::agent {
namespace {

// Renders the cells of a column that are not NULL.
Renderer ValueRenderer(const arrow::Array& column);

// Each overload of For serves one family of Arrow's arrays.

template <typename Array>
  requires arrow::is_integer_type<typename Array::TypeClass>::value
Renderer For(const Array& column) {
  return [&](int64_t row, std::string& out) { absl::StrAppend(&out, +column.Value(row)); };
}

template <typename Array>
  requires arrow::is_floating_type<typename Array::TypeClass>::value
Renderer For(const Array& column) {
  return [&](int64_t row, std::string& out) {
    if constexpr (std::is_same_v<Array, arrow::HalfFloatArray>) {
      AppendFloat(arrow::util::Float16::FromBits(column.Value(row)).ToFloat(), out);
    } else {
      AppendFloat(column.Value(row), out);
    }
  };
}

Renderer For(const arrow::BooleanArray& column) {
  return [&](int64_t row, std::string& out) { out += column.Value(row) ? "true" : "false"; };
}

template <typename Array>
  requires arrow::is_decimal_type<typename Array::TypeClass>::value
Renderer For(const Array& column) {
  const int scale = static_cast<const arrow::DecimalType&>(*column.type()).scale();
  return [=, &column](int64_t row, std::string& out) {
    if constexpr (std::is_same_v<Array, arrow::Decimal128Array>) {
      Int128 scaled = 0;
      std::memcpy(&scaled, column.GetValue(row), sizeof(scaled));
      AppendScaled(scaled, scale, out);
    } else {
      // Arrow may use an exponent.
      const std::string text = column.FormatValue(row);
      if (const std::optional<Number> number = ScanNumber(text)) AppendNumber(*number, out);
    }
  };
}

template <typename Array>
  requires std::is_base_of_v<arrow::BaseBinaryType, typename Array::TypeClass> ||
           std::is_base_of_v<arrow::BinaryViewArray, Array> ||
           std::is_same_v<arrow::FixedSizeBinaryArray, Array>
Renderer For(const Array& column) {
  if (arrow::is_string(column.type_id()) || column.type_id() == arrow::Type::STRING_VIEW) {
    return [&](int64_t row, std::string& out) { out += column.GetView(row); };
  }
  return [&](int64_t row, std::string& out) {
    absl::StrAppend(&out, "\\x", absl::BytesToHexString(column.GetView(row)));
  };
}

template <typename Array>
  requires arrow::is_date_type<typename Array::TypeClass>::value
Renderer For(const Array& column) {
  static constexpr int64_t kPerDay =
      std::is_same_v<Array, arrow::Date32Array> ? 1 : kSecondsPerDay * 1000;
  return [&](int64_t row, std::string& out) { AppendDate(column.Value(row) / kPerDay, out); };
}

template <typename Array>
int64_t PerSecond(const Array& column) {
  return TicksPerSecond(static_cast<const typename Array::TypeClass&>(*column.type()).unit());
}

template <typename Array>
  requires arrow::is_time_type<typename Array::TypeClass>::value ||
           std::is_same_v<arrow::DurationArray, Array>
Renderer For(const Array& column) {
  return [&column, per_second = PerSecond(column)](int64_t row, std::string& out) {
    const int64_t ticks = std::max<int64_t>(column.Value(row), -kInfiniteTimestamp);
    if (ticks < 0) out += '-';
    AppendTimeOfDay(std::abs(ticks), per_second, out);
  };
}

Renderer For(const arrow::TimestampArray& column) {
  const bool instant = HoldsInstants(arrow::Field("", column.type()));
  return [&column, instant, per_second = PerSecond(column)](int64_t row, std::string& out) {
    AppendTimestamp(column.Value(row), per_second, instant, out);
  };
}

Renderer For(const arrow::MonthDayNanoIntervalArray& column) {
  return [&](int64_t row, std::string& out) {
    const auto [months, days, nanos] = column.Value(row);
    if (months != 0) absl::StrAppend(&out, months, " months ");
    if (days != 0) absl::StrAppend(&out, days, " days ");
    if (nanos < 0) out += '-';
    AppendTimeOfDay(std::abs(nanos), TicksPerSecond(arrow::TimeUnit::NANO), out);
  };
}

Renderer For(const arrow::DictionaryArray& column) {
  const arrow::Array& words = *column.dictionary();
  return [&column, word = TextRenderer(words)](int64_t row, std::string& out) {
    word(column.GetValueIndex(row), out);
  };
}

Renderer For(const arrow::ExtensionArray& column) {
  const std::string name = column.extension_type()->extension_name();
  if (name == "arrow.bool8") {
    return [&bytes = static_cast<const arrow::Int8Array&>(*column.storage())](
               int64_t row, std::string& out) { out += bytes.Value(row) != 0 ? "true" : "false"; };
  }
  if (name != "arrow.uuid") return ValueRenderer(*column.storage());
  return [&bytes = static_cast<const arrow::FixedSizeBinaryArray&>(*column.storage())](
             int64_t row, std::string& out) {
    std::string digits = absl::BytesToHexString(bytes.GetView(row));
    for (const size_t at : {20, 16, 12, 8}) digits.insert(at, "-");
    out += digits;
  };
}

template <typename Array>
  requires std::is_base_of_v<arrow::BaseListType, typename Array::TypeClass>
Renderer For(const Array& column) {
  return [&column, item = JsonRenderer(*column.type()->field(0), *column.values())](
             int64_t row, std::string& out) {
    out += '[';
    for (int64_t i = 0; i < column.value_length(row); ++i) {
      if (i > 0) out += ',';
      item(column.value_offset(row) + i, out);
    }
    out += ']';
  };
}

Renderer For(const arrow::MapArray& column) {
  return [&column, key = ValueRenderer(*column.keys()),
          item = JsonRenderer(*column.map_type()->item_field(), *column.items())](
             int64_t row, std::string& out) {
    out += '{';
    for (int64_t i = column.value_offset(row); i < column.value_offset(row + 1); ++i) {
      if (i > column.value_offset(row)) out += ',';
      std::string name;
      key(i, name);
      AppendJsonString(name, out);
      out += ':';
      item(i, out);
    }
    out += '}';
  };
}

Renderer For(const arrow::StructArray& column) {
  return JsonObjectRenderer(column.type()->fields(), column.fields());
}

// Arrow's own spelling serves the types that no source of ours gives.
Renderer For(const arrow::Array& column) {
  return [&](int64_t row, std::string& out) {
    if (const auto scalar = column.GetScalar(row); scalar.ok()) out += (*scalar)->ToString();
  };
}

struct Chooser {
  template <typename Array>
  arrow::Status Visit(const Array& column) {
    renderer = For(column);
    return arrow::Status::OK();
  }

  Renderer renderer;
};

Renderer ValueRenderer(const arrow::Array& column) {
  Chooser chooser;
  return arrow::VisitArrayInline(column, &chooser).ok() ? chooser.renderer : For(column);
}

v1::ValueType ValueTypeOf(const arrow::Field& column, std::string_view text) {
  const arrow::Type::type id = column.type()->id();
  if (id == arrow::Type::BOOL) return v1::VALUE_TYPE_BOOL;
  if (id == arrow::Type::DATE32) return v1::VALUE_TYPE_DATE;
  if (id == arrow::Type::TIMESTAMP) return v1::VALUE_TYPE_TIMESTAMP;
  if (!HoldsNumbers(column) || !ScanNumber(text)) return v1::VALUE_TYPE_TEXT;
  int64_t number = 0;
  return arrow::is_integer(id) && absl::SimpleAtoi(text, &number) ? v1::VALUE_TYPE_INT
                                                                  : v1::VALUE_TYPE_DECIMAL;
}

}  // namespace

Renderer TextRenderer(const arrow::Array& column) {
  if (column.null_count() == 0) return ValueRenderer(column);
  return [&column, value = ValueRenderer(column)](int64_t row, std::string& out) {
    if (column.IsValid(row)) value(row, out);
  };
}

std::vector<Renderer> TextRenderers(const arrow::RecordBatch& batch) {
  std::vector<Renderer> renderers;
  renderers.reserve(batch.num_columns());
  for (const auto& column : batch.columns()) renderers.push_back(TextRenderer(*column));
  return renderers;
}

Renderer JsonRenderer(const arrow::Field& field, const arrow::Array& column) {
  const std::shared_ptr<arrow::Field> standard = StandardField(field.Copy());
  const bool bare =
      standard->type()->id() == arrow::Type::BOOL || TraitsOf(*standard).kind == TextKind::kJson;
  return [&column, bare, number = HoldsNumbers(*standard), value = ValueRenderer(column),
          text = std::string()](int64_t row, std::string& out) mutable {
    if (column.IsNull(row)) {
      out += "null";
      return;
    }
    text.clear();
    value(row, text);
    if (bare) {
      // In JSON a line break can only stand between tokens, and a row is one line.
      std::ranges::replace_if(text, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
    }
    // NaN and Infinity are no JSON numbers.
    if (bare || (number && ScanNumber(text))) {
      out += text;
    } else {
      AppendJsonString(text, out);
    }
  };
}

Renderer JsonObjectRenderer(const arrow::FieldVector& fields, const arrow::ArrayVector& columns) {
  std::vector<std::pair<std::string, Renderer>> members;
  for (size_t i = 0; i < fields.size(); ++i) {
    std::string key = i == 0 ? "" : ",";
    AppendJsonString(fields[i]->name(), key);
    members.emplace_back(key + ":", JsonRenderer(*fields[i], *columns[i]));
  }
  return [members = std::move(members)](int64_t row, std::string& out) {
    out += '{';
    for (const auto& [key, value] : members) value(row, out += key);
    out += '}';
  };
}

std::string CellText(const arrow::RecordBatch& batch, int column, int64_t row) {
  std::string text;
  TextRenderer (*batch.column(column))(row, text);
  return text;
}

v1::Value CellValue(const arrow::RecordBatch& batch, int column, int64_t row) {
  if (batch.column(column)->IsNull(row)) return {};
  const std::string text = CellText(batch, column, row);
  const v1::ValueType type = ValueTypeOf(*StandardField(batch.schema()->field(column)), text);
  const std::optional<Number> number = ScanNumber(text);
  if (type != v1::VALUE_TYPE_DECIMAL || !number) return MakeValue(type, text);
  // A decimal value has no exponent.
  std::string plain;
  AppendNumber(*number, plain);
  return MakeValue(type, plain);
}

std::vector<std::optional<std::string>> RowText(const arrow::RecordBatch& batch, int64_t row) {
  std::vector<std::optional<std::string>> cells(batch.num_columns());
  for (int column = 0; column < batch.num_columns(); ++column) {
    if (batch.column(column)->IsValid(row)) cells[column] = CellText(batch, column, row);
  }
  return cells;
}

}  // namespace weir::agent
