#include "agent/data/values/number.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "absl/numeric/int128.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "agent/data/column.h"

namespace weir::agent {
namespace {

// Far past every type's range, and far from overflow.
constexpr int kHugeExponent = 100'000'000;

bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::optional<int> ScanExponent(std::string_view text) {
  if (text[0] != 'e' && text[0] != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = TakeSign(text);
  const std::string_view digits = TakeDigits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  int exponent = 0;
  for (const char digit : digits) exponent = std::min(exponent * 10 + (digit - '0'), kHugeExponent);
  return negative ? -exponent : exponent;
}

void DropZeros(Number& number) {
  while (number.tail.ends_with('0')) number.tail.remove_suffix(1);
  number.exponent -= static_cast<int>(number.tail.size());
  while (number.head.starts_with('0')) number.head.remove_prefix(1);
  while (number.head.empty() && number.tail.starts_with('0')) number.tail.remove_prefix(1);
  while (number.tail.empty() && number.head.ends_with('0')) {
    number.head.remove_suffix(1);
    ++number.exponent;
  }
  if (number.digits() == 0) number.exponent = 0;
}

template <typename Integer>
Integer Accumulate(const Number& number, int zeros) {
  Integer value = 0;
  for (const char digit : number.head) value = value * 10 + (digit - '0');
  for (const char digit : number.tail) value = value * 10 + (digit - '0');
  for (; zeros > 0; --zeros) value *= 10;
  return number.negative ? -value : value;
}

// Whether `value`, printed with `precision` if one is given, is `number`.
template <typename Float, typename... Precision>
bool PrintsAs(const Number& number, Float value, Precision... precision) {
  // No double has more than 767 significant digits.
  std::array<char, 800> text;
  const auto [end, error] = std::to_chars(text.data(), text.data() + text.size(), value,
                                          std::chars_format::scientific, precision...);
  if (error != std::errc()) return false;
  const std::optional<Number> printed = ScanNumber({text.data(), end});
  return printed && printed->exponent == number.exponent &&
         absl::StrCat(printed->head, printed->tail) == absl::StrCat(number.head, number.tail);
}

// Makes the digits from `start` on into a number with `scale` decimal places.
void PlacePoint(size_t start, int scale, std::string& out) {
  if (scale <= 0) {
    if (out[start] != '0') out.append(-scale, '0');
    return;
  }
  const size_t digits = out.size() - start;
  const auto places = static_cast<size_t>(scale);
  if (digits <= places) out.insert(start, places + 1 - digits, '0');
  out.insert(out.size() - places, 1, '.');
}

}  // namespace

std::optional<Number> ScanNumber(std::string_view text) {
  Number number;
  number.negative = TakeSign(text);
  number.head = TakeDigits(text);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    number.tail = TakeDigits(text);
  }
  if (number.digits() == 0) return std::nullopt;
  if (!text.empty()) {
    const std::optional<int> exponent = ScanExponent(text);
    if (!exponent) return std::nullopt;
    number.exponent = *exponent;
  }
  number.shown_places = std::max(0, static_cast<int>(number.tail.size()) - number.exponent);
  DropZeros(number);
  return number;
}

std::optional<std::string_view> ScanNonFinite(std::string_view text) {
  if (absl::EqualsIgnoreCase(text, "nan")) return "NaN";
  const bool negative = TakeSign(text);
  if (!absl::EqualsIgnoreCase(text, "inf") && !absl::EqualsIgnoreCase(text, "infinity")) {
    return std::nullopt;
  }
  return negative ? "-Infinity" : "Infinity";
}

Fit ToScaled(const Number& number, int precision, int scale, Int128& scaled) {
  const int zeros = number.digits() == 0 ? 0 : number.exponent + scale;
  if (zeros < 0) return Fit::kTooPrecise;
  const int digits = number.digits() + zeros;
  if (digits > precision) return Fit::kOutOfRange;
  scaled = digits <= std::numeric_limits<int64_t>::digits10 ? Accumulate<int64_t>(number, zeros)
                                                            : Accumulate<Int128>(number, zeros);
  return Fit::kFits;
}

template <typename Float>
Fit ParseFloat(std::string_view text, Float& value) {
  const std::optional<Number> number = ScanNumber(text);
  if (!number && !ScanNonFinite(text)) return Fit::kMalformed;
  if (text.starts_with('+')) text.remove_prefix(1);
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc()) {
    return Fit::kOutOfRange;
  }
  if (!number || number->digits() == 0) return Fit::kFits;
  if (number->digits() <= std::numeric_limits<Float>::digits10 && std::isnormal(value)) {
    return Fit::kFits;
  }
  return PrintsAs(*number, value) || PrintsAs(*number, value, number->digits() - 1)
             ? Fit::kFits
             : Fit::kTooPrecise;
}

template Fit ParseFloat(std::string_view, float&);
template Fit ParseFloat(std::string_view, double&);

void AppendNumber(const Number& number, std::string& out) {
  if (number.negative && number.digits() > 0) out += '-';
  const size_t start = out.size();
  if (number.digits() == 0) {
    out += '0';
  } else {
    out.append(number.head).append(number.tail).append(number.exponent + number.shown_places, '0');
  }
  PlacePoint(start, number.shown_places, out);
}

void AppendScaled(Int128 scaled, int scale, std::string& out) {
  if (scaled == kDecimalNaN) {
    out += "NaN";
    return;
  }
  if (scaled < 0) out += '-';
  const size_t start = out.size();
  const absl::uint128 size = scaled < 0 ? -absl::uint128(scaled) : absl::uint128(scaled);
  if (absl::Uint128High64(size) == 0) {
    absl::StrAppend(&out, absl::Uint128Low64(size));
  } else {
    absl::StrAppend(&out, size);
  }
  PlacePoint(start, scale, out);
}

template <typename Float>
void AppendFloat(Float value, std::string& out) {
  if (!std::isfinite(value)) {
    out += std::isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity";
    return;
  }
  // As PostgreSQL does. Past these sizes the fixed form would show digits that mean nothing.
  constexpr double kLarge = std::is_same_v<Float, float> ? 1e6 : 1e15;
  const bool plain = value == 0 || (std::abs(value) >= Float{1e-4} && std::abs(value) < kLarge);
  std::array<char, 32> text;
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  out.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format).ptr);
}

template void AppendFloat(float, std::string&);
template void AppendFloat(double, std::string&);

}  // namespace weir::agent
