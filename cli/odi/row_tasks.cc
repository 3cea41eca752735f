// A task with two texts runs its target once for each row of its source.
#include <re2/re2.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "cli/odi/translate.h"
#include "common/odi/text.h"
#include "common/project/template.h"
#include "common/status.h"

namespace weir::odi {
namespace {

// `insert into t (a, b) values (:x, :y)` is a load: far faster than a session for each row.
std::optional<Tree> AsLoad(const Tree& source, const Tree& sql, const TaskNames& names) {
  static const LazyRE2 kInsert = {
      R"((?is)insert\s*(?:/\*.*?\*/\s*)?into\s+([\w$.]+)\s*\(([\w$\s,]+)\)\s*values\s*\(([^()]*)\)\s*;?)"};
  static const LazyRE2 kColumn = {R"(\s*'\$\{(\w+)\}'\s*)"};
  std::string table;
  std::string column_list;
  std::string value_list;
  if (!RE2::FullMatch(sql.Find("query")->text, *kInsert, &table, &column_list, &value_list)) {
    return std::nullopt;
  }
  const std::vector<std::string_view> columns = absl::StrSplit(column_list, ',');
  std::vector<std::string> selected = absl::StrSplit(value_list, ',');
  if (columns.size() != selected.size()) return std::nullopt;
  for (size_t i = 0; i < columns.size(); ++i) {
    std::string given;
    if (!RE2::FullMatch(selected[i], *kColumn, &given) ||
        std::ranges::count(names.columns(), given) == 0) {
      return std::nullopt;
    }
    const std::string_view column = absl::StripAsciiWhitespace(columns[i]);
    selected[i] =
        absl::EqualsIgnoreCase(given, column) ? given : absl::StrCat(given, " as ", column);
  }
  std::string_view rows = source.Find("query")->text;
  if (rows.ends_with(';')) rows.remove_suffix(1);
  Tree from = Tree::Of("connection", source.Find("connection")->text);
  from.Set("query", absl::StrCat("select ", absl::StrJoin(selected, ", "), " from (\n", rows,
                                 "\n) source_rows"));
  Tree to = Tree::Of("connection", sql.Find("connection")->text).Set("table", table);
  return Tree::Of("load", Tree::Of("from", from).Set("to", to).Set("mode", "append"));
}

// `set`, then `start`. The expressions are worked out once, so they cannot read a row.
absl::StatusOr<Tree> StartAfterPrelude(Tree steps, Tree source, const TaskNames& names) {
  Tree& prelude = steps.parts.front().parts.front();
  Tree& start = steps.parts.back().parts.front();
  const auto reads_row = [&](const Tree& expression) {
    return std::ranges::any_of(ReferencesIn(expression.text), [&](const Reference& reference) {
      return std::ranges::count(names.columns(), reference.name) > 0;
    });
  };
  if (start.key != "start") return Invalid("a barrier cannot run for each row");
  if (const Tree* mode = prelude.Find("odi_mode"); mode != nullptr && reads_row(*mode)) {
    names.Note("SYNC_MODE differs from row to row in ODI; here the children run one by one");
    std::erase_if(prelude.parts, [](const Tree& part) { return part.key == "odi_mode"; });
    std::erase_if(start.parts, [](const Tree& part) { return part.key == "mode"; });
  }
  if (std::ranges::any_of(prelude.parts, reads_row)) {
    return Invalid("its keywords come from a column");
  }
  start.Set("for_each", std::move(source));
  return prelude.parts.empty() ? steps.parts.back() : Tree::Of("steps", steps);
}

Tree StartRowScenario(Tree source, Tree target, std::string_view name, const TaskNames& names,
                      Scope& scope) {
  Tree declared;
  Tree given;
  for (const std::string& column : names.columns()) {
    declared.Set(column, Tree::Of("type", "text"));
    given.Set(column, Placeholder(column));
  }
  for (const std::string& one : names.variables()) given.Set(one, Placeholder(one));
  Tree steps = Tree::List();
  steps.parts.push_back(Tree::Of("name", name).Append(std::move(target)));
  const std::string scenario = scope.roster.NewName(
      absl::StrCat(scope.scenario.name, ".", scope.scenario.version, ".", PlainName(name)));
  Tree own = Tree::Of("description",
                      absl::StrCat(scope.scenario.name, " starts it for each row of a query."));
  scope.row_scenarios.Set(scenario, own.SetAny("params", declared).Set("steps", steps));
  names.Note(absl::StrCat("each row runs, and commits, in a session of ", scenario));
  Tree start = Tree::Of("scenario", scenario).Set("agent", "same").SetAny("params", given);
  return Tree::Of("start", start.Set("for_each", std::move(source)));
}

}  // namespace

absl::StatusOr<Tree> ForEachRow(Tree source, Tree target, std::string_view name,
                                const TaskNames& names, Scope& scope) {
  Tree& verb = target.parts.front();
  if (verb.key == "sql") {
    if (std::optional<Tree> load = AsLoad(source, verb, names)) return *std::move(load);
  }
  for (const std::string& column : names.columns()) {
    if (!IsBuiltIn(column) && !names.variables().contains(column)) continue;
    return Invalid("its column '", column, "' has a variable's name; give it another alias");
  }
  source.SetAny("columns", Tree::ListOf(names.columns()));
  if (verb.key == "steps") return StartAfterPrelude(std::move(verb), std::move(source), names);
  if (verb.key == "wait") return Invalid("a barrier cannot run for each row");
  if (verb.key != "start") {
    return StartRowScenario(std::move(source), std::move(target), name, names, scope);
  }
  verb.Set("for_each", std::move(source));
  return target;
}

}  // namespace weir::odi
