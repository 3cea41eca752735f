// What the names in one task mean. It declares what the project lacks.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "cli/odi/scope.h"
#include "common/odi/names.h"

namespace weir::odi {

inline bool HoldsText(v1::ValueType type) {
  return type == v1::VALUE_TYPE_TEXT || type == v1::VALUE_TYPE_IDENTIFIER;
}

class TaskNames : public Names {
 public:
  // `where` names the task in the report.
  TaskNames(Scope& scope, std::string where, std::string logical_schema);

  // From now on a name may be a column of this query. In a child, the session is its parent.
  void ReadRowsOf(std::string_view query, bool in_child);

  std::optional<std::string> Variable(std::string_view project, std::string_view name) override;
  absl::Status Unknown(std::string_view name) override;
  absl::StatusOr<std::string> Schema(std::string_view logical_schema, bool is_work) override;
  std::string SessionNumber() const override;
  absl::Status Resolve(StartCall& call) override;

  v1::ValueType TypeOf(const std::string& name) const;
  // For SQL, where the variable stands for a table or a schema.
  std::string AsName(const std::string& name);
  void Note(std::string_view note) const;

  // Those that the text has used so far.
  const std::vector<std::string>& columns() const { return columns_; }
  const std::set<std::string>& variables() const { return variables_; }

 private:
  bool IsProject(std::string_view word, const std::string& qualified) const;
  bool IsColumn(const std::string& name, bool is_variable_too) const;
  absl::Status ResolveParams(Tree& params, const Roster::Entry* child);

  Scope& scope_;
  const std::string where_;
  const std::string logical_schema_;
  // In lower case: before its first FROM, and all.
  std::set<std::string> selected_words_;
  std::set<std::string> query_words_;
  bool in_child_ = false;
  std::vector<std::string> columns_;
  std::set<std::string> variables_;
};

}  // namespace weir::odi
