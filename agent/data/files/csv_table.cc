#include "agent/data/files/csv_table.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "agent/data/files/csv_extra_rows.h"
#include "agent/data/values/fit.h"
#include "agent/data/values/parse.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent {
namespace {

class CsvTable : public TextTable {
 public:
  CsvTable(TextInput input, const CsvLayout& layout)
      : layout_(layout), splitter_(std::move(input), layout.dialect, layout.names) {
    for (const std::string& name : layout.names) block_.columns.push_back({name});
  }

  absl::Status SkipHeader() {
    WEIR_RETURN_IF_ERROR(splitter_.SkipLines(layout_.skipped_lines));
    if (!layout_.has_header) return absl::OkStatus();
    WEIR_RETURN_IF_ERROR(splitter_.Next().status());
    header_.assign(splitter_.fields().begin(), splitter_.fields().end());
    header_had_quotes_ = splitter_.had_quotes();
    return absl::OkStatus();
  }

  absl::StatusOr<TextBlock*> Next(size_t most_rows) override {
    block_.Clear();
    while (block_.lines.size() + block_.refused.size() < most_rows) {
      if (splitter_.Split()) {
        Add(splitter_.fields());
        continue;
      }
      if (!block_.empty()) break;
      WEIR_ASSIGN_OR_RETURN(const bool more, splitter_.Refill());
      if (!more) return nullptr;
    }
    return &block_;
  }

  double fraction() const override { return splitter_.fraction(); }

 private:
  static bool IsBlank(std::string_view field) {
    return absl::StripLeadingAsciiWhitespace(field).empty();
  }

  // What is in quotes is a value, even if it is empty.
  bool IsEmptyRow(std::span<const std::string_view> fields) const {
    return !splitter_.had_quotes() && std::ranges::all_of(fields, IsBlank);
  }

  // A lone column's name may well be one of its values too.
  bool IsHeaderAgain(std::span<const std::string_view> fields) const {
    return header_.size() > 1 && RepeatsHeader(fields, header_) &&
           splitter_.had_quotes() == header_had_quotes_;
  }

  void RefuseAsNoData(std::span<const std::string_view> fields, std::string_view why) {
    Refuse(fields,
           absl::StrCat(why, "; if it is data, give `types: {", layout_.names[0], ": text}`"));
  }

  void Add(std::span<const std::string_view> fields) {
    const size_t width = block_.columns.size();
    if (IsEmptyRow(fields)) {
      ++block_.skipped;
    } else if (fields.size() < width || fields.size() > layout_.most_fields ||
               !std::ranges::all_of(fields.subspan(width), IsBlank)) {
      Refuse(fields, WhyRagged(fields));
    } else if (splitter_.was_last() && !layout_.all_rows_are_data && !splitter_.had_quotes() &&
               LooksLikeTotals(fields.first(width))) {
      RefuseAsNoData(fields, "the last row holds totals, which would count every amount twice");
    } else if (IsHeaderAgain(fields) && !layout_.all_rows_are_data) {
      RefuseAsNoData(fields,
                     "the row repeats the header, as when files are joined; if the first row is "
                     "no header, give `header: false`");
    } else {
      for (size_t i = 0; i < width; ++i) block_.columns[i].cells.push_back(fields[i]);
      block_.lines.push_back(splitter_.line());
    }
  }

  std::string WhyRagged(std::span<const std::string_view> fields) const {
    const std::vector<std::string>& names = layout_.names;
    return absl::StrCat("the row has ", Counted(fields.size(), "field", "fields"), " where line ",
                        layout_.skipped_lines + 1, " has ", names.size(), ", so column ",
                        fields.size() < names.size()
                            ? names[fields.size()] + " is missing"
                            : absl::StrCat(names.size() + 1, " has no name"));
  }

  void Refuse(std::span<const std::string_view> fields, std::string_view why) {
    RefusedRow& row = block_.refused.emplace_back(splitter_.line());
    // Without a formatter, the join would copy from the null pointer of an empty field.
    const std::string text =
        absl::StrJoin(fields, layout_.dialect.delimiter, absl::AlphaNumFormatter());
    row.reason = absl::StrCat(why, ": ", Shown(text));
    for (const std::string_view field : fields) {
      row.cells.push_back(IsNullCell(field) ? std::nullopt : std::optional<std::string>(field));
    }
  }

  CsvLayout layout_;
  CsvSplitter splitter_;
  std::vector<std::string> header_;
  bool header_had_quotes_ = false;
  TextBlock block_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TextTable>> OpenCsvTable(TextInput input, const CsvLayout& layout) {
  auto table = std::make_unique<CsvTable>(std::move(input), layout);
  WEIR_RETURN_IF_ERROR(table->SkipHeader());
  return table;
}

}  // namespace weir::agent
