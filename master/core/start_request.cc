#include "master/core/start_request.h"

#include <algorithm>

#include "common/named.h"
#include "common/status.h"
#include "common/value.h"
#include "master/core/launch.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

// Whether a parameter that is given differs from the one that the session has.
bool HasOtherParameters(const State& state, SessionId id, const NamedValues& given) {
  const auto values = Read<v1::ValuesRecord>(state.writes, Key(Table::kValues, id));
  if (!values) return false;
  return std::ranges::any_of(values->params(), [&](const v1::NamedValue& bound) {
    const v1::NamedValue* entry = FindNamed(given, bound.name());
    if (entry == nullptr) return false;
    const v1::Value value =
        ConvertValue(entry->value(), bound.value().type()).value_or(entry->value());
    return ValueText(value) != ValueText(bound.value());
  });
}

// A request id that was used for other work must not pass for this request's success.
absl::Status CheckIsRepeat(const State& state, const v1::StartSessionRequest& request,
                           SessionId first) {
  WEIR_ASSIGN_OR_RETURN(const v1::SessionRecord record, state.sessions.Load(first));
  const v1::Session& session = record.session();
  if (session.scenario() == request.scenario() && session.context() == request.context() &&
      (request.today().empty() || request.today() == session.today()) &&
      !HasOtherParameters(state, first, request.params())) {
    return absl::OkStatus();
  }
  return Refused("the request id '", request.request_id(), "' has started ", Describe(session),
                 ", with another scenario, context, day or parameter; give this call another id");
}

}  // namespace

absl::StatusOr<v1::StartSessionResponse> StartOnce(State& state,
                                                   const v1::StartSessionRequest& request,
                                                   std::string_view who) {
  const std::string key = Key(Table::kRequests, request.request_id());
  const bool repeatable = !request.request_id().empty();
  if (repeatable) {
    if (auto first = Read<v1::StartSessionResponse>(state.writes, key)) {
      WEIR_RETURN_IF_ERROR(CheckIsRepeat(state, request, first->id()));
      return *std::move(first);
    }
  }
  WEIR_ASSIGN_OR_RETURN(const SessionId id, LaunchRoot(state, request, who));
  v1::StartSessionResponse response;
  response.set_id(id);
  if (repeatable) state.writes.Put(key, response);
  return response;
}

}  // namespace weir::master
