#include "tests/cli/project_fixture.h"

namespace weir::cli {
namespace {

using Arguments = ProjectFixture;

TEST_F(Arguments, HelpIsAlsoACommand) {
  EXPECT_EQ(Output({"help"}), Output({"--help"}));
  EXPECT_EQ(Output({"help", "var", "set"}), Output({"var", "set", "--help"}));
}

TEST_F(Arguments, AWrongCallGetsOneSentence) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> calls = {
      {{"sesions"}, "did you mean 'sessions'?"},
      {{"run", "hello", "--contxt", "x"}, "did you mean '--context'?"},
      {{"run"}, "SCENARIO is missing"},
      {{"run", "hello", "extra"}, "one argument too many"},
      {{"run", "held", "name=x"}, "a parameter follows -p"},
      {{"token", "revoke", "agent"}, "embedded commands need"},
      {{"agents", "drain", "local"}, "pass --master"},
      {{"run", "hello", "--context"}, "--context"},
      {{"run", "hello", "--context", "a", "--context", "b"}, "given twice"},
      {{"run", "hello", "-p", "x"}, "not NAME=VALUE"},
      {{"run", "hello", "-p", "x=\xFF"}, "not UTF-8"},
      {{"run", "hello", "--async"}, "--master"},
      {{"run", "hello", "--token-file", "admin.token"}, "pass --master too"},
      {{"run", "hello", "--today", ""}, "not a date"},
      {{"run", "held", "--dry-run"}, "needs the parameter 'name'"},
      {{"show", "latest"}, "not a session's number"},
      {{"sessions", "--status", "broken"}, "not one of queued"},
      {{"sessions", "--limit", "0"}, "not a whole number"},
      {{"sessions", "--since", "soon"}, "not a time"},
      {{"sessions", "-C", "scenarios"}, "no weir.yaml"},
      {{"sql", "dw", "select 1", "--format", "xml"}, "not one of table, csv, json"},
      {{"backfill", "hello", "--from", "2024-02-30", "--to", "2024-03-01"}, "not a date"},
      {{"backfill", "hello", "--from", "2024-03-02", "--to", "2024-03-01"}, "before"},
      {{"agent", "--name", "a", "--data", "a"}, "needs a master"},
      {{"agents", "--master", "127.0.0.1:1", "--token-file", "absent"}, "absent"},
      {{"init"}, "overwrites nothing"}};
  for (const auto& [arguments, hint] : calls) {
    const Outcome result = Weir(arguments);
    EXPECT_EQ(result.code, 2) << hint;
    EXPECT_THAT(result.err, HasSubstr(hint));
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << result.err;
    EXPECT_EQ(result.out, "");
  }
  EXPECT_FALSE(folder().Has(".weir"));
}

TEST_F(Arguments, ADryRunTakesAProjectVariableAsARunDoes) {
  EXPECT_THAT(Output({"run", "hello", "--dry-run", "-p", "days=9"}), HasSubstr("days=9"));
}

TEST_F(Arguments, GlobalOptionsStandOnEitherSide) {
  Output({"init", "other"});
  EXPECT_THAT(Output({"-C", "other", "validate"}), HasSubstr("starter is valid"));
  EXPECT_THAT(Output({"--json", "validate", "-C", "other"}), HasSubstr(R"("valid":true)"));
}

TEST_F(Arguments, ValuesArriveAsTheyWereTyped) {
  for (const std::string value : {"[[aabb]]", "[a,b]", "++", "a=", "run", "-5"}) {
    const std::string dir = absl::StrCat("\"dir\":\"", (folder() / value).string(), "\"");
    EXPECT_THAT(Output({"init", "--master=", value, "--json"}), HasSubstr(dir));
  }
}

TEST_F(Arguments, ValidateListsEveryError) {
  Scenario("bad", "steps:\n  - lgo: x\n  - start: helo\n");
  const Outcome result = Weir({"validate", "--json"});
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.err, AllOf(HasSubstr("bad.yaml:2:"), HasSubstr("bad.yaml:3:")));
  EXPECT_THAT(result.out, HasSubstr(R"({"file":"scenarios/bad.yaml","line":2,)"));
}

TEST_F(Arguments, ADryRunPrintsThePlanAndTouchesNothing) {
  Scenario("main", "steps: [{start: hello}, {run: touch ran}, {start: main, if: 1 = 0}]");
  EXPECT_THAT(
      Output({"run", "main", "--dry-run"}),
      AllOf(HasSubstr("log: hello there"), HasSubstr("run: touch ran"), HasSubstr("as above")));
  EXPECT_FALSE(folder().Has("ran") || folder().Has(".weir"));
}

TEST_F(Arguments, ADryRunGivesUnitsAndTheScenariosOfAKeyword) {
  Scenario("main", "steps: [start: {keyword: fact}]");
  Scenario("sales", R"(
keywords: [fact]
steps:
  - load: {from: {file: a.csv}, to: {file: b.csv}, mode: replace, tuning: {buffer: 64MiB}}
)");
  EXPECT_THAT(Output({"run", "main", "--dry-run"}),
              AllOf(HasSubstr("sales"), HasSubstr("buffer: 64 MiB"), Not(HasSubstr("hello"))));
}

TEST_F(Arguments, HelpVersionAndCompletion) {
  EXPECT_THAT(Output({"--help"}), HasSubstr("backfill"));
  EXPECT_THAT(Output({"var", "set", "--help"}), HasSubstr("--scenario NAME"));
  EXPECT_THAT(Output({"--version"}), ::testing::StartsWith("weir "));
  EXPECT_THAT(Output({"completion", "--after", "weir run"}),
              AllOf(HasSubstr("hello\n"), HasSubstr("--dry-run\n")));
  EXPECT_EQ(Output({"completion", "--after", "weir sql --format"}), "table\ncsv\njson\n");
  EXPECT_THAT(Output({"completion", "--after", "weir sql"}), HasSubstr("dw\n"));
  Output({"init", "other"});
  EXPECT_THAT(Output({"completion", "--after", "weir -C other run"}), HasSubstr("main\n"));
}

}  // namespace
}  // namespace weir::cli
