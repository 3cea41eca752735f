#include "cli/odi/roster.h"

#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/odi/names.h"
#include "common/text.h"

namespace weir::odi {
namespace {

// It names a file, so it must stay in its folder, and be short enough.
std::string FileStem(std::string_view name) {
  constexpr size_t kLongestStem = 200;
  std::string stem;
  for (const char c : name) {
    if (stem.size() >= kLongestStem && !ContinuesCharacter(c)) break;
    const bool is_safe = !absl::ascii_isascii(c) || absl::ascii_isalnum(c) ||
                         (!stem.empty() && (c == '-' || c == '.'));
    stem += is_safe ? c : '_';
  }
  return stem;
}

// `010` is newer than `9`, and `2.0` than `1.10`.
bool IsNewer(const Roster::Entry& a, const Roster::Entry& b) {
  const auto past_zeros = [](const std::string& version) {
    size_t at = 0;
    while (version[at] == '0' && absl::ascii_isdigit(version[at + 1])) ++at;
    return &version[at];
  };
  return strverscmp(past_zeros(a.version), past_zeros(b.version)) > 0;
}

std::string RosterKey(std::string_view name) { return absl::AsciiStrToLower(name); }

}  // namespace

std::string UniqueNames::Take(std::string_view wanted, std::string_view separator) {
  int& uses = uses_[absl::AsciiStrToLower(wanted)];
  while (true) {
    std::string name = ++uses == 1 ? std::string(wanted) : absl::StrCat(wanted, separator, uses);
    if (taken_.insert(absl::AsciiStrToLower(name)).second) return name;
  }
}

Roster::Roster(const v1::Project& project, std::span<const Scenario> scenarios, Report& report) {
  for (const Scenario& scenario : scenarios) {
    std::vector<Entry>& versions = entries_[RosterKey(scenario.name)];
    if (std::erase_if(versions, [&](const Entry& e) { return e.version == scenario.version; })) {
      report.Note(absl::StrCat(scenario.name, " ", scenario.version,
                               " is given more than once; the last one counts"));
    }
    versions.push_back({.version = scenario.version, .imported = &scenario});
  }
  Existing existing;
  for (const v1::Scenario& scenario : project.scenarios()) {
    existing.emplace(RosterKey(scenario.name()), &scenario);
    std::vector<Entry>& versions = entries_[RosterKey(scenario.name())];
    const Entry own{.name = scenario.name(), .version = scenario.version(), .existing = &scenario};
    // An import of an older version leaves the newer one its name.
    if (std::ranges::all_of(versions, [&](const Entry& other) { return IsNewer(own, other); })) {
      versions.push_back(own);
    }
  }
  for (auto& [key, versions] : entries_) {
    std::ranges::stable_sort(versions, IsNewer);
    Name(versions.front(), /*is_newest=*/true, existing, report);
  }
  // Only now, so that none takes the name of another scenario.
  for (auto& [key, versions] : entries_) {
    for (Entry& older : std::span(versions).subspan(1)) {
      Name(older, /*is_newest=*/false, existing, report);
    }
  }
}

void Roster::Name(Entry& entry, bool is_newest, const Existing& existing, Report& report) {
  if (entry.imported == nullptr) return;
  const std::string& own = entry.imported->name;
  entry.name = NewName(is_newest ? own : OlderVersionName(own, entry.version));
  if (entry.name != own) {
    report.Note(absl::StrCat(own, " ", entry.version, " is now called ", entry.name));
  }
  const auto found = existing.find(RosterKey(entry.name));
  if (found == existing.end()) return;
  entry.existing = found->second;
  entry.name = entry.existing->name();
  if (const std::string& was = entry.existing->version(); !was.empty() && was != entry.version) {
    report.Note(absl::StrCat(
        own, " ", entry.version, " is to replace ", was,
        ", also for the scenarios that start that; to keep both, import them together"));
  }
}

const Roster::Entry* Roster::Find(std::string_view name, std::string_view version) const {
  const auto found = entries_.find(RosterKey(name));
  if (found == entries_.end()) return nullptr;
  const auto exact = std::ranges::find(found->second, version, &Entry::version);
  return exact == found->second.end() ? &found->second.front() : &*exact;
}

const Roster::Entry* Roster::EntryOf(const Scenario& scenario) const {
  const Entry* entry = Find(scenario.name, scenario.version);
  return entry->imported == &scenario ? entry : nullptr;
}

std::string Roster::NewName(std::string_view wanted) { return names_.Take(FileStem(wanted), "_"); }

}  // namespace weir::odi
