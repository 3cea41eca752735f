// ODI's steps and tasks as weir's steps. What cannot be translated becomes a `fail` step.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cli/odi/export.h"
#include "cli/odi/task_names.h"
#include "common/odi/tree.h"

namespace weir::odi {

// steps.cc: a list, with the links between them.
Tree TranslateSteps(Scope& scope);
// A name that no word of the language has, and that is not yet among `taken`.
std::string StepName(std::string_view wanted, UniqueNames& taken);
// Reports it, and gives its `fail`. `original` must hold no password.
Tree Untranslated(const std::string& where, std::string_view why, std::string_view original,
                  Report& report);

// task_list.cc: one verb for all the tasks of a procedure, mapping, tool or command.
Tree TranslateTasks(const Step& step, const std::string& where, Scope& scope);

// row_tasks.cc: runs `target`, a step whose text `names` has read, for each row of `source`.
absl::StatusOr<Tree> ForEachRow(Tree source, Tree target, std::string_view name,
                                const TaskNames& names, Scope& scope);

// variable_steps.cc: the verb of a declare, refresh or set step; an evaluate step's condition.
absl::StatusOr<Tree> TranslateVariableStep(const Step& step, TaskNames& names, Scope& scope);
absl::StatusOr<std::string> TranslateCondition(const Step& step, TaskNames& names, Scope& scope);

inline constexpr std::string_view kHoldsPassword =
    "it holds a password; declare that under `secrets` or in a connection";

}  // namespace weir::odi
