// ODI's text, with its `#VARIABLES` and its calls such as `<%=odiRef.getSession("SESS_NO")%>`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/odi/names.h"

namespace weir::odi {

struct Piece {
  // Or the name of the variable.
  std::string text;
  bool is_variable = false;
};
// No two neighbours are both plain text.
using Text = std::vector<Piece>;

// How much of `text` is a call that begins it; 0 if none does. An open one runs to the end.
size_t CallLength(std::string_view text);
// What such a call stands for.
absl::StatusOr<Piece> ReadCall(std::string_view call, Names& names);

// A variable at the start of `text`, after its sign, which is `#` or in SQL also `:`.
struct Mention {
  std::string variable;
  size_t length = 0;
};
std::optional<Mention> ReadMention(std::string_view text, Names& names);

// The letters, digits and `_` that `text` begins with.
std::string_view LeadingWord(std::string_view text);
// The `WORD.WORD` that it begins with, or else the word.
std::string_view LeadingName(std::string_view text);

// `${name}` is a variable too, if `names` knows it under that spelling.
absl::StatusOr<Text> ReadText(std::string_view text, Names& names);

// `${name}`.
std::string Placeholder(std::string_view name);
// With that for each variable.
absl::StatusOr<std::string> AsTemplate(const Text& text);
// Text that weir is to leave as it is.
std::string Literal(std::string_view text);
// An SQL string, in which `${name}` keeps its meaning.
std::string SqlString(std::string_view text);
// For /bin/sh, with each variable quoted so that it stays one word.
absl::StatusOr<std::string> AsShell(const Text& text);

}  // namespace weir::odi
