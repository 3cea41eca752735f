#include "master/core/successor.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "common/project/fields.h"

namespace weir::master {
namespace {

// `run`, `run_2` and so on count positions, so an edit can shift them onto other steps.
bool HasOwnName(const v1::Step& step) {
  std::string_view name = step.name();
  const std::string_view verb = project::VerbName(step);
  if (name == verb) return false;
  return !absl::ConsumePrefix(&name, absl::StrCat(verb, "_")) ||
         !std::ranges::all_of(name, absl::ascii_isdigit);
}

// What an edit of other steps leaves the same.
std::string IdentityOf(v1::Step step) {
  if (HasOwnName(step)) return step.name();
  step.clear_name();
  return step.SerializeAsString();
}

absl::flat_hash_set<std::string> IdentitiesOf(StepList steps) {
  absl::flat_hash_set<std::string> identities;
  for (const v1::Step* step : steps) identities.insert(IdentityOf(*step));
  return identities;
}

// The index that follows the last of `steps` that is in `finished` and not also in `remaining`.
uint32_t IndexAfter(StepList steps, StepList finished, StepList remaining) {
  const absl::flat_hash_set<std::string> behind = IdentitiesOf(finished);
  const absl::flat_hash_set<std::string> ahead = IdentitiesOf(remaining);
  for (uint32_t index = steps.size(); index > 0; --index) {
    const std::string identity = IdentityOf(*steps[index - 1]);
    if (behind.contains(identity) && !ahead.contains(identity)) return index;
  }
  return 0;
}

// The children of one `start` are of no use to a `start` of something else.
bool DoesTheSame(const v1::Step& a, const v1::Step& b) {
  return a.verb_case() == b.verb_case() && a.start().scenario() == b.start().scenario() &&
         a.start().keyword() == b.start().keyword();
}

// The marker of an append, and the entries of `parallel`, are found by the names that lead to them.
bool LeansOnItsName(const v1::Step& step) {
  return step.load().mode() == v1::LOAD_MODE_APPEND || step.has_steps() || step.has_parallel();
}

}  // namespace

std::optional<Successor> FindSuccessor(StepList old_list, uint32_t failed, StepList new_list) {
  const v1::Step& old = *old_list[failed];
  const int namesake = IndexOf(new_list, old.name());
  if (HasOwnName(old)) {
    if (namesake < 0) return std::nullopt;
    return Successor{static_cast<uint32_t>(namesake), DoesTheSame(old, *new_list[namesake])};
  }
  absl::flat_hash_set<std::string> later = IdentitiesOf(old_list.subspan(failed + 1));
  later.erase(IdentityOf(old));
  const auto is_later_step = [&](const v1::Step& step) { return later.contains(IdentityOf(step)); };
  const uint32_t open = IndexAfter(new_list, old_list.first(failed), old_list.subspan(failed));
  if (namesake >= static_cast<int>(open) && !is_later_step(*new_list[namesake]) &&
      DoesTheSame(old, *new_list[namesake])) {
    return Successor{static_cast<uint32_t>(namesake), true};
  }
  const bool has_same_neighbour =
      failed == 0 ||
      (open > 0 && IdentityOf(*new_list[open - 1]) == IdentityOf(*old_list[failed - 1]));
  if (!has_same_neighbour || open == new_list.size()) return std::nullopt;

  const auto may_be_it = [&](const v1::Step* step) {
    return DoesTheSame(old, *step) && !is_later_step(*step);
  };
  const bool carries_on = may_be_it(new_list[open]);
  // To begin it afresh, further on or under another name, could repeat what it has done.
  const bool needs_its_past = LeansOnItsName(old) || (old.has_start() && !carries_on);
  if (needs_its_past && std::ranges::any_of(new_list.subspan(open), may_be_it)) return std::nullopt;
  return Successor{open, carries_on};
}

bool TakesTheSameItems(const v1::Start& a, const v1::Start& b) {
  const auto shape = [](const v1::Start& start) {
    const v1::ForEach& each = start.for_each();
    return std::tuple(start.has_for_each(), each.has_count(), each.has_balance());
  };
  return shape(a) == shape(b) && std::ranges::equal(a.for_each().columns(), b.for_each().columns());
}

}  // namespace weir::master
