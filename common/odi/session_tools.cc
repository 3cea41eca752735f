// The tools that the master interprets.
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "common/odi/tools.h"
#include "common/status.h"

namespace weir::odi {
namespace {

std::string AsText(std::string_view pattern) {
  return absl::StrCat("cast(", SqlString(pattern), " as text)");
}

// Where a parameter varies, an expression must put it into weir's words when the step runs.
std::string Computed(Tree& prelude, std::string_view name, std::string_view expression) {
  prelude.Set(name, expression);
  return Placeholder(name);
}

Tree AfterPrelude(Tree prelude, Tree step) {
  if (prelude.parts.empty()) return step;
  Tree steps = Tree::List();
  steps.parts.push_back(Tree::Of("set", std::move(prelude)));
  steps.parts.push_back(std::move(step));
  return Tree::Of("steps", std::move(steps));
}

Tree Keywords(const ToolLine& line, std::string_view name, Tree& prelude) {
  const std::string given = line.Get(name);
  if (line.Varies(name)) {
    return Tree::ListOf(
        std::vector{Computed(prelude, "odi_keywords",
                             absl::StrCat("regexp_extract_all(coalesce(", AsText(given),
                                          ", ''), '[^, ]+( +[^, ]+)*')"))});
  }
  Tree keywords = Tree::List();
  for (const std::string_view word : absl::StrSplit(given, ',', absl::SkipWhitespace())) {
    keywords.parts.push_back(Tree::Scalar(absl::StripAsciiWhitespace(word)));
  }
  return keywords;
}

absl::StatusOr<std::string> ModeOf(const ToolLine& line, Tree& prelude) {
  if (line.Varies("SYNC_MODE")) {
    const std::string mode = AsText(line.Get("SYNC_MODE"));
    return Computed(prelude, "odi_mode",
                    absl::StrCat("case ", mode, " when '1' then 'sync' when '2' then 'detached' ",
                                 "else error('SYNC_MODE must be 1 or 2') end"));
  }
  WEIR_ASSIGN_OR_RETURN(const std::string mode, line.Word("SYNC_MODE", {"1", "2"}));
  return mode == "1" ? "" : "detached";
}

absl::StatusOr<std::string> MaxErrorsOf(const ToolLine& line, Tree& prelude) {
  const std::string given = line.Get("MAX_CHILD_ERROR");
  if (line.Varies("MAX_CHILD_ERROR")) {
    return Computed(prelude, "odi_max_errors",
                    absl::StrCat("regexp_replace(lower(", AsText(given), "), '^0$', 'never')"));
  }
  if (absl::EqualsIgnoreCase(given, "ALL")) return "all";
  const absl::StatusOr<std::string> number = line.Number("MAX_CHILD_ERROR", "all");
  if (!number.ok()) return Invalid(number.status().message(), " or ALL");
  return *number == "0" ? "never" : *number;
}

}  // namespace

absl::StatusOr<Tree> StartScen(const ToolLine& line, Names& names) {
  if (line.Find("ODI_USER") != nullptr || line.Find("ODI_PASS") != nullptr) {
    return Invalid("remove -ODI_USER and -ODI_PASS: a child runs with the rights of its parent");
  }
  WEIR_RETURN_IF_ERROR(line.Allow({"SCEN_NAME", "SCEN_VERSION", "CONTEXT", "AGENT_CODE",
                                   "LOG_LEVEL", "SESSION_NAME", "KEYWORDS", "SYNC_MODE"},
                                  /*or_variables=*/true));
  if (!line.Has("SCEN_NAME")) return Invalid("-SCEN_NAME is missing");
  StartCall call{.scenario = line.Get("SCEN_NAME"),
                 .version = line.Get("SCEN_VERSION") == "-1" ? "" : line.Get("SCEN_VERSION"),
                 .context = line.Get("CONTEXT")};
  for (const ToolLine::Argument& argument : line.arguments()) {
    if (absl::StrContains(argument.name, '.')) call.params.Set(argument.name, argument.pattern);
  }
  WEIR_RETURN_IF_ERROR(names.Resolve(call));
  for (const Tree& param : call.params.parts) {
    if (call.params.Find(param.key) == &param) continue;
    return Invalid("two of its values are for the variable '", param.key, "'");
  }
  WEIR_ASSIGN_OR_RETURN(const std::string mode, ModeOf(line, call.prelude));
  WEIR_ASSIGN_OR_RETURN(const std::string log_level, line.Number("LOG_LEVEL", ""));
  // A barrier's filter knows the session by ODI's spelling.
  const std::string name = line.Get(line.Has("SESSION_NAME") ? "SESSION_NAME" : "SCEN_NAME");

  Tree start = Tree::Of("scenario", call.scenario);
  start.SetAny("version", call.version).SetAny("mode", mode).SetAny("context", call.context);
  start.Set("agent", line.Has("AGENT_CODE") ? line.Get("AGENT_CODE") : "same");
  start.SetAny("session_name", name == call.scenario ? "" : name);
  start.SetAny("keywords", Keywords(line, "KEYWORDS", call.prelude));
  start.SetAny("log_level", log_level).SetAny("params", std::move(call.params));
  return AfterPrelude(std::move(call.prelude), Tree::Of("start", std::move(start)));
}

absl::StatusOr<Tree> WaitForChildSession(const ToolLine& line, Names& /*names*/) {
  WEIR_RETURN_IF_ERROR(line.Allow({"PARENT_SESS_NO", "SESSION_NAME_FILTER", "SESSION_KEYWORDS",
                                   "POLL_INT", "MAX_CHILD_ERROR"}));
  Tree prelude;
  WEIR_ASSIGN_OR_RETURN(const std::string parent, line.Number("PARENT_SESS_NO", ""));
  WEIR_ASSIGN_OR_RETURN(const std::string max_errors, MaxErrorsOf(line, prelude));
  Tree wait;
  wait.SetAny("parent", parent == "${session_id}" ? "" : parent);
  wait.SetAny("name_like", line.Get("SESSION_NAME_FILTER"));
  wait.SetAny("keywords", Keywords(line, "SESSION_KEYWORDS", prelude));
  wait.Set("max_errors", max_errors).Set("every_child", "true");
  if (wait.Find("name_like") != nullptr || wait.Find("keywords") != nullptr) {
    wait.Set("allow_none", "true");
  }
  return AfterPrelude(std::move(prelude), Tree::Of("wait", std::move(wait)));
}

absl::StatusOr<Tree> Sleep(const ToolLine& line, Names& /*names*/) {
  WEIR_RETURN_IF_ERROR(line.Allow({"DELAY"}));
  if (!line.Has("DELAY")) return Invalid("-DELAY is missing");
  WEIR_ASSIGN_OR_RETURN(const std::string delay, line.Number("DELAY", ""));
  return Tree::Of("sleep", Milliseconds(delay));
}

}  // namespace weir::odi
