// The `odi` step and ODI's commands, through the real binary.
#include "absl/strings/str_replace.h"
#include "tests/cli/project_fixture.h"

namespace weir::cli {
namespace {

using ::testing::ElementsAre;

class OdiTools : public ProjectFixture {
 protected:
  // Makes the scenario `main`, whose parameter `who` would do harm as code.
  void Lines(const std::vector<std::string>& lines) const {
    std::string text = R"(
params: {who: {type: text, default: 'a "b"; $(touch owned) -X=1'}, none: {type: text, default: ""}}
steps:
)";
    for (const std::string& line : lines) {
      absl::StrAppend(&text, "  - odi: |\n      ", absl::StrReplaceAll(line, {{"\n", "\n      "}}),
                      "\n");
    }
    Scenario("main", text);
  }
  Outcome RunLines(const std::vector<std::string>& lines) const {
    Lines(lines);
    return Weir({"run", "main"});
  }
  void ExpectDone(const std::vector<std::string>& lines) const {
    const Outcome result = RunLines(lines);
    EXPECT_EQ(result.code, 0) << result.out << result.err;
  }
  void ExpectFailure(const std::string& line, const std::string& why) const {
    const Outcome result = RunLines({line});
    EXPECT_EQ(result.code, 1) << line;
    EXPECT_THAT(result.out + result.err, HasSubstr(why));
  }

