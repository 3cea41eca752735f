#include "master/server/queries/session_set.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <vector>

#include "common/status.h"

namespace weir::master {
namespace {

// How many ids one part of a set may have, in each try. So a narrow part answers for an `all_of`
// before a wide one was read far. Past the last, reading every session is as quick.
constexpr std::array<size_t, 3> kIdBudgets = {2'000, 30'000, 300'000};

// Lists ids. Nothing means too many.
class IdLister {
 public:
  using Ids = std::optional<std::vector<SessionId>>;

  IdLister(const KeyValueView& view, size_t most) : view_(view), most_(most) {}

  // Rising, and each once.
  Ids List(const v1::SessionSet& set) const {
    std::vector<SessionId> ids;
    if (!Add(set, ids)) return std::nullopt;
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    return ids;
  }

 private:
  // Each Add gives false if there are too many.
  bool Add(const v1::SessionSet& set, std::vector<SessionId>& ids) const {
    switch (set.kind_case()) {
      case v1::SessionSet::kIds:
        return AddSpan(Table::kSessions, set.ids(), ids);
      case v1::SessionSet::kParentIds:
        return AddSpan(Table::kChildren, set.parent_ids(), ids);
      case v1::SessionSet::kStarted:
        return AddSpan(Table::kByStart, set.started(), ids);
      case v1::SessionSet::kName:
        return AddKeys(Range(Table::kByName, set.name()), ids);
      case v1::SessionSet::kAnyOf:
        return std::ranges::all_of(set.any_of().sets(), [&](auto& one) { return Add(one, ids); });
      case v1::SessionSet::kAllOf:
        return AddCommon(set.all_of(), ids);
      case v1::SessionSet::kChildrenOf:
        return AddChildren(set.children_of(), ids);
      case v1::SessionSet::kParentsOf:
        return AddParents(set.parents_of(), ids);
      case v1::SessionSet::KIND_NOT_SET:
        break;
    }
    return false;
  }

  bool AddKeys(const KeyRange& range, std::vector<SessionId>& ids) const {
    view_.Scan(range, Order::kAscending, [&](std::string_view key, std::string_view /*value*/) {
      ids.push_back(LastNumber(key));
      return ids.size() <= most_;
    });
    return ids.size() <= most_;
  }

  bool AddSpan(Table table, const v1::SessionSet::Span& span, std::vector<SessionId>& ids) const {
    const int64_t low = std::max<int64_t>(span.low(), 0);
    return span.high() < low || AddKeys({Key(table, static_cast<uint64_t>(low)),
                                         Key(table, static_cast<uint64_t>(span.high()) + 1)},
                                        ids);
  }

  bool AddCommon(const v1::SessionSet::List& list, std::vector<SessionId>& ids) const {
    Ids common;
    for (const v1::SessionSet& set : list.sets()) {
      Ids more = List(set);
      if (!more) continue;
      if (common) {
        std::erase_if(*more, [&](auto id) { return !std::ranges::binary_search(*common, id); });
      }
      common = std::move(more);
    }
    if (common) std::ranges::copy(*common, std::back_inserter(ids));
    return common && ids.size() <= most_;
  }

  bool AddChildren(const v1::SessionSet& set, std::vector<SessionId>& ids) const {
    const Ids parents = List(set);
    return parents && std::ranges::all_of(*parents, [&](SessionId parent) {
             return AddKeys(Range(Table::kChildren, parent), ids);
           });
  }

  bool AddParents(const v1::SessionSet& set, std::vector<SessionId>& ids) const {
    const Ids children = List(set);
    if (!children) return false;
    for (const SessionId child : *children) {
      const auto record = Read<v1::SessionRecord>(view_, Key(Table::kSessions, child));
      if (record && record->session().parent_id() != 0) {
        ids.push_back(record->session().parent_id());
      }
    }
    return ids.size() <= most_;
  }

  const KeyValueView& view_;
  const size_t most_;
};

}  // namespace

absl::Status VisitSessionSet(const KeyValueView& view, const v1::SessionSet& set,
                             absl::FunctionRef<absl::Status(v1::SessionRecord)> visit) {
  for (const size_t most : kIdBudgets) {
    const IdLister::Ids ids = IdLister(view, most).List(set);
    if (!ids) continue;
    for (const SessionId id : *ids) {
      auto record = Read<v1::SessionRecord>(view, Key(Table::kSessions, id));
      if (record) WEIR_RETURN_IF_ERROR(visit(*std::move(record)));
    }
    return absl::OkStatus();
  }
  absl::Status status;
  view.Scan(Range(Table::kSessions), Order::kAscending, [&](auto /*key*/, std::string_view value) {
    status = visit(Parse<v1::SessionRecord>(value));
    return status.ok();
  });
  return status;
}

}  // namespace weir::master
