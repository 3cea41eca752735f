// Knows the rows of a CSV file's table that are no data: totals, and the header again.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace weir::agent {

// Such as `Total` and `Summe:`.
bool IsTotalsLabel(std::string_view cell);
// Whether a table's last row is a label and then figures, with gaps where nothing was added up.
bool LooksLikeTotals(std::span<const std::string_view> cells);

// Joined files leave their headers, each perhaps with its byte order mark. `header` is not empty.
bool RepeatsHeader(std::span<const std::string_view> cells, std::span<const std::string> header);

}  // namespace weir::agent
