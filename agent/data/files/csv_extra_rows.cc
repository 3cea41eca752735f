#include "agent/data/files/csv_extra_rows.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "agent/data/files/csv_sample.h"
#include "common/text.h"

namespace weir::agent {
namespace {

constexpr std::array<std::string_view, 9> kTotalsLabels = {
    "total", "totals", "grand total", "sum", "summe", "gesamt", "totale", "totaal", "toplam"};

// The mark keeps a quote that follows it from opening the field.
std::string_view WithoutByteOrderMark(std::string_view cell) {
  if (!absl::ConsumePrefix(&cell, kByteOrderMark)) return cell;
  return absl::StripSuffix(absl::StripPrefix(cell, "\""), "\"");
}

}  // namespace

bool IsTotalsLabel(std::string_view cell) {
  const std::string_view word = absl::StripSuffix(cell, ":");
  return std::ranges::any_of(kTotalsLabels, [word](std::string_view label) {
    return absl::EqualsIgnoreCase(word, label);
  });
}

bool LooksLikeTotals(std::span<const std::string_view> cells) {
  const auto rest = cells.subspan(1);
  const auto figures = std::ranges::count_if(rest, IsFigure);
  const auto gaps = std::ranges::count_if(rest, [](std::string_view cell) { return cell.empty(); });
  return IsTotalsLabel(cells[0]) && figures > 0 && gaps > 0 && figures + gaps == std::ssize(rest);
}

bool RepeatsHeader(std::span<const std::string_view> cells, std::span<const std::string> header) {
  return std::ranges::equal(cells.subspan(1), header.subspan(1)) &&
         WithoutByteOrderMark(cells[0]) == header[0];
}

}  // namespace weir::agent
