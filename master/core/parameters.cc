#include "master/core/parameters.h"

#include <utility>

#include "common/named.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::master {

absl::Status BindParameters(Session& session, const NamedValues& given) {
  const auto& declared = session.scenario->params();
  NamedValues variables = session.values.variables();
  for (const v1::NamedValue& entry : given) {
    if (FindNamed(declared, entry.name()) != nullptr) continue;
    const auto* variable = FindNamed(session.settings->project().variables(), entry.name());
    if (variable == nullptr) {
      return Invalid(UnknownName("parameter", entry.name(), NamesOf(declared)));
    }
    WEIR_ASSIGN_OR_RETURN(v1::Value value, ConformValue(entry.value(), *variable));
    SetValue(variables, entry.name(), std::move(value));
  }
  NamedValues params;
  for (const v1::Declaration& parameter : declared) {
    const v1::NamedValue* entry = FindNamed(given, parameter.name());
    if (entry == nullptr && !parameter.has_default_()) {
      return Invalid("the parameter '", parameter.name(), "' (", EnumWord(parameter.type()),
                     ") is required and was not given");
    }
    v1::NamedValue& bound = *params.Add();
    bound.set_name(parameter.name());
    WEIR_ASSIGN_OR_RETURN(
        *bound.mutable_value(),
        ConformValue(entry == nullptr ? parameter.default_() : entry->value(), parameter));
  }
  *session.values.mutable_params() = std::move(params);
  *session.values.mutable_variables() = std::move(variables);
  return absl::OkStatus();
}

}  // namespace weir::master
