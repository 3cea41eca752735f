// The scenarios that the project will have after an import, and what each is called.
#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/odi/export.h"
#include "cli/odi/report.h"
#include "weir/v1/project.pb.h"

namespace weir::odi {

// Hands out each name once, in any case.
class UniqueNames {
 public:
  std::string Take(std::string_view wanted, std::string_view separator);

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> uses_;
};

// Points into the project and the scenarios.
class Roster {
 public:
  struct Entry {
    std::string name;
    std::string version;
    // One or both are set.
    const Scenario* imported = nullptr;
    const v1::Scenario* existing = nullptr;
  };

  // The newest version of a scenario has its name, and an older one `NAME_VERSION`.
  Roster(const v1::Project& project, std::span<const Scenario> scenarios, Report& report);

  // That version, or else the newest, or else null.
  const Entry* Find(std::string_view name, std::string_view version) const;
  // Null for one that a later copy replaces.
  const Entry* EntryOf(const Scenario& scenario) const;
  // For a scenario that ODI does not have.
  std::string NewName(std::string_view wanted);

 private:
  // The project's scenarios, by name in lower case.
  using Existing = std::map<std::string, const v1::Scenario*>;

  void Name(Entry& entry, bool is_newest, const Existing& existing, Report& report);

  // By ODI's name in lower case; the newest first.
  std::map<std::string, std::vector<Entry>> entries_;
  UniqueNames names_;
};

}  // namespace weir::odi
