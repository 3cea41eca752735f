// Stretches of days, and the periods of a grain that cover them.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/civil_time.h"
#include "weir/v1/value.pb.h"
#include "weir/v1/warehouse.pb.h"

namespace weir::agent {

// The first also stands for all before it and for no date at all, and the last for all after it.
inline constexpr absl::CivilDay kFirstDay(1, 1, 1);
inline constexpr absl::CivilDay kLastDay(9999, 12, 31);

// Both ends are included.
struct Days {
  absl::CivilDay first = kFirstDay;
  absl::CivilDay last = kLastDay;

  bool operator==(const Days&) const = default;
  bool Overlaps(const Days& other) const { return first <= other.last && other.first <= last; }
};

// The days between two dates, either of which may be empty.
absl::StatusOr<Days> ParseWindow(const std::string& from, const std::string& to);

// The smallest stretch of whole periods that holds `days`. Weeks start on Monday.
Days Widened(Days days, v1::Grain grain);
// Whether each period of `coarse` consists of whole periods of `fine`.
bool Divides(v1::Grain fine, v1::Grain coarse);

// The same days in order, in as few stretches as possible.
std::vector<Days> Merged(std::vector<Days> stretches);
std::vector<Days> Without(const std::vector<Days>& stretches, Days hole);
bool AnyOverlaps(const std::vector<Days>& stretches, Days days);

// The day that a database's date counts as: NULL is the first, and `infinity` the last.
absl::CivilDay DayOf(const v1::Value& date);
// "2024-01-01 to 2024-01-31, 2024-03-05", for a log.
std::string DaysText(const std::vector<Days>& stretches);

}  // namespace weir::agent
