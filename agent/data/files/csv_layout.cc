#include "agent/data/files/csv_layout.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "agent/data/column.h"
#include "agent/data/files/csv_first_row.h"
#include "agent/data/files/csv_header.h"
#include "agent/data/files/format.h"
#include "agent/data/values/fit.h"
#include "arrow/type.h"
#include "common/limits.h"
#include "common/status.h"

namespace weir::agent {
namespace {

constexpr size_t kSampleRows = 200;

// A file's first rows, as one dialect splits them.
struct Sample {
  CsvDialect dialect;
  std::vector<SampleRow> rows;
  // What ended it early.
  absl::Status error;
  // The index of the header, or of the first row if there is none.
  size_t top = 0;

  std::span<const SampleRow> data() const { return std::span(rows).subspan(top + 1); }

  // The greater, the likelier the dialect is the file's.
  std::tuple<bool, bool, bool, bool, double, size_t> Merit() const {
    if (rows.empty() || rows[top].cells.size() < 2) return {};
    const auto fits = [&header = rows[top]](const SampleRow& row) {
      return row.cells.size() == header.cells.size() ||
             (row.cells.size() >= header.used_width() && row.used_width() <= header.used_width());
    };
    const double share = static_cast<double>(std::ranges::count_if(data(), fits) + 1) /
                         static_cast<double>(data().size() + 1);
    const bool steady = data().empty() || (share > 0.5 && fits(data()[0]));
    return {true, steady, error.ok(), top == 0, share, rows[top].cells.size()};
  }
};

class LayoutFinder {
 public:
  LayoutFinder(const std::filesystem::path& path, const v1::Source& from,
               const arrow::Schema* wanted, bool only_wanted)
      : path_(path),
        from_(from),
        wanted_(wanted),
        only_wanted_(wanted != nullptr && only_wanted),
        skip_(from.skip()) {}

  absl::StatusOr<CsvLayout> Find() {
    WEIR_ASSIGN_OR_RETURN(const Sample sample, ChooseDialect());
    CsvLayout layout{.dialect = sample.dialect, .skipped_lines = skip_, .has_header = HasHeader()};
    if (sample.rows.empty()) {
      WEIR_RETURN_IF_ERROR(sample.error);
      return layout;
    }
    const SampleRow& top = sample.rows[sample.top];
    layout.skipped_lines = top.line - 1;
    layout.has_title = sample.top > 0;
    layout.most_fields = top.cells.size();
    if (!HasHeader()) {
      layout.names = NamesByPosition(top.cells.size());
      return layout;
    }
    WEIR_RETURN_IF_ERROR(Within(absl::StrCat("line ", top.line), RefuseDoubtfulHeader(sample)));
    WEIR_RETURN_IF_ERROR(Within(absl::StrCat("line ", top.line), ReadNames(sample, layout)));
    layout.all_rows_are_data = std::ranges::any_of(from_.types(), [&](const v1::NamedText& type) {
      return SameColumnName(type.name(), layout.names[0]);
    });
    return layout;
  }

 private:
  bool HasHeader() const { return !from_.has_header() || from_.header(); }

  bool IsKnownName(const std::string& name) const {
    const auto has_it = [&](const v1::NamedText& type) {
      return SameColumnName(type.name(), name);
    };
    return (wanted_ != nullptr && FindColumn(*wanted_, name).has_value()) ||
           std::ranges::any_of(from_.types(), has_it);
  }

  // A row that is taken for the header, or for a title, would be lost without a word.
  absl::Status RefuseDoubtfulHeader(const Sample& sample) const {
    const SampleRow& top = sample.rows[sample.top];
    const auto is_known = [this](const std::string& cell) { return IsKnownName(cell); };
    if (std::ranges::any_of(top.cells, is_known)) return absl::OkStatus();
    const std::string text = Shown(absl::StrJoin(top.cells, sample.dialect.delimiter));
    if (MayBeOneColumn(sample.rows, sample.top)) {
      return Invalid(text, " may be a header below a title, or a value of the one column ",
                     Shown(sample.rows[0].cells[0]), "; give `skip: ", top.line - 1,
                     "` if it is the header, or else `skip: 0`, with quotes around such values");
    }
    if (from_.has_header()) return absl::OkStatus();
    if (const auto value = ValueAmongNames(std::span(sample.rows).subspan(sample.top))) {
      return Invalid(Shown(*value),
                     " looks like a value, and not like a column's name; give `header: false` if "
                     "the file has no header, or else `header: true`");
    }
    if (!only_wanted_) return absl::OkStatus();
    return Invalid(text, " names none of the target's columns, which are ",
                   Shown(absl::StrJoin(wanted_->field_names(), ", ")),
                   "; give `header: false` if the file has no header");
  }

  absl::StatusOr<Sample> Take(const CsvDialect& dialect) const {
    WEIR_ASSIGN_OR_RETURN(TextInput input, TextInput::Open(path_, from_.encoding()));
    CsvSplitter splitter(std::move(input), dialect);
    WEIR_RETURN_IF_ERROR(splitter.SkipLines(skip_));
    Sample sample{dialect};
    bool after_empty_row = false;
    for (size_t bytes = 0; sample.rows.size() < kSampleRows && bytes < kMiB;) {
      const absl::StatusOr<bool> more = splitter.Next();
      sample.error = more.status();
      if (!more.value_or(false)) break;
      SampleRow row{
          splitter.line(), {}, after_empty_row, splitter.had_padding(), splitter.lacked_padding()};
      for (const std::string_view field : splitter.fields()) {
        row.had_padding |= !row.cells.empty() && field.starts_with(' ');
        // The start of a cell says enough, and a row may be huge.
        row.cells.emplace_back(absl::StripAsciiWhitespace(field).substr(0, 4 * kKiB));
        bytes += field.size();
      }
      after_empty_row = row.filled() == 0;
      if (!after_empty_row) sample.rows.push_back(std::move(row));
    }
    if (!sample.rows.empty() && HasHeader() && !from_.has_skip()) {
      sample.top = FindHeader(sample.rows, wanted_);
    }
    return sample;
  }

