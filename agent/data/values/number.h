// Reads and writes decimal numbers without rounding.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "agent/data/values/fit.h"

namespace weir::agent {

using Int128 = __int128;

// The most digits of a decimal128.
inline constexpr int kMaxPrecision = 38;

// A finite number: its significant digits, `head` and then `tail`, times ten to the `exponent`.
// Zero has no digits.
struct Number {
  bool negative = false;
  std::string_view head;
  std::string_view tail;
  int exponent = 0;
  // The decimal places that the text shows, with its trailing zeros.
  int shown_places = 0;

  int digits() const { return static_cast<int>(head.size() + tail.size()); }
  int whole_digits() const { return digits() + exponent; }
  int places() const { return -exponent; }
};

// Removes the digits that `text` starts with, and gives them.
inline std::string_view TakeDigits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits(text.data(), count);
  text.remove_prefix(count);
  return digits;
}

// Reads `-12`, `1.50`, `.5` and `9e+05`. The result points into `text`.
std::optional<Number> ScanNumber(std::string_view text);
// `NaN`, `Infinity` or `-Infinity`, for any usual spelling of those.
std::optional<std::string_view> ScanNonFinite(std::string_view text);

// The number times ten to the `scale`, if that is whole and has at most `precision` digits.
Fit ToScaled(const Number& number, int precision, int scale, Int128& scaled);

// A text fits if the nearest float or double gives its digits back.
template <typename Float>
Fit ParseFloat(std::string_view text, Float& value);

// Without an exponent, and with its shown places.
void AppendNumber(const Number& number, std::string& out);
// The inverse of ToScaled.
void AppendScaled(Int128 scaled, int scale, std::string& out);
// The fewest digits that read back as `value`.
template <typename Float>
void AppendFloat(Float value, std::string& out);

}  // namespace weir::agent
