#include "common/odi/text.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "common/status.h"

namespace weir::odi {
namespace {

void AddPiece(Text& text, Piece piece) {
  if (piece.is_variable || text.empty() || text.back().is_variable) {
    if (!piece.text.empty()) text.push_back(std::move(piece));
  } else {
    text.back().text += piece.text;
  }
}

// A shell's `$#name` and `${#name}`, and an entity such as `&#x20;`.
bool BelongsToText(const Text& before) {
  if (before.empty() || before.back().is_variable) return false;
  const std::string& text = before.back().text;
  return text.ends_with("${") || text.ends_with('$') || text.ends_with('&');
}

// Takes one piece off the front of `rest`.
absl::StatusOr<Piece> TakePiece(std::string_view& rest, const Text& before, Names& names) {
  const auto take = [&](size_t length) {
    const std::string_view taken = rest.substr(0, length);
    rest.remove_prefix(taken.size());
    return taken;
  };
  if (const size_t length = CallLength(rest)) return ReadCall(take(length), names);
  if (rest.starts_with("${")) {
    const std::string_view name = LeadingWord(rest.substr(2));
    if (rest.substr(2 + name.size()).starts_with('}') && names.Variable("", name) == name) {
      take(name.size() + 3);
      return Piece{std::string(name), true};
    }
  } else if (rest.starts_with('#')) {
    if (const std::optional<Mention> mention = ReadMention(rest.substr(1), names)) {
      take(mention->length + 1);
      return Piece{mention->variable, true};
    }
    const std::string_view name = LeadingName(rest.substr(1));
    if (!name.empty() && !absl::ascii_isdigit(name.front()) && !BelongsToText(before)) {
      WEIR_RETURN_IF_ERROR(names.Unknown(name));
    }
  }
  return Piece{std::string(take(rest.find_first_of("<$#", 1)))};
}

}  // namespace

std::string_view LeadingWord(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(
                            text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; })};
}

std::string_view LeadingName(std::string_view text) {
  const std::string_view first = LeadingWord(text);
  if (first.empty() || !text.substr(first.size()).starts_with('.')) return first;
  const size_t second = LeadingWord(text.substr(first.size() + 1)).size();
  return second == 0 ? first : text.substr(0, first.size() + 1 + second);
}

std::optional<Mention> ReadMention(std::string_view text, Names& names) {
  const std::string_view first = LeadingWord(text);
  if (first.empty()) return std::nullopt;
  if (const std::string_view both = LeadingName(text); both != first) {
    if (auto name = names.Variable(first, both.substr(first.size() + 1))) {
      return Mention{*std::move(name), both.size()};
    }
  }
  if (auto name = names.Variable("", first)) return Mention{*std::move(name), first.size()};
  return std::nullopt;
}

absl::StatusOr<Text> ReadText(std::string_view text, Names& names) {
  Text read;
  while (!text.empty()) {
    WEIR_ASSIGN_OR_RETURN(Piece piece, TakePiece(text, read, names));
    AddPiece(read, std::move(piece));
  }
  return read;
}

std::string Placeholder(std::string_view name) { return absl::StrCat("${", name, "}"); }

std::string Literal(std::string_view text) { return absl::StrReplaceAll(text, {{"${", "$${"}}); }

std::string SqlString(std::string_view text) {
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "''"}}), "'");
}

absl::StatusOr<std::string> AsTemplate(const Text& text) {
  std::string whole;
  for (const Piece& piece : text) {
    if (piece.is_variable && whole.ends_with('$')) {
      return Invalid("a '$' cannot stand right before the variable '", piece.text,
                     "'; put it into the variable's value");
    }
    whole += piece.is_variable ? Placeholder(piece.text) : Literal(piece.text);
  }
  return whole;
}

}  // namespace weir::odi
