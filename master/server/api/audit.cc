#include "master/server/api/audit.h"

#include <algorithm>

#include "common/time.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

constexpr uint32_t kMaxPageSize = 1000;

}  // namespace

void Audit(Round& round, std::string_view who, std::string_view action, std::string_view subject) {
  v1::AuditEntry entry;
  entry.set_number(LastNumberIn(round.writes, Range(Table::kAudit)) + 1);
  *entry.mutable_at() = ToProto(round.now);
  entry.set_who(who);
  entry.set_action(action);
  entry.set_subject(subject);
  round.writes.Put(Key(Table::kAudit, entry.number()), entry);
}

absl::StatusOr<v1::ListAuditResponse> ListAudit(Backend& backend, const Call& call,
                                                const v1::ListAuditRequest& request) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_ADMIN));
  const int size =
      request.page_size() == 0 ? kMaxPageSize : std::min(request.page_size(), kMaxPageSize);
  KeyRange range = Range(Table::kAudit);
  if (request.before_number() != 0) range.end = Key(Table::kAudit, request.before_number());
  v1::ListAuditResponse response;
  backend.store.repository().Latest()->Scan(range, Order::kDescending, [&](auto, auto value) {
    *response.add_entries() = Parse<v1::AuditEntry>(value);
    return response.entries_size() < size;
  });
  return response;
}

}  // namespace weir::master