  static constexpr const char* kWho = R"(a "b"; $(touch owned) -X=1)";
};

TEST_F(OdiTools, FaultsAreFoundBeforeAnythingRuns) {
  for (const auto& [line, error] : std::vector<std::pair<std::string, std::string>>{
           {"OdiStartScn", "unknown tool 'OdiStartScn'; did you mean 'OdiStartScen'"},
           {"OdiSleep -DELAI=1", "unknown parameter 'DELAI'"},
           {"OdiSleep -DELAY=soon", "must be a whole number"},
           {"OdiSleep -DELAY=1 -delay=2", "-DELAY is given twice"},
           {"OdiSleep \"-DELAY=1", "never closed"},
           {"OdiSleep -DELAY=#P.DAYZ", "unknown variable 'dayz'; did you mean 'days'"},
           {"OdiSleep -DELAY=${dayz}", "unknown variable 'dayz'"},
           {"OdiSleep -DELAY=<%=odiRef.getOption(\"A B\")%>", "only ODI can work out"},
           {"OdiStartScen -SCEN_NAME=HELO", "unknown scenario 'HELO'"},
           {"OdiStartScen -SCEN_NAME=HELD", "needs the parameter 'name'"},
           {"OdiStartScen -SCEN_NAME=HELLO -P.X=1", "unknown parameter 'x'"},
           {"OdiStartScen -SCEN_NAME=HELLO -CONTEXT=PROD", "unknown context 'PROD'"},
           {"OdiStartScen -SCEN_NAME=HELLO -SYNC_MODE=3", "must be one of 1, 2"},
           {"OdiStartScen -SCEN_NAME=HELLO -ODI_PASS=hush", "the rights of its parent"},
           {"OdiFileDelete -DIR=in -FILE=", "-FILE is empty"},
           {"OdiMkDir -DIR=a b", "'b' is not -NAME=value"}}) {
    Lines({line});
    const Outcome result = Weir({"validate"});
    EXPECT_EQ(result.code, 2) << line;
    EXPECT_THAT(result.err, AllOf(HasSubstr("main.yaml:4:"), HasSubstr(error),
                                  Not(HasSubstr("hush")), Not(HasSubstr("no verb"))));
  }
}

TEST_F(OdiTools, AVariableThatYamlWouldDropIsAnError) {
  Scenario("main", "steps:\n  - odi: OdiOSCommand\n      \"-COMMAND=echo #DAYS\"\n");
  EXPECT_THAT(Weir({"validate"}).err, HasSubstr("YAML takes ' #' for a comment"));
  Scenario("main", "steps:\n  - odi: OdiSleep -DELAY=#DAYS  # a comment\n");
  Output({"run", "main"});
}

TEST_F(OdiTools, AValueStaysOneValue) {
  Scenario("Child", "params: {who: text}\nsteps:\n  - run: echo \"${who}\" >> seen");
  ExpectDone({R"(snpsstartscen -scen_name=CHILD "-P.WHO=#P.WHO")",
              R"(OdiOSCommand "-COMMAND=printf '%s\n' #WHO "#WHO" '#GLOBAL.WHO' >> seen")",
              "OdiOSCommand -OUT_FILE=seen\n# it's a comment\ncat <<END\n#WHO\nEND\necho #WHO",
              "OdiOutFile -FILE=seen -APPEND\n#WHO"});
  EXPECT_EQ(folder().Lines("seen"), std::vector<std::string>(7, kWho));
  EXPECT_FALSE(folder().Has("owned"));
}

TEST_F(OdiTools, ADocumentMayHaveAnyMarkAndAShiftBeginsNone) {
  ExpectDone(
      {"OdiOSCommand -OUT_FILE=seen\ncat <<!\n#WHO\n!\nprintf '%s\\n' #WHO",
       "OdiOSCommand -OUT_FILE=seen\ncat <<END-OF.IT|cat\n#WHO\nEND-OF.IT\nprintf '%s\\n' #WHO",
       "OdiOSCommand -OUT_FILE=seen\n: $(((1) << 2)) \"$((1<<2))\"\nprintf '%s\\n' #WHO\n"
       "cat <<END\n#WHO\nEND"});
  EXPECT_EQ(folder().Lines("seen"), std::vector<std::string>(6, kWho));
}

TEST_F(OdiTools, NamesModesAndLimitsMayComeFromVariables) {
  Scenario("Bad", "steps: [{fail: boom}]");
  Scenario("main", R"(
params: {scen: {default: BAD}, mode: {type: int, default: 2}, most: text, words: {default: "A, B"}}
steps:
  - odi: OdiStartScen -SCEN_NAME=#SCEN -SYNC_MODE=#MODE -KEYWORDS=#WORDS
  - odi: OdiWaitForChildSession -MAX_CHILD_ERROR=#MOST -SESSION_NAME_FILTER=BA% -SESSION_KEYWORDS=B
)");
  EXPECT_EQ(Weir({"run", "main", "-p", "most=0"}).code, 0);
  const Outcome all = Weir({"run", "main", "-p", "most=ALL"});
  EXPECT_EQ(all.code, 1);
  EXPECT_THAT(all.out + all.err, HasSubstr("boom"));
}

TEST_F(OdiTools, FilesAreCopiedMovedAndDeleted) {
  folder().Write("in/a [1].CSV", "a");
  folder().Write("in/sub/b.csv", "b");
  folder().Write("in/c.txt", "c");
  ExpectDone({"OdiFileCopy -FILE=in/*.csv -TODIR=flat", "OdiFileCopy -DIR=in -TODIR=in/deep",
              R"(OdiFileMove "-FILE=in/A [1].csv" -TOFILE=#WHO)", "OdiMkDir -DIR=x/y",
              "OdiFileMove -DIR=in/sub -TODIR=moved", "OdiFileDelete -DIR=in -FILE=*.TXT",
              "OdiFileDelete -FILE=gone -NOFILE_ERROR=NO", "OdiFileDelete -DIR=x"});
  EXPECT_EQ(folder().Read("flat/a [1].CSV") + folder().Read("in/deep/sub/b.csv") +
                folder().Read(kWho) + folder().Read("moved/b.csv"),
            "abab");
  for (const char* gone :
       {"flat/sub", "in/sub", "in/c.txt", "in/deep/c.txt", "in/deep/deep", "x"}) {
    EXPECT_FALSE(folder().Has(gone)) << gone;
  }
}

TEST_F(OdiTools, FileToolsLoseNothing) {
  folder().Write("in/a", "a");
  folder().Write("in/b", "b");
  folder().Write("out/b", "old");
  ExpectFailure("OdiFileMove -FILE=in/* -TODIR=out", "-OVERWRITE is NO");
  ExpectFailure("OdiFileMove -FILE=in/* -TOFILE=one -OVERWRITE=YES", "several files match");
  ExpectFailure("OdiFileCopy -FILE=in/c -TODIR=out", "there is no file");
  ExpectFailure("OdiFileDelete -FILE=in/A -CASESENS=YES", "no file matches");
  ExpectFailure("OdiFileDelete -DIR=in/#NONE", "is empty");
  ExpectFailure("OdiOutFile -FILE=out/b\n€", "does not fit ISO-8859-1");
  EXPECT_EQ(folder().Read("in/a") + folder().Read("in/b") + folder().Read("out/b"), "abold");
}

TEST_F(OdiTools, AnArchiveIsReplacedOnlyByAWholeOne) {
  folder().Write("in/all.zip", "old");
  EXPECT_EQ(RunLines({"OdiZip -FILE=in/*.csv -TOFILE=in/all.zip -OVERWRITE=YES"}).code, 1);
  EXPECT_EQ(folder().Read("in/all.zip"), "old");
  if (RunLines({"OdiOSCommand\ncommand -v zip"}).code != 0) GTEST_SKIP() << "zip is not installed";

  folder().Write("in/first.csv", "1");
  folder().Write("second.csv", "2");
  ExpectDone({"OdiZip -DIR=in -TOFILE=in/all -OVERWRITE=YES",
              "OdiZip -FILE=second.csv -TOFILE=in/all.zip"});
  EXPECT_THAT(folder().Read("in/all.zip"),
              AllOf(HasSubstr("first.csv"), HasSubstr("second.csv"), Not(HasSubstr("all.zip"))));
}

TEST_F(OdiTools, FilesAreAwaitedAndWritten) {
  folder().Write("in/Ready.TXT", "r");
  ExpectDone({"OdiFileWait -DIR=in -PATTERN=ready.*",
              "OdiFileWait -DIR=in -PATTERN=never -TIMEOUT=20 -POLLINT=5",
              "OdiFileWait -DIR=in -PATTERN=*.txt -FILECOUNT=1 -ACTION=MOVE -TODIR=work",
              "OdiOutFile -FILE=out -XROW_SEP=0D0A\né\\n\n#DAYS"});
  EXPECT_EQ(folder().Read("work/Ready.TXT"), "r");
  EXPECT_EQ(folder().Read("out"), "\xE9\\n\r\n3\r\n");
  ExpectFailure("OdiFileWait -PATTERN=never -TIMEOUT=20 -NOFILE_ERROR=YES", "no file matches");
  ExpectFailure("OdiFileWait -PATTERN=never -TIMEOUT=20 -NOFILE_ERROR=YES -FILECOUNT=1",
                "timed out");
}

TEST_F(OdiTools, TheScriptsArgumentsAreTaken) {
  folder().Write("weir.yaml", R"(
project: test
variables: {hr_day: {default: none}, day: {default: none}}
contexts: {proD: {}}
)");
  Scenario("show", "steps:\n  - run: echo ${context} ${hr_day} ${day} >> seen; test -e go");
  const Outcome failed =
      Weir({"odi", "startscen", "-INSTANCE=Agent1", "SHOW", "-1", "PROD", "3", "-KEYWORDS=A,B",
            "-v=2", "-NAME=east", "HR.DAY=[1,2]", "\"-P.DAY=b=\""});
  EXPECT_EQ(failed.code, 1) << failed.err;
  folder().Write("go", "");
  Output({"odi", "restartsession", "-INSTANCE=Agent1", "1", "5"});
  EXPECT_THAT(folder().Lines("seen"), ElementsAre("proD [1,2] b=", "proD [1,2] b="));
  EXPECT_THAT(Output({"sessions", "--keyword", "B"}), HasSubstr("SHOW"));
  EXPECT_THAT(Output({"odi", "stopsession", "1", "-AGENT_URL=x"}), HasSubstr("has ended"));
  EXPECT_THAT(Weir({"odi", "startscen", "SHOW", "-1", "GLOBAL", "-SESION_NAME=x"}).err,
              HasSubstr("did you mean '-SESSION_NAME'"));
  EXPECT_EQ(Weir({"odi", "startscen", "SHOW"}).code, 2);
  EXPECT_THAT(Weir({"odi", "stopsession", "-INSTANCE=Agent1"}).err, HasSubstr("session's number"));
  EXPECT_THAT(Weir({"odi", "startscen", "SHOW", "-1", "PROT"}).err,
              HasSubstr("did you mean 'proD'"));
}

TEST_F(OdiTools, TheRunHistorySaysThatItIsReadOnly) {
  EXPECT_THAT(Weir({"sql", "repository", "delete from snp_session"}).err, HasSubstr("read-only"));
}

TEST_F(OdiTools, AForEachNamesItsColumns) {
  Scenario("child", "params: {pair: text}\nsteps:\n  - run: echo ${pair} >> seen");
  const auto run = [&](std::string_view query) {
    Scenario("main", absl::StrCat(R"(steps:
  - start:
      scenario: child
      params: {pair: "${b}/${a}"}
      for_each: {connection: dw, columns: [a, b], query: ")",
                                  query, "\"}"));
    return Weir({"run", "main"});
  };
  EXPECT_EQ(run("from (values (0, 'x', 1), (0, null, 2)) v(c, B, a)").code, 0);
  EXPECT_THAT(folder().Lines("seen"), ElementsAre("x/1", "/2"));
  const Outcome lacking = run("select 1 as a");
  EXPECT_THAT(lacking.out + lacking.err, HasSubstr("unknown column 'b'"));
}

}  // namespace
}  // namespace weir::cli
