#include "common/odi/tools.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/time/time.h"
#include "common/named.h"
#include "common/status.h"

namespace weir::odi {
namespace {

struct Tool {
  std::string_view name;
  absl::StatusOr<Tree> (*translate)(const ToolLine&, Names&);
  bool is_script = false;
  bool has_body = false;
};

constexpr auto kTools = std::to_array<Tool>({
    {"OdiStartScen", StartScen},
    {"OdiWaitForChildSession", WaitForChildSession},
    {"OdiSleep", Sleep},
    {"OdiOSCommand", OsCommand, false, true},
    {"OdiOutFile", OutFile, true, true},
    {"OdiMkDir", MkDir, true},
    {"OdiFileCopy", FileCopy, true},
    {"OdiFileMove", FileMove, true},
    {"OdiFileDelete", FileDelete, true},
    {"OdiFileWait", FileWait, true},
    {"OdiZip", Zip, true},
});

// As the line is read back: `${name}` only where a variable is meant.
std::string Spelled(const Text& text) {
  std::string spelled;
  for (const Piece& piece : text) {
    spelled += piece.is_variable ? Placeholder(piece.text) : piece.text;
  }
  return spelled;
}

std::string Respelled(const Tool& tool, const ToolLine& line) {
  std::string text(tool.name);
  for (const ToolLine::Argument& argument : line.arguments()) {
    const std::string value = Spelled(argument.value);
    const std::string_view quote = value.find_first_of(" \t\r\n") == std::string::npos ? "" : "\"";
    absl::StrAppend(&text, " ", quote, "-", argument.name, "=", value, quote);
  }
  return line.body().empty() ? text : absl::StrCat(text, "\n", Spelled(line.body()));
}

absl::StatusOr<Translation> Translate(const Tool& tool, std::string_view rest, Names& names) {
  WEIR_ASSIGN_OR_RETURN(const ToolLine line, ToolLine::Split(rest, tool.has_body, names));
  WEIR_ASSIGN_OR_RETURN(Tree step, tool.translate(line, names));
  std::string respelled =
      tool.is_script && step.Find("until") == nullptr ? Respelled(tool, line) : "";
  // What was plain text here would be taken for a variable there.
  if (absl::StrContains(respelled, '#') || absl::StrContains(rest, "${")) respelled.clear();
  return Translation{std::move(step), std::move(respelled)};
}

}  // namespace

bool IsTool(std::string_view name) {
  return std::ranges::any_of(
      kTools, [&](const Tool& tool) { return absl::EqualsIgnoreCase(tool.name, name); });
}

absl::StatusOr<Translation> TranslateTool(std::string_view line, Names& names) {
  const std::string name = TakeToolName(line);
  std::vector<std::string> known;
  for (const Tool& tool : kTools) {
    known.emplace_back(tool.name);
    if (!absl::EqualsIgnoreCase(tool.name, name)) continue;
    absl::StatusOr<Translation> translation = Translate(tool, line, names);
    return translation.ok() ? std::move(translation) : Within(tool.name, translation.status());
  }
  return Invalid(UnknownName("tool", name, known));
}

Tree ScriptStep(const ToolLine& line, std::string_view script, Tree more_environment) {
  std::string command = "set -e\n";
  // The agent's own environment must not stand in for one that is absent.
  for (const std::string_view path : {"DIR", "FILE", "PATTERN", "TODIR", "TOFILE"}) {
    if (!line.Has(path)) absl::StrAppend(&command, "unset ODI_", path, "\n");
  }
  for (const ToolLine::Argument& argument : line.arguments()) {
    more_environment.SetAny("ODI_" + argument.name, argument.pattern);
    for (const Piece& piece : argument.value) {
      if (piece.is_variable) absl::StrAppend(&command, ": \"${", piece.text, ":?is empty}\"\n");
    }
  }
  absl::StrAppend(&command, script);
  return Tree::Of("run", Tree::Of("command", command).SetAny("env", std::move(more_environment)));
}

std::string Milliseconds(std::string_view number) {
  uint32_t count = 0;
  return absl::SimpleAtoi(number, &count) ? absl::FormatDuration(absl::Milliseconds(count))
                                          : absl::StrCat(number, "ms");
}

}  // namespace weir::odi
