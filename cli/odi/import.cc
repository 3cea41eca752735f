#include "cli/odi/import.h"

#include "absl/strings/str_join.h"
#include "cli/odi/target.h"
#include "cli/odi/translate.h"
#include "common/project/version.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::odi {
namespace {

absl::StatusOr<std::vector<Scenario>> ReadExports(std::span<const std::filesystem::path> files,
                                                  Report& report) {
  std::vector<Scenario> scenarios;
  std::vector<std::string> empty;
  for (const std::filesystem::path& file : files) {
    const std::string name = ValidUtf8(file.filename().native());
    absl::StatusOr<Export> read = ReadExport(file);
    if (!read.ok()) return Invalid(name, ": ", read.status().message());
    for (const std::string& what : read->left_out) report.Note(absl::StrCat(name, ": ", what));
    if (read->scenarios.empty()) empty.push_back(name);
    std::ranges::move(read->scenarios, std::back_inserter(scenarios));
  }
  if (empty.empty()) return scenarios;
  const std::string note = absl::StrCat("no scenario is in ", absl::StrJoin(empty, ", "));
  if (scenarios.empty()) {
    return Invalid(note, "; generate the scenarios in ODI, and export with child components");
  }
  report.Note(note);
  return scenarios;
}

ScenarioTrees TranslateAll(std::span<const Scenario> scenarios, Settings& settings, Roster& roster,
                           Report& report) {
  ScenarioTrees trees;
  for (const Scenario& scenario : scenarios) {
    const Roster::Entry* entry = roster.EntryOf(scenario);
    if (entry == nullptr) continue;
    if (scenario.steps.empty()) report.Note(absl::StrCat(scenario.name, " has no steps"));
    Scope scope(scenario, settings, roster, report);
    trees[entry->name].Set("steps", TranslateSteps(scope));
    for (Tree& own : scope.row_scenarios.parts) trees[std::string(own.key)] = std::move(own);
  }
  // Only now is the type of each variable known.
  for (const Scenario& scenario : scenarios) {
    const Roster::Entry* entry = roster.EntryOf(scenario);
    if (entry == nullptr) continue;
    Tree head;
    if (!MeansNewest(scenario.version)) head.SetAny("version", scenario.version);
    if (scenario.concurrency > 0) head.Set("concurrency", absl::StrCat(scenario.concurrency));
    head.SetAny("params", settings.OwnDefaults(scenario, entry->existing));
    trees[entry->name] = std::move(head.Append(std::move(trees[entry->name])));
  }
  return trees;
}

}  // namespace

absl::StatusOr<Report> Import(std::span<const std::filesystem::path> files,
                              const std::filesystem::path& dir) {
  Report report;
  WEIR_ASSIGN_OR_RETURN(const std::vector<Scenario> scenarios, ReadExports(files, report));
  WEIR_ASSIGN_OR_RETURN(const v1::Project project, ReadTarget(dir));
  Settings settings(project, scenarios, report);
  Roster roster(project, scenarios, report);
  const ScenarioTrees trees = TranslateAll(scenarios, settings, roster, report);
  WEIR_RETURN_IF_ERROR(WriteTarget(dir, settings.Additions(), trees, report));
  return report;
}

}  // namespace weir::odi
