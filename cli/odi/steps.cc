#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "cli/odi/passwords.h"
#include "cli/odi/task.h"
#include "cli/odi/translate.h"
#include "common/odi/text.h"
#include "common/status.h"

namespace weir::odi {
namespace {

// Refresh, declare, set or evaluate.
bool IsOnVariable(const Step& step) {
  return step.type == "V" || step.type == "VD" || step.type == "VS" || step.type == "VE";
}

std::string OriginalOfVariableStep(const Step& step) {
  std::string text = absl::StrCat(step.variable, " ", step.operation, " ",
                                  NamesPassword(step.variable) ? "***" : step.value);
  for (const Task& task : step.tasks) absl::StrAppend(&text, "\n", OriginalOf(task));
  MaskPasswords(text, false);
  return std::string(absl::StripAsciiWhitespace(text));
}

class StepList {
 public:
  explicit StepList(Scope& scope) : scope_(scope) {
    for (const Step& step : scope.scenario.steps) {
      names_[step.number] = StepName(step.name, taken_);
    }
  }

  // `following` is the step that comes next in the list, if any.
  void Add(const Step& step, std::optional<int64_t> following) {
    const std::string& name = names_.at(step.number);
    const std::string where = absl::StrCat(scope_.scenario.name, ", step '", name, "'");
    for (const auto& link : {step.ok, step.ko}) {
      if (link) scope_.report.Count(Work::kLink, true);
    }
    NoteWhatIsLeftOut(step, where);
    Tree verb = IsOnVariable(step) ? VariableVerb(step, following, where) : TasksVerb(step, where);
    if (verb.parts.empty()) return;
    Tree& added = steps_.parts.emplace_back(Tree::Of("name", name)).Append(std::move(verb));
    if (step.retries > 0) {
      added.Set("retry",
                Tree::Of("count", absl::StrCat(step.retries))
                    .SetAny("delay",
                            step.retry_seconds > 0 ? absl::StrCat(step.retry_seconds, "s") : ""));
    }
    if (step.ok != following) added.Set("next", Target(step.ok));
    // An evaluate step's KO link is its answer, and handles no failure.
    if (step.ko && step.type != "VE") added.Set("on_error", Target(step.ko));
  }

  Tree Finish() && { return std::move(steps_); }

 private:
  // Empty for an evaluate step, which adds its own jumps.
  Tree VariableVerb(const Step& step, std::optional<int64_t> following, const std::string& where) {
    TaskNames names(
        scope_, where,
        step.tasks.empty() ? step.logical_schema : step.tasks.front().target.logical_schema);
    absl::StatusOr<Tree> verb = step.type == "VE" ? AddBranch(step, following, names)
                                                  : TranslateVariableStep(step, names, scope_);
    scope_.report.Count(Work::kVariableStep, verb.ok());
    if (verb.ok()) return *std::move(verb);
    return Untranslated(where, verb.status().message(), OriginalOfVariableStep(step),
                        scope_.report);
  }

  Tree TasksVerb(const Step& step, const std::string& where) {
    if (!step.tasks.empty()) return TranslateTasks(step, where, scope_);
    scope_.report.Count(Work::kOther, false);
    return Untranslated(where, absl::StrCat("it is of type ", step.type, ", and has no task"), "",
                        scope_.report);
  }

  void NoteWhatIsLeftOut(const Step& step, const std::string& where) {
    if (!step.context.empty()) {
      scope_.report.Note(absl::StrCat(where, ": ODI runs it in the context ", step.context,
                                      ", and weir in the session's"));
    }
    if (!step.max_rejects.empty()) {
      scope_.report.Note(absl::StrCat(where, ": its limit of ", step.max_rejects,
                                      " rejected rows is left out; add a `check`"));
    }
  }

  std::string Target(std::optional<int64_t> link) const { return link ? names_.at(*link) : "end"; }

  // A step whose `if` is false takes no link, so one answer jumps and the other goes on.
  absl::StatusOr<Tree> AddBranch(const Step& step, std::optional<int64_t> following,
                                 TaskNames& names) {
    WEIR_ASSIGN_OR_RETURN(const std::string condition, TranslateCondition(step, names, scope_));
    const std::string& name = names_.at(step.number);
    const auto jump = [&](std::string_view own, std::string_view when, std::string_view answer,
                          std::optional<int64_t> link) {
      steps_.parts.push_back(Tree::Of("name", own)
                                 .SetAny("if", when)
                                 .Set("log", absl::StrCat("the condition is ", answer))
                                 .Set("next", Target(link)));
    };
    if (step.ok == following) {
      jump(name, absl::StrCat("(", condition, ") is not true"), "false", step.ko);
    } else {
      jump(name, condition, "true", step.ok);
      if (step.ko != following) jump(StepName(name + " is false", taken_), "", "false", step.ko);
    }
    return Tree();
  }

  Scope& scope_;
  UniqueNames taken_;
  std::map<int64_t, std::string> names_;
  Tree steps_ = Tree::List();
};

}  // namespace

std::string StepName(std::string_view wanted, UniqueNames& taken) {
  std::string name = absl::StrReplaceAll(wanted, {{"${", "$ {"}, {"\n", " "}});
  if (name.empty() || name == "end" || name == "fail" || name == "continue") {
    name = name.empty() ? "step" : name + " step";
  }
  return taken.Take(name, " ");
}

Tree Untranslated(const std::string& where, std::string_view why, std::string_view original,
                  Report& report) {
  report.Untranslated(where, std::string(why));
  return Tree::Of("fail", Literal(absl::StrCat("Not translated: ", why,
                                               original.empty() ? "" : "\n", original)));
}

Tree TranslateSteps(Scope& scope) {
  const std::vector<Step>& steps = scope.scenario.steps;
  StepList list(scope);
  for (size_t i = 0; i < steps.size(); ++i) {
    list.Add(steps[i], i + 1 < steps.size() ? std::optional(steps[i + 1].number) : std::nullopt);
  }
  return std::move(list).Finish();
}

}  // namespace weir::odi
