// The tasks of one step, and the transactions that they form.
#include <re2/re2.h>

#include "absl/strings/str_cat.h"
#include "cli/odi/task.h"
#include "cli/odi/template_code.h"
#include "cli/odi/translate.h"

namespace weir::odi {
namespace {

// What must follow `script` before another statement does.
std::string_view EndOf(std::string_view script, const Side& side) {
  static const LazyRE2 kBlockEnd = {R"((?i)\bend(\s+\w+)?\s*;(\s*--[^\n]*)*$)"};
  if (side.technology == "ORACLE" && RE2::PartialMatch(script, *kBlockEnd)) return "\n/";
  if (script.find("--", script.rfind('\n') + 1) != std::string::npos) return "\n;";
  return script.ends_with(';') ? "" : ";";
}

class TaskList {
 public:
  TaskList(const Step& step, const std::string& where, Scope& scope)
      : step_(step), where_(where), scope_(scope) {}

  void Add(Task task) {
    code_.Expand(task.source.text);
    code_.Expand(task.target.text);
    if (DoesNothing(task)) return End(task);
    if (task.target.logical_schema.empty()) task.target.logical_schema = step_.logical_schema;
    task.name =
        StepName(task.name.empty() || step_.tasks.size() == 1 ? step_.name : task.name, names_);
    const std::string where =
        step_.tasks.size() == 1 ? where_ : absl::StrCat(where_, ", task '", task.name, "'");
    const Work work = WorkOf(step_, task);
    absl::StatusOr<Tree> verb = TranslateTask(task, work, where, scope_);
    scope_.report.Count(work, verb.ok());
    if (!verb.ok()) {
      // A mapping empties tables before it fills them, and half a transaction must not commit.
      must_not_begin_ |= step_.type == "F" || step_.type == "M" || !open_.empty();
      verb = Untranslated(where, verb.status().message(), OriginalOf(task), scope_.report);
    } else if (task.ignores_errors && !verb->parts.empty()) {
      verb->Set("on_error", "continue");
    }
    if (!verb->parts.empty() && !JoinTransaction(task, *verb)) {
      if (!open_.empty()) {
        scope_.report.Note(absl::StrCat(where, ": the SQL before it commits, which in ODI ",
                                        "stays open as transaction ", open_));
      }
      steps_.parts.push_back(Tree::Of("name", task.name).Append(*std::move(verb)));
      const Tree& added = steps_.parts.back();
      open_ = added.Find("sql") != nullptr && added.parts.size() == 2 ? task.transaction : "";
    }
    End(task);
  }

  Tree Finish() && {
    if (!open_.empty()) {
      scope_.report.Note(absl::StrCat(where_, ": it commits at its end; in ODI, transaction ",
                                      open_, " stays open"));
    }
    if (must_not_begin_ && !steps_.parts[0].Find("fail")) {
      steps_.parts.insert(
          steps_.parts.begin(),
          Tree::Of("name", StepName("Not fully translated", names_))
              .Set("fail", "translate the `fail` steps below, then remove this one"));
    }
    if (steps_.parts.size() == 1 && step_.tasks.size() == 1 && !steps_.parts[0].Find("on_error")) {
      Tree& only = steps_.parts.front();
      only.parts.erase(only.parts.begin());
      return std::move(only);
    }
    return Tree::Of("steps", std::move(steps_));
  }

 private:
  // Tasks that follow each other in one of ODI's transactions are one `sql` step.
  bool JoinTransaction(const Task& task, const Tree& verb) {
    const Tree* sql = verb.Find("sql");
    if (open_.empty() || task.transaction != open_ || !sql || verb.parts.size() > 1) return false;
    Tree& earlier = steps_.parts.back().parts.back();
    if (earlier.Find("connection")->text != sql->Find("connection")->text) return false;
    std::string& script = earlier.parts.back().text;
    absl::StrAppend(&script, EndOf(script, task.target), "\n-- ", task.name, "\n",
                    sql->Find("query")->text);
    return true;
  }

  void End(const Task& task) {
    if (task.commits && task.transaction == open_) open_.clear();
  }

  const Step& step_;
  const std::string& where_;
  Scope& scope_;
  UniqueNames names_;
  TemplateCode code_;
  Tree steps_ = Tree::List();
  // The transaction of the last step, if that has not committed.
  std::string open_;
  bool must_not_begin_ = false;
};

}  // namespace

Tree TranslateTasks(const Step& step, const std::string& where, Scope& scope) {
  TaskList list(step, where, scope);
  for (const Task& task : step.tasks) list.Add(task);
  return std::move(list).Finish();
}

}  // namespace weir::odi
