// Numbers and dates as people write them, rewritten in the one spelling that ParseColumn reads.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace weir::agent {

enum class DateOrder : uint8_t { kUnknown, kDayFirst, kMonthFirst };

// How one column of one file is written.
struct Spelling {
  // The decimal mark. None means that the numbers are JSON's, and are not rewritten.
  char decimal = '.';
  bool decimal_known = false;
  DateOrder order = DateOrder::kUnknown;
  // For absl::ParseTime, where `order` does not say enough.
  std::string date_format;
  // Why the column cannot be read as numbers, and as dates.
  absl::Status unclear_numbers;
  absl::Status unclear_dates;

  bool dates_known() const { return order != DateOrder::kUnknown || !date_format.empty(); }
};

// What the options `decimal` and `date_format` say. Either may be empty.
absl::StatusOr<Spelling> SpellingFromOptions(std::string_view decimal,
                                             std::string_view date_format);

// `true` or `false`, in any case.
bool IsTruth(std::string_view text);

// Reads `1.234,5`, `1 234.5`, `1'234`, `(0.25)` and `0.25-`, given the decimal mark.
bool RespellNumber(std::string_view text, char decimal, std::string& out);
// Whether a number like `1.234` changes its value with the decimal mark.
bool ReadsBothWays(std::string_view text);

// Reads `2024/1/31`, `31 Jan 2024` and `January 31, 2024`, and with a known order `31.01.2024` or
// `1/31/2024`. A time may follow. `out` may still be a day that does not exist.
bool RespellDate(std::string_view text, DateOrder order, std::string& out);
bool RespellDate(std::string_view text, const Spelling& spelling, std::string& out);
// Whether it is a date like `31/01/24`, of which neither the century nor the order is certain.
bool HasShortYear(std::string_view text);

}  // namespace weir::agent
