#include "cli/odi/task.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "cli/odi/passwords.h"
#include "cli/odi/sql_text.h"
#include "cli/odi/template_code.h"
#include "cli/odi/translate.h"
#include "common/odi/tools.h"
#include "common/status.h"

namespace weir::odi {
namespace {

constexpr std::string_view kIsEncrypted = "it is encrypted; decrypt it in ODI, and export it again";

bool IsBlank(const Side& side) {
  return !side.is_encrypted && absl::StripAsciiWhitespace(side.text).empty();
}

// The file driver's commands look like SQL, and keep the file's layout in a comment.
bool IsOnFile(const Side& side) {
  return !IsBlank(side) && (side.technology == "FILE" || absl::StrContains(side.text, "$$SNPS_"));
}

Work WorkOfSide(const Side& side, std::string_view channel) {
  const std::string& technology = side.technology;
  if (channel == "S" || technology == "SUNOPSIS_API") return Work::kToolTask;
  if (channel == "O" || technology == "OPERATING_SYSTEM") return Work::kCommand;
  for (const std::string_view script : {"JYTHON", "GROOVY", "JAVA", "REXX", "PYTHON"}) {
    if (absl::StrContains(technology, script)) return Work::kOther;
  }
  return (channel == "J" || channel.empty()) && !IsOnFile(side) ? Work::kSql : Work::kOther;
}

absl::StatusOr<Tree> TranslateCommand(const Side& side, Work work, TaskNames& names, Scope& scope) {
  if (work == Work::kSql) {
    WEIR_ASSIGN_OR_RETURN(Tree sql, TranslateQuery(side, names, scope));
    return Tree().SetAny("sql", std::move(sql));
  }
  if (work == Work::kCommand) {
    WEIR_ASSIGN_OR_RETURN(const Text text, ReadText(absl::StripAsciiWhitespace(side.text), names));
    WEIR_ASSIGN_OR_RETURN(const std::string command, AsShell(text));
    if (std::ranges::any_of(text, &Piece::is_variable)) {
      names.Note("each variable in its command is now one word, and a `*` in one matches nothing");
    }
    return Tree::Of("run", command);
  }
  std::string_view line = side.text;
  if (const std::string name = TakeToolName(line); !IsTool(name)) {
    return Invalid("weir has no tool like ", name);
  }
  WEIR_ASSIGN_OR_RETURN(Translation tool, TranslateTool(side.text, names));
  return tool.line.empty() ? std::move(tool.step) : Tree::Of("odi", tool.line);
}

std::string WithNativeSequences(const Side& side, const Scenario& scenario) {
  std::map<std::string, std::string> uses;
  for (const auto& [name, native] : scenario.sequences) {
    uses[absl::StrCat(":", name, "_NEXTVAL")] =
        side.technology == "ORACLE"              ? absl::StrCat(native, ".nextval")
        : side.technology.starts_with("POSTGRE") ? absl::StrCat("nextval(", SqlString(native), ")")
                                                 : absl::StrCat("next value for ", native);
  }
  return absl::StrReplaceAll(side.text, uses);
}

}  // namespace

bool DoesNothing(const Task& task) { return IsBlank(task.source) && IsBlank(task.target); }

Work WorkOf(const Step& step, const Task& task) {
  if (step.type == "SE") return Work::kToolStep;
  if (step.type == "OE") return Work::kCommand;
  const Work source = IsBlank(task.source) ? Work::kSql : WorkOfSide(task.source, "");
  if (IsBlank(task.target)) return source;
  return source == Work::kSql ? WorkOfSide(task.target, task.channel) : Work::kOther;
}

absl::StatusOr<Tree> TranslateTask(Task& task, Work work, const std::string& where, Scope& scope) {
  const bool has_rows = !IsBlank(task.source) && !IsBlank(task.target);
  const Side& side = IsBlank(task.target) ? task.source : task.target;
  TaskNames names(scope, where, side.logical_schema);
  if (work != Work::kSql && RemoveLogin(task.target.text)) {
    names.Note("-ODI_USER and -ODI_PASS are left out: a child has the rights of its parent");
  }
  const bool in_source = MaskPasswords(task.source.text, WorkOfSide(task.source, "") == Work::kSql);
  const bool in_target = MaskPasswords(task.target.text, work == Work::kSql);
  if (task.source.is_encrypted || task.target.is_encrypted) return Invalid(kIsEncrypted);
  if (in_source || in_target) return Invalid(kHoldsPassword);
  if (work == Work::kOther) {
    if (IsOnFile(task.source) || IsOnFile(task.target)) {
      return Invalid("it uses ODI's file driver; write a `load` for it");
    }
    return Invalid("weir does not run ", side.technology.empty() ? "ODI's" : side.technology,
                   " scripts");
  }
  if (work != Work::kSql && side.text.find(":\\") != std::string::npos) {
    names.Note("it has a Windows path");
  }
  if (!has_rows) return TranslateCommand(side, work, names, scope);

  TaskNames source_names(scope, where, task.source.logical_schema);
  WEIR_ASSIGN_OR_RETURN(Tree source, TranslateQuery(task.source, source_names, scope));
  if (!source.parts.empty()) {
    std::string_view line = side.text;
    names.ReadRowsOf(task.source.text, !absl::EqualsIgnoreCase(TakeToolName(line), "OdiStartScen"));
  }
  WEIR_ASSIGN_OR_RETURN(Tree target, TranslateCommand(side, work, names, scope));
  if (source.parts.empty()) return target;
  if (target.parts.empty()) return Tree::Of("sql", std::move(source));
  return ForEachRow(std::move(source), std::move(target), task.name, names, scope);
}

std::string OriginalOf(const Task& task) {
  const std::string_view source = absl::StripAsciiWhitespace(task.source.text);
  const std::string_view target = absl::StripAsciiWhitespace(task.target.text);
  if (source.empty() || target.empty()) return absl::StrCat(source, target);
  return absl::StrCat("For each row of:\n", source, "\nRun:\n", target);
}

absl::StatusOr<Tree> TranslateQuery(const Side& side, TaskNames& names, Scope& scope) {
  if (side.is_encrypted) return Invalid(kIsEncrypted);
  const std::string sql =
      WithForeignSchemas(WithNativeSequences(side, scope.scenario), side.logical_schema);
  WEIR_ASSIGN_OR_RETURN(const std::string query, TranslateSql(sql, names));
  if (query.empty()) return Tree();
  if (side.logical_schema.empty()) return Invalid("its SQL names no logical schema");
  if (!side.context.empty()) {
    scope.report.Note(absl::StrCat(scope.scenario.name, ": ODI runs some SQL in the context ",
                                   side.context, ", and weir in the session's"));
  }
  return Tree::Of("connection", scope.settings.Connection(side.logical_schema)).Set("query", query);
}

}  // namespace weir::odi
