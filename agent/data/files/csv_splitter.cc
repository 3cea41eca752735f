#include "agent/data/files/csv_splitter.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "agent/data/files/text_table.h"
#include "agent/data/values/fit.h"
#include "common/limits.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent {
namespace {

std::string_view UndoubleQuotes(std::span<char> field) {
  size_t size = 0;
  for (size_t at = 0; at < field.size(); at += field[size - 1] == '"' ? 2 : 1) {
    field[size++] = field[at];
  }
  return {field.data(), size};
}

}  // namespace

CsvSplitter::CsvSplitter(TextInput input, CsvDialect dialect, std::vector<std::string> names)
    : input_(std::move(input)), dialect_(std::move(dialect)), names_(std::move(names)) {
  for (const char stop : {'\n', '\r', dialect_.delimiter[0]}) {
    stops_[static_cast<unsigned char>(stop)] = true;
  }
}

absl::Status CsvSplitter::SkipLines(int64_t count) {
  for (const int64_t wanted = next_line_ + count; next_line_ < wanted;) {
    const std::string_view text = input_.text();
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    if (input_.ended() && text.empty()) break;
    if (!EndRow(text.data() + end, text.data() + text.size())) {
      WEIR_RETURN_IF_ERROR(Within(absl::StrCat("line ", next_line_), input_.Extend()));
    }
  }
  return absl::OkStatus();
}

inline bool CsvSplitter::AtDelimiter(const char* at, const char* end) const {
  const std::string& delimiter = dialect_.delimiter;
  return *at == delimiter[0] &&
         (delimiter.size() == 1 || std::string_view(at, end).starts_with(delimiter));
}

inline const char* CsvSplitter::TakePlain(const char* at, const char* end) {
  const char* const start = at;
  for (;; ++at) {
    while (at < end && !stops_[static_cast<unsigned char>(*at)]) ++at;
    if (at == end && !input_.ended()) return nullptr;
    if (at == end || AtDelimiter(at, end) || *at == '\n' || *at == '\r') break;
  }
  fields_.emplace_back(at == start ? nullptr : start, at - start);
  return at;
}

const char* CsvSplitter::TakeQuoted(const char* at, const char* end) {
  const char* const start = ++at;
  bool escaped = false;
  for (;; at += 2, escaped = true) {
    at = static_cast<const char*>(std::memchr(at, '"', end - at));
    in_quotes_ = at == nullptr;
    if (in_quotes_) return nullptr;
    if (at + 1 == end || at[1] != '"') break;
  }
  const std::string_view field(start, at++);
  while (at < end && *at == ' ' && !AtDelimiter(at, end)) ++at;
  if (at == end || (!AtDelimiter(at, end) && *at != '\n' && *at != '\r')) {
    if (static_cast<size_t>(end - at) < dialect_.delimiter.size() && !input_.ended()) {
      return nullptr;
    }
    if (at < end) {
      malformed_ = Invalid("the quote that opens ", Shown({start - 1, at + 1}),
                           " is not closed at the end of the field; a quote inside quotes is "
                           "written twice");
      return nullptr;
    }
  }
  if (escaped) escaped_.push_back(fields_.size());
  fields_.push_back(field);
  had_quotes_ = true;
  line_breaks_ += CountLineBreaks(field);
  return at;
}

bool CsvSplitter::EndRow(const char* at, const char* end) {
  // A CR at the end of a piece may be half of a CRLF.
  if (!input_.ended() && (at == end || (at + 1 == end && *at == '\r'))) return false;
  if (at < end) at += std::string_view(at, end).starts_with("\r\n") ? 2 : 1;
  input_.Consume(at - input_.text().data());
  line_ = std::exchange(next_line_, next_line_ + line_breaks_ + 1);
  return true;
}

bool CsvSplitter::Split() {
  fields_.clear();
  escaped_.clear();
  line_breaks_ = 0;
  had_padding_ = lacked_padding_ = had_quotes_ = in_quotes_ = false;
  const char* at = input_.text().data();
  const char* const end = at + input_.text().size();
  if (at == end) return false;
  while (true) {
    at = at < end && *at == '"' ? TakeQuoted(at, end) : TakePlain(at, end);
    if (at == nullptr) return false;
    if (at == end || *at == '\n' || *at == '\r') break;
    if (fields_.size() == kMaxFileColumns) {
      malformed_ = Invalid("a row may have at most ", WithCommas(kMaxFileColumns), " fields");
      return false;
    }
    at += dialect_.delimiter.size();
    if (dialect_.padded && at < end) {
      had_padding_ |= *at == ' ';
      lacked_padding_ |= *at != ' ' && *at != '"' && !stops_[static_cast<unsigned char>(*at)];
      if (*at == ' ') ++at;
    }
  }
  if (!EndRow(at, end)) return false;
  for (const size_t i : escaped_) fields_[i] = UndoubleQuotes(input_.Writable(fields_[i]));
  return true;
}

absl::StatusOr<bool> CsvSplitter::Refill() {
  const int64_t field_line = next_line_ + line_breaks_;
  if (!malformed_.ok()) return Located(field_line, malformed_);
  if (input_.ended()) {
    if (!in_quotes_) return false;
    return Located(field_line, Invalid("the quote that opens here is never closed"));
  }
  const absl::Status read = input_.Extend();
  if (read.ok()) return true;
  if (!absl::IsResourceExhausted(read)) {
    return Located(next_line_ + CountLineBreaks(input_.text()), read);
  }
  return Located(field_line, Invalid(read.message(), in_quotes_ ? "; is a quote left open?" : ""));
}

absl::StatusOr<bool> CsvSplitter::Next() {
  while (!Split()) {
    WEIR_ASSIGN_OR_RETURN(const bool more, Refill());
    if (!more) return false;
  }
  return true;
}

bool CsvSplitter::was_last() const {
  const auto blank = [this](unsigned char byte) { return stops_[byte] || byte == ' '; };
  return input_.ended() && std::ranges::all_of(input_.text(), blank);
}

absl::Status CsvSplitter::Located(int64_t line, const absl::Status& error) const {
  const size_t at = fields_.size();
  const std::string column = at < names_.size() ? names_[at] : absl::StrCat(at + 1);
  return Within(absl::StrCat("line ", line, ", column ", column), error);
}

}  // namespace weir::agent
