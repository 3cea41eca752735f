#include "cli/odi/sql_text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "common/odi/text.h"
#include "common/status.h"

namespace weir::odi {
namespace {

bool IsAmong(std::string_view token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return absl::EqualsIgnoreCase(token, word); });
}

class SqlTranslator {
 public:
  SqlTranslator(std::string_view sql, TaskNames& names) : rest_(sql), names_(names) {}

  absl::StatusOr<std::string> Translate() && {
    while (!rest_.empty()) {
      if (CopyComment("--", "\n") || CopyComment("/*", "*/")) continue;
      if (absl::ascii_isspace(rest_.front())) {
        // Knowledge modules leave many spaces and empty lines.
        if (rest_.front() == '\n') DropTrailingSpace();
        out_ += Take(1);
        continue;
      }
      WEIR_RETURN_IF_ERROR(NextToken());
    }
    return previous_.empty() ? "" : std::string(absl::StripAsciiWhitespace(out_));
  }

 private:
  std::string_view Take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void DropTrailingSpace() {
    out_.erase(out_.find_last_not_of(" \t") + 1);
    if (out_.ends_with('\n')) out_.pop_back();
  }

  bool CopyComment(std::string_view opener, std::string_view closer) {
    if (!rest_.starts_with(opener)) return false;
    out_ += Take(std::min(rest_.find(closer, opener.size()), rest_.size()) + closer.size());
    return true;
  }

  absl::Status NextToken() {
    const size_t start = out_.size();
    if (rest_.front() == '\'' || rest_.front() == '"') {
      WEIR_RETURN_IF_ERROR(Quoted());
    } else if (rest_.front() == ':') {
      WEIR_RETURN_IF_ERROR(Colon());
    } else {
      WEIR_RETURN_IF_ERROR(Word());
    }
    if (out_.size() == start) out_ += Take(1);
    const std::string_view token = std::string_view(out_).substr(start);
    if (token == "(") openers_.push_back(previous_);
    if (token == ")" && !openers_.empty()) openers_.pop_back();
    // The `and` of a `between` leads to a value too.
    const bool ends_between = IsAmong(token, {"and"}) && std::exchange(in_between_, false);
    in_between_ |= IsAmong(token, {"between"});
    previous_ = ends_between ? "between" : token;
    return absl::OkStatus();
  }

  absl::Status Quoted() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_.front()) {
      end += std::max<size_t>(1, CallLength(rest_.substr(end)));
    }
    if (end >= rest_.size()) return Invalid("a quote is never closed");
    WEIR_ASSIGN_OR_RETURN(const Text text, ReadText(Take(end + 1), names_));
    WEIR_ASSIGN_OR_RETURN(const std::string quoted, AsTemplate(text));
    out_ += quoted;
    return absl::OkStatus();
  }

  // The colon of `list[1:day]`.
  bool FollowsNumber() const {
    return !previous_.empty() && absl::ascii_isdigit(previous_.front()) &&
           out_.ends_with(previous_);
  }

  absl::Status Colon() {
    if (rest_.starts_with("::")) {
      out_ += Take(2);
    } else if (FollowsNumber()) {
      out_ += Take(1);
    } else if (const std::optional<Mention> mention = ReadMention(rest_.substr(1), names_)) {
      Take(mention->length + 1);
      out_ += Value(mention->variable);
    } else if (const std::string_view name =
                   rest_.substr(0, 1 + LeadingName(rest_.substr(1)).size());
               absl::EndsWithIgnoreCase(name, "_NEXTVAL")) {
      return names_.Unknown(name);
    }
    return absl::OkStatus();
  }

  // Of what follows a `#`, be it a variable or not.
  size_t NameLength(std::string_view text) const {
    const std::optional<Mention> mention = ReadMention(text, names_);
    return mention ? mention->length : LeadingName(text).size();
  }

  // A run of letters, variables and calls with nothing between them.
  absl::Status Word() {
    size_t end = 0;
    bool is_plain = true;
    while (end < rest_.size()) {
      const char c = rest_[end];
      size_t length = c == '<' ? CallLength(rest_.substr(end)) : 0;
      if (c == '#') length = 1 + NameLength(rest_.substr(end + 1));
      is_plain = is_plain && length == 0;
      if (length == 0 && !absl::ascii_isalnum(c) && c != '_' && c != '$') break;
      end += std::max<size_t>(1, length);
    }
    if (is_plain) {
      out_ += Take(end);
      return absl::OkStatus();
    }
    WEIR_ASSIGN_OR_RETURN(const Text text, ReadText(Take(end), names_));
    if (text.size() == 1 && text.front().is_variable) return BareVariable(text.front().text);
    WEIR_ASSIGN_OR_RETURN(const std::string word, AsTemplate(text));
    if (text.size() <= 1) {
      out_ += word;
    } else {
      names_.Note(absl::StrCat("the name \"", word, "\" is now quoted, so its case counts"));
      absl::StrAppend(&out_, "\"", word, "\"");
    }
    return absl::OkStatus();
  }

  absl::Status BareVariable(const std::string& name) {
    const std::string_view opener = openers_.empty() ? "" : std::string_view(openers_.back());
    const bool is_text = HoldsText(names_.TypeOf(name));
    if (is_text && (rest_.starts_with('.') ||
                    IsAmong(previous_, {".", "from", "into", "join", "update", "table", "view"}))) {
      out_ += names_.AsName(name);
    } else if (!is_text ||
               IsAmong(previous_, {"=", "<", ">", "+", "-", "*", "/", "|", "like", "between",
                                   "then", "else", "limit", "offset"}) ||
               (IsAmong(previous_, {"(", ","}) && IsAmong(opener, {"values"}))) {
      out_ += Value(name);
    } else {
      return Invalid("the variable '", name, "' may hold a piece of SQL, and weir binds values");
    }
    return absl::OkStatus();
  }

  // In quotes it is a value even if another task makes an identifier of it.
  std::string Value(const std::string& name) const {
    const std::string reference = Placeholder(name);
    return HoldsText(names_.TypeOf(name)) ? SqlString(reference) : reference;
  }

  std::string_view rest_;
  TaskNames& names_;
  std::string out_;
  std::string previous_;
  bool in_between_ = false;
  // The token before each open bracket.
  std::vector<std::string> openers_;
};

}  // namespace

absl::StatusOr<std::string> TranslateSql(std::string_view sql, TaskNames& names) {
  return SqlTranslator(sql, names).Translate();
}

}  // namespace weir::odi
