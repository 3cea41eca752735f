// What the steps of one scenario are translated with.
#pragma once

#include <map>
#include <set>
#include <string>

#include "cli/odi/export.h"
#include "cli/odi/report.h"
#include "cli/odi/roster.h"
#include "cli/odi/settings.h"
#include "common/odi/names.h"

namespace weir::odi {

struct Scope {
  Scope(const Scenario& source, Settings& all_settings, Roster& all_scenarios, Report& notes);

  const Scenario& scenario;
  Settings& settings;
  Roster& roster;
  Report& report;
  // weir's names for `PROJECT.NAME` and `NAME`, and ODI's projects. ODI's are in upper case.
  std::map<std::string, std::string> variables;
  std::set<std::string> projects = {std::string(kGlobalContext)};
  // The scenarios that run a task for one row, under their names.
  Tree row_scenarios;
};

}  // namespace weir::odi