  // Excel's first line, `sep=;`.
  absl::StatusOr<std::optional<std::string>> DeclaredDelimiter() const {
    WEIR_ASSIGN_OR_RETURN(TextInput input, TextInput::Open(path_, from_.encoding()));
    WEIR_RETURN_IF_ERROR(input.Extend());
    const std::string_view line = input.text().substr(0, input.text().find_first_of("\r\n"));
    if (line.size() != 5 || !absl::StartsWithIgnoreCase(line, "sep=")) return std::nullopt;
    return std::string(line.substr(4));
  }

  absl::StatusOr<Sample> ChooseDialect() {
    WEIR_ASSIGN_OR_RETURN(const std::optional<std::string> declared, DeclaredDelimiter());
    if (declared) skip_ = std::max<int64_t>(skip_, 1);
    const std::string given = from_.delimiter().empty() ? declared.value_or("") : from_.delimiter();
    WEIR_ASSIGN_OR_RETURN(std::string usual, DelimiterOf(given, FormatOf(path_)));
    if (given.empty() && usual == from_.decimal()) usual = ";";
    // Of equals the last wins: commas are the likeliest to be part of the values.
    std::vector<std::string> others = {",", "|", ";", "\t"};
    if (!given.empty()) others.clear();
    WEIR_ASSIGN_OR_RETURN(Sample best, TakeWithPadding(usual));
    for (const std::string& delimiter : others) {
      if (delimiter == usual) continue;
      WEIR_ASSIGN_OR_RETURN(Sample sample, TakeWithPadding(delimiter));
      const bool tie_won = usual == "," && std::get<0>(sample.Merit());
      if (sample.Merit() > best.Merit() || (tie_won && sample.Merit() == best.Merit())) {
        best = std::move(sample);
      }
    }
    return best;
  }

  // Spaces after delimiters are padding only if every delimiter has one.
  absl::StatusOr<Sample> TakeWithPadding(const std::string& delimiter) const {
    WEIR_ASSIGN_OR_RETURN(Sample sample, Take({delimiter, true}));
    const auto table = std::span(sample.rows).subspan(sample.top);
    if (HasHeader() && !table.empty() && table[0].used_width() > 1 && table[0].had_padding &&
        std::ranges::none_of(table, &SampleRow::lacked_padding)) {
      return sample;
    }
    return Take({delimiter, false});
  }

  static std::string DefaultName(size_t index) { return absl::StrCat("column", index + 1); }

  std::vector<std::string> NamesByPosition(size_t width) const {
    std::vector<std::string> names;
    for (const v1::NamedText& type : from_.types()) names.push_back(type.name());
    const auto is_default = [](const std::string& name) { return name.starts_with("column"); };
    const bool numbered = std::ranges::any_of(names, is_default);
    if (!numbered && names.size() != width && wanted_ != nullptr) {
      names.clear();
      for (const auto& column : wanted_->fields()) {
        if (!TraitsOf(*column).computed) names.push_back(column->name());
      }
    }
    if (!numbered && names.size() == width) return names;
    names.clear();
    for (size_t i = 0; i < width; ++i) names.push_back(DefaultName(i));
    return names;
  }

  static absl::Status ReadNames(const Sample& sample, CsvLayout& layout) {
    const SampleRow& header = sample.rows[sample.top];
    size_t width = header.used_width();
    for (const SampleRow& row : sample.data()) {
      if (row.cells.size() == header.cells.size()) width = std::max(width, row.used_width());
    }
    const auto ends_in_delimiter = [&](const SampleRow& row) {
      return row.cells.size() == header.cells.size() + 1 && row.cells.back().empty();
    };
    if (!sample.data().empty() && std::ranges::all_of(sample.data(), ends_in_delimiter)) {
      ++layout.most_fields;
    }
    if (header.filled() * 2 < width) {
      return Invalid("most columns have no name; if this is a title, give `skip`");
    }
    std::set<std::string> seen;
    for (size_t i = 0; i < width; ++i) {
      const std::string& name =
          layout.names.emplace_back(header.cells[i].empty() ? DefaultName(i) : header.cells[i]);
      if (absl::StrContains(name, '\0')) {
        return Invalid("the header has NUL bytes; give the file's `encoding`, such as UTF-16LE");
      }
      if (!seen.insert(name).second) {
        return Invalid("two columns are called ", Shown(name),
                       "; if this is not the header, give `skip` or `header: false`");
      }
    }
    return absl::OkStatus();
  }

  const std::filesystem::path& path_;
  const v1::Source& from_;
  const arrow::Schema* wanted_;
  bool only_wanted_;
  int64_t skip_;
};

}  // namespace

absl::StatusOr<CsvLayout> FindCsvLayout(const std::filesystem::path& path, const v1::Source& from,
                                        const arrow::Schema* wanted, bool only_wanted) {
  return LayoutFinder(path, from, wanted, only_wanted).Find();
}

}  // namespace weir::agent
