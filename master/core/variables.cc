#include "master/core/variables.h"

#include "common/named.h"
#include "common/status.h"
#include "common/time.h"
#include "common/value.h"
#include "master/records/records.h"

namespace weir::master {

Variables::Variables(PendingWrites& writes) : writes_(writes) {
  writes.Scan(Range(Table::kVariables), Order::kAscending, [&](auto key, auto value) {
    stored_.emplace(key, Parse<v1::VariableValue>(value));
    return true;
  });
}

v1::VariableValue Variables::Get(const Revision& revision, const v1::Declaration& variable,
                                 VariableScope scope) const {
  v1::VariableValue current;
  for (const std::string_view scenario : {scope.scenario, std::string_view()}) {
    const auto found =
        stored_.find(Key(Table::kVariables, scope.context, scenario, variable.name()));
    if (found == stored_.end()) continue;
    current = found->second;
    // The declared type may have changed since the value was stored.
    *current.mutable_value() =
        ConvertValue(current.value(), variable.type()).value_or(current.value());
    return current;
  }
  const v1::Context* context = FindNamed(revision.project().contexts(), scope.context);
  const v1::NamedValue* own =
      context == nullptr ? nullptr : FindNamed(context->variables(), variable.name());
  *current.mutable_value() = own == nullptr ? variable.default_() : own->value();
  return current;
}

bool Variables::IsStored(std::string_view name, VariableScope scope) const {
  return stored_.contains(Key(Table::kVariables, scope.context, scope.scenario, name));
}

void Variables::Store(std::string_view name, VariableScope scope, v1::Value value,
                      std::string_view who, absl::Time now) {
  const std::string key = Key(Table::kVariables, scope.context, scope.scenario, name);
  v1::VariableValue& current = stored_[key];
  *current.mutable_value() = std::move(value);
  *current.mutable_set_at() = ToProto(now);
  current.set_set_by(who);
  writes_.Put(key, current);

  const uint64_t count =
      LastNumberIn(writes_, Range(Table::kVariableHistory, scope.context, scope.scenario, name));
  writes_.Put(Key(Table::kVariableHistory, scope.context, scope.scenario, name, count + 1),
              current);
}

absl::StatusOr<const v1::Declaration*> FindVariable(const Revision& revision,
                                                    const v1::VariableName& name) {
  WEIR_RETURN_IF_ERROR(revision.CheckContext(name.context()));
  if (!name.scenario().empty()) {
    WEIR_RETURN_IF_ERROR(revision.FindScenario(name.scenario()).status());
  }
  const auto& variables = revision.project().variables();
  if (const v1::Declaration* variable = FindNamed(variables, name.name())) return variable;
  return NotFound(UnknownName("variable", name.name(), NamesOf(variables)));
}

}  // namespace weir::master
