#include "cli/odi/task_names.h"

#include <re2/re2.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "common/named.h"
#include "common/odi/text.h"
#include "common/project/template.h"
#include "common/status.h"
#include "common/value.h"

namespace weir::odi {

TaskNames::TaskNames(Scope& scope, std::string where, std::string logical_schema)
    : scope_(scope), where_(std::move(where)), logical_schema_(std::move(logical_schema)) {}

void TaskNames::ReadRowsOf(std::string_view query, bool in_child) {
  in_child_ = in_child;
  // Comments and variables are passed over.
  static const LazyRE2 kWord = {R"((?s)--[^\n]*|/\*.*?\*/|[#:][\w.]+|(\w+|\*))"};
  for (std::string word; RE2::FindAndConsume(&query, *kWord, &word);) {
    absl::AsciiStrToLower(&word);
    if (!query_words_.contains("from")) selected_words_.insert(word);
    query_words_.insert(word);
  }
}

bool TaskNames::IsColumn(const std::string& name, bool is_variable_too) const {
  if (!IsIdentifier(name)) return false;
  if (is_variable_too) return selected_words_.contains(name);
  return query_words_.contains(name) || selected_words_.contains("*");
}

// `#DAY.csv` and `#temp.id` look like `#PROJECT.VAR` too.
bool TaskNames::IsProject(std::string_view word, const std::string& qualified) const {
  const std::string upper = absl::AsciiStrToUpper(word);
  if (scope_.projects.contains(upper)) return true;
  // A trigger's `:new.day`.
  if (upper == "NEW" || upper == "OLD") return false;
  const auto is_declared = [&](const std::string& name) { return !!scope_.settings.Find(name); };
  return !scope_.variables.contains(upper) && !IsColumn(absl::AsciiStrToLower(word), true) &&
         is_declared(VariableName(qualified, is_declared));
}

std::optional<std::string> TaskNames::Variable(std::string_view project, std::string_view name) {
  const std::string key =
      absl::AsciiStrToUpper(absl::StrCat(project, project.empty() ? "" : ".", name));
  const auto known = scope_.variables.find(key);
  const bool is_known = known != scope_.variables.end();
  if (std::string column = absl::AsciiStrToLower(name);
      project.empty() && IsColumn(column, is_known)) {
    if (std::ranges::count(columns_, column) == 0) columns_.push_back(column);
    return column;
  }
  if (is_known) return *variables_.insert(known->second).first;
  if (project.empty() || key.ends_with("_NEXTVAL") || !IsProject(project, key)) return std::nullopt;
  const std::string& declared = scope_.settings.Declare({.name = key}).name();
  Note(absl::StrCat(key, " is not declared in the scenario, and is now the variable '", declared,
                    "'"));
  return *variables_.insert(declared).first;
}

absl::Status TaskNames::Unknown(std::string_view name) {
  if (absl::EndsWithIgnoreCase(name, "_NEXTVAL")) {
    return Invalid(name, " is a sequence of ODI; use one of the database");
  }
  Note(absl::StrCat("#", name, " is no variable of the scenario, and stays as text"));
  return absl::OkStatus();
}

absl::StatusOr<std::string> TaskNames::Schema(std::string_view logical_schema, bool is_work) {
  if (logical_schema.empty()) logical_schema = logical_schema_;
  if (logical_schema.empty()) return Invalid("it asks for its schema, but has none");
  return *variables_.insert(scope_.settings.Schema(logical_schema, is_work)).first;
}

std::string TaskNames::SessionNumber() const {
  return in_child_ ? "parent_session_id" : "session_id";
}

absl::Status TaskNames::Resolve(StartCall& call) {
  if (call.context == "${context}") call.context.clear();
  if (!IsTemplate(call.context)) call.context = scope_.settings.Context(call.context);
  const Roster::Entry* child = scope_.roster.Find(call.scenario, call.version);
  if (child != nullptr && (call.version.empty() || call.version == child->version)) {
    // The file is that version. A label would go on running the old content after an edit.
    call.version.clear();
  } else if (!IsTemplate(call.scenario) && !IsTemplate(call.version)) {
    scope_.report.Note(absl::StrCat(scope_.scenario.name, " starts ", call.scenario,
                                    call.version.empty() ? "" : " ", call.version,
                                    ", which is not in the project"));
    // With a version, the project is valid before that scenario arrives.
    if (call.version.empty()) call.version = "latest";
  }
  if (child != nullptr) call.scenario = child->name;
  return ResolveParams(call.params, child);
}

absl::Status TaskNames::ResolveParams(Tree& params, const Roster::Entry* child) {
  const auto& declared =
      (child != nullptr && child->existing ? *child->existing : v1::Scenario::default_instance())
          .params();
  for (Tree& param : params.parts) {
    const auto is_declared = [&](const std::string& name) { return !!FindNamed(declared, name); };
    const v1::Declaration* declaration = FindNamed(declared, VariableName(param.key, is_declared));
    if (declaration == nullptr) declaration = &scope_.settings.Declare({.name = param.key});
    param.key = declaration->name();
    if (param.text.empty() && declaration->type() != v1::VALUE_TYPE_TEXT) param.kind = Tree::kNull;
    if (param.text.empty() || IsTemplate(param.text)) continue;
    WEIR_RETURN_IF_ERROR(ConformValue(TextValue(param.text), *declaration).status());
  }
  for (const v1::Declaration& param : declared) {
    if (param.has_default_() || params.Find(param.name()) != nullptr) continue;
    return Invalid(child->name, " needs the parameter '", param.name(), "'");
  }
  return absl::OkStatus();
}

v1::ValueType TaskNames::TypeOf(const std::string& name) const {
  if (name == SessionNumber()) return v1::VALUE_TYPE_INT;
  const v1::Declaration* declaration = scope_.settings.Find(name);
  const bool is_column = std::ranges::count(columns_, name) > 0;
  return declaration == nullptr || is_column ? v1::VALUE_TYPE_TEXT : declaration->type();
}

std::string TaskNames::AsName(const std::string& name) {
  scope_.report.Note(
      absl::StrCat("'", name, "' stands for a name in SQL, which is quoted, so its case counts"));
  const bool is_identifier = variables_.contains(name) && scope_.settings.UseAsName(name);
  return is_identifier ? Placeholder(name) : absl::StrCat("\"", Placeholder(name), "\"");
}

void TaskNames::Note(std::string_view note) const {
  scope_.report.Note(absl::StrCat(where_, ": ", note));
}

}  // namespace weir::odi
