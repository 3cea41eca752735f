#include "agent/data/checks/row_keys.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "agent/data/checks/sample.h"
#include "agent/data/values/moment.h"
#include "agent/data/values/number.h"
#include "agent/data/values/types.h"
#include "arrow/array.h"
#include "arrow/record_batch.h"
#include "arrow/type_traits.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent {
namespace {

using arrow::Decimal256;

// A tolerance is applied in fixed point. A larger number must be exactly equal.
constexpr int kPlaces = 35;
constexpr int kWholeDigits = 40;
constexpr size_t kNumberBytes = Decimal256::kByteWidth;
constexpr uint8_t kSignBit = 0x80;

std::optional<Decimal256> FixedPoint(const Number& number) {
  if (number.whole_digits() > kWholeDigits) return std::nullopt;
  std::string digits = absl::StrCat(number.head, number.tail);
  digits.resize(std::max(number.whole_digits() + kPlaces, 0), '0');
  return Decimal256(absl::StrCat(number.negative ? "-0" : "0", digits));
}

void AppendSortable(const Decimal256& number, std::string& out) {
  auto bytes = number.ToBytes();
  bytes.back() ^= kSignBit;
  out.append(bytes.rbegin(), bytes.rend());
}

// As text, `007` is a code: a check must notice that it became 7.
std::optional<Number> NumberIn(std::string_view cell) {
  if (cell == "true" || cell == "false") return ScanNumber(cell == "true" ? "1" : "0");
  if (cell.size() > 1 && cell[0] == '0' && absl::ascii_isdigit(cell[1])) return std::nullopt;
  return ScanNumber(cell);
}

// Its length comes first, so that cells cannot run into each other and counting numbers sort well.
void AppendCell(std::string_view cell, std::string& key) {
  const std::string length = absl::StrCat(cell.size());
  key += static_cast<char>(length.size());
  absl::StrAppend(&key, length, cell);
}

}  // namespace

absl::StatusOr<RowKeys> RowKeys::For(const arrow::Schema& first, const arrow::Schema& second,
                                     std::string_view tolerance, absl::TimeZone zone) {
  if (first.num_fields() != second.num_fields()) {
    return Invalid("`query` gives ", Counted(first.num_fields(), "column ", "columns "),
                   ShownColumns(first), ", but `equals` gives ", second.num_fields(), " ",
                   ShownColumns(second));
  }
  RowKeys keys;
  keys.zone_ = zone;
  const std::optional<Number> number = ScanNumber(tolerance.empty() ? "0" : tolerance);
  const std::optional<Decimal256> fixed = number ? FixedPoint(*number) : std::nullopt;
  if (!fixed || fixed->IsNegative()) {
    return Invalid("tolerance: ", Shown(tolerance), " must be a number, 0 or more");
  }
  keys.tolerance_ = *fixed;
  for (int i = 0; i < first.num_fields(); ++i) {
    keys.readings_.push_back(keys.ReadingOf(*first.field(i), *second.field(i)));
  }
  keys.tolerant_numbers_ = std::ranges::count(keys.readings_, Reading::kTolerantNumber);
  return keys;
}

RowKeys::Reading RowKeys::ReadingOf(const arrow::Field& a, const arrow::Field& b) const {
  if (HoldsMoments(a) || HoldsMoments(b)) {
    return a.type()->Equals(b.type()) ? Reading::kText : Reading::kMoment;
  }
  if (!HoldsNumbers(a) && !HoldsNumbers(b)) return Reading::kText;
  if (arrow::is_integer(a.type()->id()) && arrow::is_integer(b.type()->id()) &&
      tolerance_ < Decimal256::GetScaleMultiplier(kPlaces)) {
    return Reading::kText;
  }
  return tolerance_ == Decimal256() ? Reading::kNumber : Reading::kTolerantNumber;
}

void RowKeys::Normalize(Reading reading, std::string& cell, std::string& numbers) const {
  if (reading == Reading::kText) return;
  if (reading == Reading::kMoment) {
    Moment moment;
    int64_t micros = 0;
    if (ScanMoment(cell, moment) == Fit::kFits &&
        ToTimestamp(moment, /*instant=*/false, zone_, micros) == Fit::kFits) {
      cell = absl::StrCat("@", micros);
    }
    return;
  }
  const std::optional<Number> number = NumberIn(cell);
  std::optional<Decimal256> fixed;
  if (reading == Reading::kTolerantNumber) {
    if (number) fixed = FixedPoint(*number);
    AppendSortable(fixed.value_or(Decimal256()), numbers);
  }
  if (!number) return;
  if (fixed) {
    cell = "#";
  } else if (number->digits() == 0) {
    cell = "#0";
  } else {
    cell = absl::StrCat(number->negative ? "#-" : "#", number->whole_digits(), ":", number->head,
                        number->tail);
  }
}

Renderer RowKeys::KeyWriter(const arrow::RecordBatch& rows) const {
  return [this, renderers = TextRenderers(rows), &columns = rows.columns()](int64_t row,
                                                                            std::string& key) {
    std::string numbers;
    std::string cell;
    for (size_t i = 0; i < renderers.size(); ++i) {
      cell.clear();
      renderers[i](row, cell);
      Normalize(readings_[i], cell, numbers);
      if (columns[i]->IsNull(row)) {
        key += '\0';
      } else {
        AppendCell(cell, key);
      }
    }
    key += numbers;
  };
}

std::string_view RowKeys::ExactPart(std::string_view key) const {
  return key.substr(0, key.size() - tolerant_numbers_ * kNumberBytes);
}

Decimal256 RowKeys::NumberAt(std::string_view key, size_t index) const {
  std::array<uint8_t, kNumberBytes> bytes{};
  std::ranges::copy(key.substr(ExactPart(key).size() + index * kNumberBytes, kNumberBytes),
                    bytes.rbegin());
  bytes.back() ^= kSignBit;
  return Decimal256(bytes.data());
}

bool RowKeys::Close(std::string_view a, std::string_view b) const {
  for (size_t i = 0; i < tolerant_numbers_; ++i) {
    const Decimal256 x = NumberAt(a, i);
    const Decimal256 y = NumberAt(b, i);
    if (x + tolerance_ < y || y + tolerance_ < x) return false;
  }
  return true;
}

bool RowKeys::FarBelow(std::string_view a, std::string_view b) const {
  return tolerant_numbers_ > 0 && NumberAt(a, 0) + tolerance_ < NumberAt(b, 0);
}

}  // namespace weir::agent
