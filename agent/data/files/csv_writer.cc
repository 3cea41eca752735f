// Writes CSV and TSV, quoting whatever a reader could take for something else.

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "agent/data/arrow_status.h"
#include "agent/data/files/csv_extra_rows.h"
#include "agent/data/files/csv_table.h"
#include "agent/data/files/format.h"
#include "agent/data/files/survey.h"
#include "agent/data/files/writers.h"
#include "agent/data/values/number.h"
#include "agent/data/values/render.h"
#include "agent/data/values/types.h"
#include "arrow/api.h"
#include "arrow/io/interfaces.h"
#include "common/spreadsheet.h"

namespace weir::agent {
namespace {

bool LooksLikeFormula(std::string_view text) {
  return StartsLikeFormula(text) && !ScanNumber(text);
}

class CsvWriter : public RowSink {
 public:
  CsvWriter(WriteJob job, bool for_spreadsheets)
      : job_(std::move(job)), for_spreadsheets_(for_spreadsheets) {}

  absl::Status Begin(const v1::Target& to) {
    WEIR_ASSIGN_OR_RETURN(delimiter_, DelimiterOf(to.delimiter(), FormatOf(to.file())));
    const std::vector<std::string> names = job_.columns->field_names();
    QuoteForEveryDelimiter(true);
    for (size_t i = 0; i < names.size(); ++i) {
      fields_.push_back({static_cast<int>(i)});
      if (i > 0) text_ += delimiter_;
      const size_t start = text_.size();
      text_ += names[i];
      Protect(start);
    }
    if (!names.empty()) text_ += line_end_;
    if (names.size() > 1) first_name_ = names[0];
    QuoteForEveryDelimiter(names.size() == 1);
    return Flush();
  }

  // Goes on in the manner of the earlier file.
  absl::Status Continue(const CsvLayout& layout) {
    WEIR_ASSIGN_OR_RETURN(const auto sources, MatchColumns(layout.names, *job_.columns));
    WEIR_ASSIGN_OR_RETURN(const std::vector<Spelling> spellings, SpellingsOf(layout));
    fields_.resize(layout.most_fields);
    if (fields_.size() > 1) first_name_ = layout.names[0];
    for (size_t i = 0; i < sources.size(); ++i) {
      fields_[i] = {sources[i], sources[i] && spellings[i].decimal == ',' &&
                                    HoldsNumbers(*job_.columns->field(*sources[i]))};
    }
    delimiter_ = layout.dialect.delimiter + (layout.dialect.padded ? " " : "");
    QuoteForEveryDelimiter(fields_.size() == 1);
    WEIR_ASSIGN_OR_RETURN(text_, CopyAllButEnd(*job_.earlier, *job_.out));
    if (text_.ends_with("\r\n")) line_end_ = "\r\n";
    if (!text_.ends_with('\n')) text_ += line_end_;
    return Flush();
  }

  absl::Status Write(const std::shared_ptr<arrow::RecordBatch>& rows) override {
    const arrow::ArrayVector& columns = rows->columns();
    const std::vector<Renderer> renderers = TextRenderers(*rows);
    for (int64_t row = 0; row < rows->num_rows(); ++row) {
      bool any_value = false;
      const size_t row_start = text_.size();
      for (const Field& field : fields_) {
        if (&field != fields_.data()) text_ += delimiter_;
        if (!field.column || columns[*field.column]->IsNull(row)) continue;
        any_value = true;
        const size_t start = text_.size();
        renderers[*field.column](row, text_);
        if (field.decimal_comma) std::ranges::replace(std::span(text_).subspan(start), '.', ',');
        Protect(start);
      }
      if (!any_value) KeepRowOfNulls(row_start);
      text_ += line_end_;
    }
    return Flush();
  }

  absl::Status Finish() override { return FromArrow(job_.out->Close()); }

 private:
  struct Field {
    std::optional<int> column;
    bool decimal_comma = false;
  };

  absl::StatusOr<std::vector<Spelling>> SpellingsOf(const CsvLayout& layout) const {
    if (layout.dialect.delimiter == ",") return std::vector<Spelling>(layout.names.size());
    WEIR_ASSIGN_OR_RETURN(TextInput input, TextInput::Open(*job_.earlier, ""));
    WEIR_ASSIGN_OR_RETURN(const auto table, OpenCsvTable(std::move(input), layout));
    const SurveyOptions options{.given_type = [](const std::string&) { return nullptr; },
                                .cancelled = [] { return false; }};
    WEIR_ASSIGN_OR_RETURN(SurveyedFile file, SurveyFile(*table, layout.names, options));
    return std::move(file.spellings);
  }

  // A header, and a lone column, must not suggest another delimiter.
  void QuoteForEveryDelimiter(bool every) {
    needs_quotes_ = {};
    for (const char byte : absl::StrCat("\"\r\n", delimiter_.substr(0, 1), every ? ",;\t|" : "")) {
      needs_quotes_[static_cast<unsigned char>(byte)] = true;
    }
  }

  // Makes the text from `start` on into one field.
  void Protect(size_t start) {
    if (for_spreadsheets_ && LooksLikeFormula(std::string_view(text_).substr(start))) {
      text_.insert(start, "'");
    }
    const std::string_view value = std::string_view(text_).substr(start);
    const bool at_row_start = start == 0 || text_[start - 1] == '\n';
    const auto special = [this](unsigned char byte) { return needs_quotes_[byte]; };
    // `\.` would end PostgreSQL's COPY.
    if (!value.empty() && !absl::ascii_isspace(value.front()) &&
        !absl::ascii_isspace(value.back()) && std::ranges::none_of(value, special) &&
        value != "\\." && !(at_row_start && (IsTotalsLabel(value) || value == first_name_))) {
      return;
    }
    const std::string escaped = absl::StrReplaceAll(value, {{"\"", "\"\""}});
    text_.resize(start);
    absl::StrAppend(&text_, "\"", escaped, "\"");
  }

  // A reader skips a row of empty fields. In a column of numbers or dates, `""` is NULL too.
  void KeepRowOfNulls(size_t row_start) {
    for (size_t i = 0; i < fields_.size(); ++i) {
      if (!fields_[i].column) continue;
      const arrow::Field& column = *job_.columns->field(*fields_[i].column);
      const TextKind kind = TraitsOf(column).kind;
      if (arrow::is_base_binary_like(column.type()->id()) &&
          (kind == TextKind::kText || kind == TextKind::kNative)) {
        continue;
      }
      text_.insert(row_start + i * delimiter_.size(), "\"\"");
      return;
    }
  }

  absl::Status Flush() {
    WEIR_RETURN_IF_ARROW_ERROR(job_.out->Write(std::string_view(text_)));
    text_.clear();
    return absl::OkStatus();
  }

  WriteJob job_;
  bool for_spreadsheets_;
  std::string delimiter_;
  std::string_view line_end_ = "\n";
  std::vector<Field> fields_;
  // A row that starts with it, bare, may pass for the header.
  std::string first_name_;
  std::array<bool, 256> needs_quotes_{};
  std::string text_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<RowSink>> OpenCsvWriter(const WriteJob& job, const v1::Target& to,
                                                       bool for_spreadsheets) {
  auto writer = std::make_unique<CsvWriter>(job, for_spreadsheets);
  CsvLayout layout;
  if (job.earlier) {
    WEIR_ASSIGN_OR_RETURN(layout, LayoutForAppend(*job.earlier, to, *job.columns));
  }
  WEIR_RETURN_IF_ERROR(layout.names.empty() ? writer->Begin(to) : writer->Continue(layout));
  return writer;
}

}  // namespace weir::agent
