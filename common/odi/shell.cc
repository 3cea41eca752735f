// Puts variables into a shell command. Their values stay in the environment, so a misjudged quote
// can spoil a word, but never runs one.
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/odi/text.h"
#include "common/status.h"

namespace weir::odi {
namespace {

class ShellWriter {
 public:
  void AddCode(std::string_view code) {
    for (size_t at = 0; at < code.size(); ++at) {
      Read(code.substr(at));
      script_ += code[at];
      if (code[at] == '\n') line_start_ = script_.size();
    }
  }

  absl::Status AddVariable(std::string_view name) {
    const char open = open_.back();
    if (open == kDocument && document_is_quoted_) {
      return Invalid("the shell puts no value into a document whose mark is quoted; remove the ",
                     "quotes from <<", document_end_);
    }
    // A backslash before it, as in a Windows path, must not take the quote or the `$`.
    if (std::exchange(is_escaped_, false)) script_ += '\\';
    const bool is_quoted = open == '"' || open == kDocument;
    const std::string_view leave = open == '\'' ? "'" : "";
    const std::string_view quote = is_quoted ? "" : "\"";
    absl::StrAppend(&script_, leave, quote, Placeholder(name), quote, leave);
    return absl::OkStatus();
  }

  std::string Finish() && { return std::move(script_); }

 private:
  static constexpr char kDocument = '<';

  // Follows the first character of `rest`.
  void Read(std::string_view rest) {
    const char c = rest.front();
    const char open = open_.back();
    if (std::exchange(is_escaped_, false)) return;
    if (open == kDocument) {
      const std::string_view line = std::string_view(script_).substr(line_start_);
      if (c == '\n' && absl::StripAsciiWhitespace(line) == document_end_) {
        open_.pop_back();
        document_end_.clear();
      }
    } else if (c == open) {
      open_.pop_back();
      if (open_.size() == arithmetic_depth_) arithmetic_depth_ = 0;
      if (c == '\n') ReadCode(rest);
    } else if (open != '\'' && open != '\n') {
      is_escaped_ = c == '\\';
      if (c == '`') open_ += c;
      if (c == '(' && (open != '"' || script_.ends_with('$'))) open_ += ')';
      if (open != '"') ReadCode(rest);
    }
  }

  void ReadCode(std::string_view rest) {
    const char c = rest.front();
    if (c == '\'' || c == '"') open_ += c;
    if (c == '#' && (script_.empty() || absl::ascii_isspace(script_.back()))) open_ += '\n';
    if (c == '\n' && !document_end_.empty()) open_ += kDocument;
    if (c == '(' && script_.ends_with("$(") && open_.ends_with("))")) {
      arithmetic_depth_ = open_.size() - 2;
    }
    // In `$((1 << 2))` it is a shift.
    if (arithmetic_depth_ == 0 && absl::ConsumePrefix(&rest, "<<")) ReadDocumentMark(rest);
  }

  // Any word can be one, such as `!` or `END-OF-SQL`.
  void ReadDocumentMark(std::string_view rest) {
    rest = absl::StripLeadingAsciiWhitespace(absl::StripPrefix(rest, "-"));
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n;&|<>()`"));
    document_end_ = absl::StrReplaceAll(word, {{"'", ""}, {"\"", ""}, {"\\", ""}});
    document_is_quoted_ = document_end_ != word;
  }

  std::string script_;
  size_t line_start_ = 0;
  // What ends each open quote, bracket or comment, innermost last.
  std::string open_{'\0'};
  // Inside `$((`, the size that `open_` had before it. Otherwise 0.
  size_t arithmetic_depth_ = 0;
  bool is_escaped_ = false;
  std::string document_end_;
  bool document_is_quoted_ = false;
};

}  // namespace

absl::StatusOr<std::string> AsShell(const Text& text) {
  ShellWriter writer;
  for (const Piece& piece : text) {
    if (piece.is_variable) {
      WEIR_RETURN_IF_ERROR(writer.AddVariable(piece.text));
    } else {
      writer.AddCode(piece.text);
    }
  }
  return std::move(writer).Finish();
}

}  // namespace weir::odi
