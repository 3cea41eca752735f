#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "cli/odi/passwords.h"
#include "cli/odi/task.h"
#include "cli/odi/translate.h"
#include "common/odi/text.h"
#include "common/project/template.h"
#include "common/status.h"
#include "common/value.h"

namespace weir::odi {
namespace {

absl::StatusOr<const v1::Declaration*> VariableOf(const Step& step, Scope& scope) {
  if (step.variable.empty()) return Invalid("it names no variable");
  return scope.settings.Find(scope.variables.at(absl::AsciiStrToUpper(step.variable)));
}

// SQL for `value`, in the variable's type.
absl::StatusOr<std::string> ValueExpression(std::string_view value, const v1::Declaration& variable,
                                            TaskNames& names) {
  const v1::ValueType type = variable.type();
  const bool is_number = type == v1::VALUE_TYPE_INT || type == v1::VALUE_TYPE_DECIMAL;
  if (is_number) value = absl::StripAsciiWhitespace(value);
  if (value.empty()) return "null";
  WEIR_ASSIGN_OR_RETURN(const Text text, ReadText(value, names));
  if (std::string copy(value);
      MaskPasswords(copy, false) || (NamesPassword(variable.name()) && !text.front().is_variable)) {
    return Invalid(kHoldsPassword);
  }
  WEIR_ASSIGN_OR_RETURN(std::string pattern, AsTemplate(text));
  const std::optional<std::string_view> other = SoleName(pattern);
  const bool is_alike = other && names.TypeOf(std::string(*other)) == type;
  if (HoldsText(type)) {
    return other && !is_alike ? absl::StrCat("cast(", SqlString(pattern), " as text)")
                              : SqlString(pattern);
  }
  if (is_alike) return pattern;
  if (!IsTemplate(pattern)) {
    WEIR_RETURN_IF_ERROR(
        ConvertValue(TextValue(pattern), is_number ? v1::VALUE_TYPE_DECIMAL : type).status());
    if (is_number) return pattern;
  }
  return absl::StrCat("cast(", SqlString(pattern), " as ",
                      type == v1::VALUE_TYPE_INT ? "bigint"
                      : is_number                ? "double"
                                                 : "timestamp",
                      ")");
}

absl::StatusOr<Tree> Refresh(const Step& step, const v1::Declaration& variable, TaskNames& names,
                             Scope& scope) {
  for (const Task& task : step.tasks) {
    Side side = task.target.text.empty() && !task.target.is_encrypted ? task.source : task.target;
    if (side.logical_schema.empty()) side.logical_schema = step.logical_schema;
    if (MaskPasswords(side.text, true)) return Invalid(kHoldsPassword);
    WEIR_ASSIGN_OR_RETURN(Tree sql, TranslateQuery(side, names, scope));
    if (sql.parts.empty()) continue;
    return Tree::Of("sql", sql.Set("into", Tree::ListOf(std::vector{variable.name()})));
  }
  return Invalid("it has no query");
}

}  // namespace

absl::StatusOr<Tree> TranslateVariableStep(const Step& step, TaskNames& names, Scope& scope) {
  WEIR_ASSIGN_OR_RETURN(const v1::Declaration* variable, VariableOf(step, scope));
  const std::string& name = variable->name();
  if (step.type == "V") return Refresh(step, *variable, names, scope);
  // weir.yaml declares it. The step stays, since links may lead to it.
  if (step.type == "VD") {
    return Tree::Of("log", NamesPassword(name) ? absl::StrCat(name, " is declared")
                                               : absl::StrCat(name, " is ${", name, "}"));
  }
  if (step.increment && (step.operation != "=" || step.value.empty())) {
    return Tree::Of(
        "set", Tree::Of(name, absl::StrCat(Placeholder(name), *step.increment < 0 ? " - " : " + ",
                                           std::abs(*step.increment))));
  }
  if (step.operation != "=" && !step.operation.empty()) {
    return Invalid("the operation '", step.operation, "' is unknown, or lacks its increment");
  }
  WEIR_ASSIGN_OR_RETURN(const std::string value, ValueExpression(step.value, *variable, names));
  return Tree::Of("set", Tree::Of(name, value));
}

absl::StatusOr<std::string> TranslateCondition(const Step& step, TaskNames& names, Scope& scope) {
  WEIR_ASSIGN_OR_RETURN(const v1::Declaration* variable, VariableOf(step, scope));
  std::string left = Placeholder(variable->name());
  const bool is_text = HoldsText(variable->type());
  if (is_text) left = SqlString(left);
  const std::string operation = absl::AsciiStrToLower(step.operation);
  if (operation == "in") {
    std::vector<std::string> values;
    std::string_view list = absl::StripAsciiWhitespace(step.value);
    if (list.starts_with('(') && list.ends_with(')')) list = list.substr(1, list.size() - 2);
    for (std::string_view one : absl::StrSplit(list, ',')) {
      one = absl::StripAsciiWhitespace(one);
      if (one.size() > 1 && one.front() == '\'' && one.back() == '\'') {
        one = one.substr(1, one.size() - 2);
      }
      WEIR_ASSIGN_OR_RETURN(values.emplace_back(), ValueExpression(one, *variable, names));
    }
    return absl::StrCat(left, " in (", absl::StrJoin(values, ", "), ")");
  }
  constexpr auto kComparisons = std::to_array<std::string_view>({"=", "<>", "<", "<=", ">", ">="});
  if (std::ranges::count(kComparisons, operation) == 0) {
    return Invalid("the comparison '", step.operation, "' is unknown");
  }
  if (is_text && step.value.empty()) {
    return absl::StrCat("coalesce(", left, ", '') ", operation, " ''");
  }
  WEIR_ASSIGN_OR_RETURN(const std::string right, ValueExpression(step.value, *variable, names));
  return absl::StrCat(left, " ", operation, " ", right);
}

}  // namespace weir::odi
