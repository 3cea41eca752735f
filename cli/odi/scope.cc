#include "cli/odi/scope.h"

#include "absl/strings/ascii.h"

namespace weir::odi {

Scope::Scope(const Scenario& source, Settings& all_settings, Roster& all_scenarios, Report& notes)
    : scenario(source), settings(all_settings), roster(all_scenarios), report(notes) {
  const auto add = [&](const Variable& variable) {
    const std::string& name = variables[variable.name] = settings.Declare(variable).name();
    const size_t dot = variable.name.find('.');
    const std::string& project = *projects.insert(variable.name.substr(0, dot)).first;
    // A project's own variable hides a global one.
    std::string& unqualified = variables[variable.name.substr(dot + 1)];
    if (unqualified.empty() || project != kGlobalContext) unqualified = name;
  };
  for (const Variable& variable : scenario.variables) add(variable);
  for (const Step& step : scenario.steps) {
    const std::string name = absl::AsciiStrToUpper(step.variable);
    if (!name.empty() && !variables.contains(name)) add({.name = name});
  }
}

}  // namespace weir::odi
