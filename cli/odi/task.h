// One task of ODI as a verb of weir.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "cli/odi/task_names.h"

namespace weir::odi {

bool DoesNothing(const Task& task);
Work WorkOf(const Step& step, const Task& task);

// Empty if there are only comments. It masks the task's passwords, also when it fails.
absl::StatusOr<Tree> TranslateTask(Task& task, Work work, const std::string& where, Scope& scope);
// Its text, for a `fail` step.
std::string OriginalOf(const Task& task);

// The connection and the query. That is empty if there are only comments.
absl::StatusOr<Tree> TranslateQuery(const Side& side, TaskNames& names, Scope& scope);

}  // namespace weir::odi
