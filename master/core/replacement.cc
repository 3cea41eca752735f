#include "master/core/replacement.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

#include "common/limits.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

// Where the steps of a scenario are written, beside the one at which a session stands. Only the
// steps of one list need different names.
class Layout {
 public:
  enum class Side : uint8_t { kBefore, kHere, kAfter, kHandler };
  struct Place {
    Side side;
    uint32_t depth;
  };

  explicit Layout(const Session& session) : here_(session.step()) {
    Add(session.ListAt(0), 0);
    if (session.entry != nullptr) return;
    side_ = Side::kHandler;
    Add(AsList(session.scenario->on_failure()), 0);
    Add(AsList(session.scenario->finally()), 0);
  }

  // Of all steps with this name. One that a new revision lacks has none.
  std::span<const Place> PlacesOf(std::string_view name) const {
    const auto found = places_.find(name);
    return found == places_.end() ? std::span<const Place>() : found->second;
  }

 private:
  void Add(StepList steps, uint32_t depth) {
    for (const v1::Step* step : steps) {
      places_[step->name()].push_back({step == &here_ ? Side::kHere : side_, depth});
      if (step == &here_) side_ = Side::kAfter;
      Add(AsList(step->steps().steps()), depth + 1);
    }
  }

  const v1::Step& here_;
  Side side_ = Side::kBefore;
  std::map<std::string_view, std::vector<Place>> places_;
};

}  // namespace

bool WasStartedAnew(const v1::ChildRecord& child) {
  return child.replaced() && child.taken_by() == 0;
}

void MarkStartedAnew(v1::ChildRecord& child) {
  child.set_replaced(true);
  child.clear_taken_by();
}

std::optional<v1::Session> FindReplacer(const State& state, SessionId id) {
  absl::StatusOr<v1::SessionRecord> record = state.sessions.Load(id);
  // A scenario that loops by starting itself has ancestors without end.
  for (uint32_t level = 0; record.ok() && level < kMaxTreeDepth; ++level) {
    const SessionId parent = record->session().parent_id();
    const auto child = ReadChild(state.writes, parent, record->session().id());
    record = state.sessions.Load(parent);
    if (record.ok() && child && WasStartedAnew(*child)) return record->session();
  }
  return std::nullopt;
}

void UndoTriesOfBlock(State& state, Session& session) {
  const uint32_t block = session.frame().run().number();
  session.record.set_taken_through(session.frame().taken_before());
  session.tallies.clear();
  ScanChildren(state.writes, session.id(), 0, [&](SessionId id, v1::ChildRecord child) {
    if (child.parent_step() > block && !WasStartedAnew(child)) {
      MarkStartedAnew(child);
    } else if (child.taken_by() > block && !child.replaced()) {
      child.clear_taken_by();
    } else {
      return true;
    }
    state.sessions.SaveChild(session.id(), id, child);
    return true;
  });
}

uint32_t FirstStepToRedo(const State& state, const Session& session) {
  using Side = Layout::Side;
  const Layout layout(session);
  uint32_t first = kNoStep;
  const auto consider = [&](const v1::StepRun& run) {
    const std::span<const Layout::Place> places = layout.PlacesOf(run.name());
    const bool unique = places.size() == 1;
    const auto is_redone = [&](const Layout::Place& place) {
      return (place.side == Side::kHere || place.side == Side::kAfter) &&
             (unique || place.depth == run.depth());
    };
    if (std::ranges::any_of(places, is_redone)) first = run.number();
    // A name that stands twice does not tell where the last lap began.
    return !unique || places[0].side >= Side::kAfter;
  };
  state.writes.Scan(Range(Table::kSteps, session.id()), Order::kDescending,
                    [&](auto /*key*/, auto value) { return consider(Parse<v1::StepRun>(value)); });
  return first;
}

}  // namespace weir::master
