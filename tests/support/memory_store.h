// The repository's store, in memory.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "master/records/key_value.h"

namespace weir::testing {

class MemoryStore final : public master::KeyValueView {
 public:
  void Apply(const std::vector<master::Write>& writes) {
    for (const master::Write& write : writes) {
      if (write.value) {
        entries_[write.key] = *write.value;
      } else {
        entries_.erase(write.key);
      }
    }
  }

  std::optional<std::string> Get(std::string_view key) const override {
    ++reads_;
    const auto found = entries_.find(key);
    return found == entries_.end() ? std::nullopt : std::optional(found->second);
  }

  void Scan(const master::KeyRange& range, master::Order order, Visitor visit) const override {
    const auto begin = entries_.lower_bound(range.begin);
    const auto end = entries_.lower_bound(range.end);
    const auto each = [&](auto entry, const auto& last) {
      while (entry != last && visit(entry->first, entry->second)) {
        ++entry;
        ++reads_;
      }
    };
    if (order == master::Order::kAscending) return each(begin, end);
    each(std::reverse_iterator(end), std::reverse_iterator(begin));
  }

  size_t reads() const { return reads_; }

 private:
  mutable size_t reads_ = 0;
  std::map<std::string, std::string, std::less<>> entries_;
};

}  // namespace weir::testing
