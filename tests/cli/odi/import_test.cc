// Imports small exports, and runs what comes out.
#include <map>

#include "absl/strings/str_replace.h"
#include "tests/cli/project_fixture.h"

namespace weir::cli {
namespace {

using ::testing::ElementsAre;
using XmlFields = std::map<std::string, std::string>;

std::string XmlObject(std::string_view kind, XmlFields fields, const XmlFields& defaults = {}) {
  fields.insert(defaults.begin(), defaults.end());
  fields.emplace("ScenNo", "1");
  std::string xml = absl::StrCat("<Object class=\"com.sunopsis.dwg.dbobj.", kind, "\">\n");
  for (const auto& [name, value] : fields) {
    absl::StrAppend(&xml, "<Field name=\"", name, "\"><![CDATA[", value, "]]></Field>\n");
  }
  return xml + "</Object>\n";
}

std::string XmlStep(int number, const std::string& type, XmlFields fields = {}) {
  const std::string own = absl::StrCat(number);
  return XmlObject("SnpScenStep", std::move(fields),
                   {{"Nno", own}, {"StepName", "Step " + own}, {"StepType", type}});
}

std::string XmlTask(int step, int number, const std::string& text, XmlFields fields = {}) {
  return XmlObject("SnpScenTask", std::move(fields),
                   {{"Nno", absl::StrCat(step)},
                    {"ScenTaskNo", absl::StrCat(number)},
                    {"DefTxt", text},
                    {"DefLschemaName", "DW"},
                    {"ColLschemaName", "DW"}});
}

std::string XmlVariable(const std::string& name, const std::string& type, XmlFields fields = {}) {
  return XmlObject("SnpVarScen", std::move(fields), {{"VarName", name}, {"VarDatatype", type}});
}

std::string XmlExport(std::string_view objects, XmlFields scenario = {}) {
  return absl::StrCat(
      "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<SunopsisExport>\n",
      XmlObject("SnpScen", std::move(scenario), {{"ScenName", "NIGHT"}, {"ScenVersion", "001"}}),
      objects, "</SunopsisExport>\n");
}

std::string XmlCommand(const std::string& command) {
  return XmlStep(0, "OE") + XmlTask(0, 1, command);
}

class OdiImport : public ProjectFixture {
 protected:
  // The report.
  std::string Import(std::string_view objects, XmlFields scenario = {}) const {
    folder().Write("export.xml", XmlExport(objects, std::move(scenario)));
    std::string report = Output({"odi", "import", "export.xml"});
    Output({"validate"});
    return report;
  }
  void Start() const { Output({"odi", "startscen", "night", "001", "GLOBAL"}); }
  std::string Csv(const std::string& query) const {
    return Output({"sql", "dw", query, "--format", "csv"});
  }
  std::string Night() const { return folder().Read("scenarios/NIGHT.yaml"); }
};

TEST_F(OdiImport, VariablesAndLinksMakeALoop) {
  const std::string report = Import(absl::StrCat(
      XmlVariable("P.N", "N", {{"DefN", "7"}}), XmlVariable("P.LAST", "N", {{"IndStore", "L"}}),
      XmlVariable("GLOBAL.N", "A", {{"DefV", "007"}}),
      XmlStep(0, "VD", {{"VarName", "P.N"}, {"OkNextStep", "1"}}),
      XmlStep(1, "VS",
              {{"VarName", "P.N"}, {"VarOp", "="}, {"VarValue", "1"}, {"OkNextStep", "2"}}),
      XmlStep(2, "V", {{"VarName", "P.LAST"}, {"OkNextStep", "3"}}),
      XmlTask(2, 1, "select #P.N + :N"), XmlStep(3, "OE", {{"OkNextStep", "4"}}),
      XmlTask(3, 2, "echo #N/#GLOBAL.N.txt >> seen"),
      XmlStep(4, "VS", {{"VarName", "P.N"}, {"VarIncr", "1"}, {"OkNextStep", "5"}}),
      XmlStep(5, "VE",
              {{"VarName", "P.N"},
               {"VarOp", "<="},
               {"VarLongValue", "#P.LAST"},
               {"OkNextStep", "3"},
               {"KoNextStep", "7"}}),
      XmlStep(6, "OE"), XmlTask(6, 3, "echo passed over >> seen"),
      XmlStep(7, "OE", {{"StepName", "end"}, {"KoRetry", "1"}, {"KoNextStep", "8"}}),
      XmlTask(7, 4, "echo try >> seen; false"), XmlStep(8, "OE"),
      XmlTask(8, 5, "echo K\xF6ln >> seen")));
  EXPECT_THAT(report,
              AllOf(HasSubstr("variable steps  5 of 5"), HasSubstr("links           8 of 8")));
  Start();
  EXPECT_THAT(folder().Lines("seen"), ElementsAre("1/007.txt", "2/007.txt", "try", "try", "Köln"));
  EXPECT_THAT(Output({"var", "get", "last"}), HasSubstr("2"));
}

TEST_F(OdiImport, SqlBindsItsVariablesAndKeepsItsTransaction) {
  const std::string work = R"(<?=snpRef.getObjectName("L", "%INT_PRFT", "W") ?>)";
  const XmlFields open = {{"DefConnectId", "1"}, {"DefIndCommit", "0"}};
  Import(absl::StrCat(
      XmlVariable("P.TABLE", "A", {{"DefV", "main.t"}}),
      XmlVariable("P.WHO", "A", {{"DefV", "O'B"}}), XmlStep(0, "T"),
      XmlTask(0, 1, "drop table " + work, {{"IndErr", "1"}}),
      XmlTask(0, 2, "create table " + work + " as select '#WHO #1 ${x}' a, :P.WHO::text b -- #WHO"),
      XmlTask(0, 3, "create table #TABLE as from " + work + " where b between #WHO and #WHO"),
      XmlTask(0, 4, "/* nothing */"), XmlTask(0, 5, "delete from t -- all", open),
      XmlTask(0, 6, "select error('boom')", open),
      XmlTask(0, 7, "/*commit*/", {{"DefConnectId", "1"}, {"DefIndCommit", "1"}})));
  const Outcome result = Weir({"run", "NIGHT"});
  EXPECT_THAT(result.out + result.err, HasSubstr("boom"));
  EXPECT_EQ(Csv("from t"), "a,b\nO'B #1 ${x},O'B\n");
}

TEST_F(OdiImport, NativeSequencesAndNamesKeptInJavaAreWorkedOut) {
  Import(absl::StrCat(
      XmlObject("SnpSeqScen", {{"SeqName", "P.IDS"}, {"DbSeqName", "ids"}}), XmlStep(0, "F"),
      XmlTask(0, 1, R"(<? kept = odiRef.getObjectName("L", "T", "W"); ?> create sequence ids)"),
      XmlTask(0, 2, "create table <?=kept?> as select :P.IDS_NEXTVAL as id",
              {{"DefTechIntName", "POSTGRESSQL"}})));
  Start();
  EXPECT_EQ(Csv("from t"), "id\n1\n");
}

TEST_F(OdiImport, ATableOfAnotherLogicalSchemaKeepsItsSchema) {
  const std::string own = R"(<?=odiRef.getObjectName("L", "T", "dw", "", "D")?>)";
  Import(absl::StrCat(
      XmlStep(0, "T"), XmlTask(0, 1, "create schema stage; create table stage.t as select 1 as id"),
      XmlTask(0, 2, R"(create table <%=odiRef.getObjectName("T", "D")%> as select 2 as id)"),
      XmlTask(0, 3, "delete from " + own),
      XmlTask(
          0, 4,
          "insert into " + own + R"( from <?= odiRef.getObjectName("L", "T", "STG", "D") ?>)")));
  EXPECT_EQ(Weir({"run", "NIGHT"}).code, 1);
  Output({"sql", "dw", "drop schema stage cascade; drop table t"});
  Output({"run", "NIGHT", "-p", "stg_schema=stage"});
  EXPECT_EQ(Csv("from main.t"), "id\n1\n");
}

TEST_F(OdiImport, PlSqlInATransactionEndsAtASlash) {
  const XmlFields open = {{"DefConnectId", "1"}, {"DefTechIntName", "ORACLE"}};
  Import(absl::StrCat(XmlStep(0, "T"), XmlTask(0, 1, "begin p; end;", open),
                      XmlTask(0, 2, "delete from t", open)));
  EXPECT_THAT(Night(), ::testing::ContainsRegex("begin p; end;\n +/\n"));
}

TEST_F(OdiImport, AConditionOfNumbersIsDecided) {
  Import(XmlStep(0, "F") + XmlTask(0, 1,
                                   "create table t as select 1 <? if (1==2|| 1==1 ){ ?>+ 2<? }; ?>"
                                   "<? if (1==2) { ?>+ 4<? } ?> as n"));
  Start();
  EXPECT_EQ(Csv("from t"), "n\n3\n");
}

TEST_F(OdiImport, OnlyAVariableAfterAColonIsBound) {
  Import(absl::StrCat(XmlVariable("P.DAY", "A"), XmlStep(0, "T"),
                      XmlTask(0, 1, "select :new.day, days[1:day], :day")));
  EXPECT_THAT(Night(), HasSubstr("select :new.day, days[1:day], '${day}'"));
}

TEST_F(OdiImport, LongValuesOf10gAreRead) {
  const auto text = [](const std::string& number, const std::string& position,
                       const std::string& part) {
    return XmlObject("SnpExpTxt", {{"ITxt", number}, {"TxtOrd", position}, {"Txt", part}});
  };
  Import(absl::StrCat(
      XmlVariable("P.A", "T", {{"ITxtDefT", "7"}}), XmlVariable("P.B", "T"), text("7", "1", "ng"),
      text("7", "0", "lo"), text("8", "0", "text"),
      XmlStep(0, "VS", {{"VarName", "P.B"}, {"ITxtVarValue", "8"}, {"OkNextStep", "1"}}),
      XmlStep(1, "VE",
              {{"VarName", "P.B"},
               {"VarOp", "IN"},
               {"VarValue", "('a', 'text')"},
               {"OkNextStep", "2"}}),
      XmlStep(2, "OE"), XmlTask(2, 1, "echo #A #B > seen")));
  Start();
  EXPECT_THAT(folder().Lines("seen"), ElementsAre("long text"));
}

TEST_F(OdiImport, WhatIsLeftOutIsInTheReport) {
  const std::string report = Import(
      absl::StrCat(XmlStep(0, "F", {{"MaxErr", "5"}, {"MaxErrPrct", "1"}, {"ContextCode", "PROD"}}),
                   XmlTask(0, 1, "null", {{"DefIndEnc", "1"}}),
                   XmlTask(0, 2, "OdiUnZip -FILE=a.zip", {{"ExeChannel", "S"}})));
  EXPECT_THAT(report, AllOf(HasSubstr("limit of 5% rejected rows"), HasSubstr("context PROD"),
                            HasSubstr("it is encrypted"), HasSubstr("no tool like OdiUnZip")));
}

TEST_F(OdiImport, AVersionIsFoundUnderItsOwnNameAndAnEditToItCounts) {
  const std::string line = "OdiStartScen -SCEN_NAME=KID -SCEN_VERSION=001";
  for (const std::string version : {"001", "002"}) {
    folder().Write(version + ".xml", XmlExport(XmlCommand("echo v" + version + " >> seen"),
                                               {{"ScenName", "KID"}, {"ScenVersion", version}}));
  }
  folder().Write("night.xml", XmlExport(XmlStep(0, "SE") + XmlTask(0, 1, line)));
  Output({"odi", "import", "001.xml", "002.xml", "night.xml"});
  Scenario("typed", "steps:\n  - odi: " + line);
  Output({"odi", "startscen", "KID", "001", "GLOBAL"});
  Output({"odi", "startscen", "KID", "-1", "GLOBAL"});
  Output({"run", "typed"});
  Scenario("KID_001", "steps:\n  - run: echo edited >> seen");
  Start();
  EXPECT_THAT(folder().Lines("seen"), ElementsAre("v001", "v002", "v001", "edited"));
}

TEST_F(OdiImport, TheNewestVersionIsFoundByItsNumbers) {
  for (const auto& [name, older, newer] : {std::tuple("A", "9", "010"),
                                           {"B", "1.10", "2.0"},
                                           {"C", "1.9", "1.10"},
                                           {"D", "0.9", "1"}}) {
    for (const std::string version : {newer, older}) {
      Import(XmlCommand("true"), {{"ScenName", name}, {"ScenVersion", version}});
    }
    EXPECT_TRUE(folder().Has(absl::StrCat("scenarios/", name, "_", older, ".yaml"))) << name;
  }
}

TEST_F(OdiImport, ASequenceOfOdiIsReportedWhateverFollowsIt) {
  EXPECT_THAT(Import(absl::StrCat(XmlStep(0, "T"), XmlTask(0, 1, "select :P.IDS_NEXTVAL+1"),
                                  XmlTask(0, 2, "select :IDS_NEXTVAL;"))),
              HasSubstr("SQL tasks       0 of 2"));
}

TEST_F(OdiImport, ATaskWithTwoTextsRunsForEachRow) {
  Scenario("child", "params: {pair: text}\nsteps:\n  - run: echo ${pair} >> seen");
  const XmlFields rows = {{"ColTxt", "select * from (values (1, 'x'), (2, 'y')) v(id, name)"}};
  XmlFields tool = rows;
  tool["ExeChannel"] = "S";
  Import(absl::StrCat(
      XmlStep(0, "T"), XmlTask(0, 1, "create table t (n int, label text)"),
      XmlTask(0, 2, "insert into t (n, label) values (:ID, '#name')", rows),
      XmlTask(0, 3, "update t set label = label || :name where n = #id", rows),
      XmlTask(0, 4, "OdiStartScen -SCEN_NAME=CHILD -SYNC_MODE=#id -P.PAIR=#name.#id", tool),
      XmlTask(0, 5, "OdiMkDir -DIR=made/#name", tool)));
  EXPECT_THAT(Night(), HasSubstr("load:"));
  Start();
  EXPECT_EQ(Csv("from t order by n"), "n,label\n1,xx\n2,yy\n");
  EXPECT_THAT(folder().Lines("seen"), ElementsAre("x.1", "y.2"));
  EXPECT_TRUE(folder().Has("made/y"));
}

TEST_F(OdiImport, TextsOf10gAndTreesOf12cKeepTheirOrder) {
  const auto chunk = [](const std::string& position, const std::string& text) {
    return XmlObject("SnpScenTxt", {{"Nno", "0"}, {"ScenTaskNo", "1"}, {"OrdType", "D"}},
                     {{"TxtOrd", position}, {"Txt", text}});
  };
  const auto echo = [](int number, const std::string& parent, const std::string& order) {
    return XmlTask(1, number, absl::StrCat("echo ", number, " >> seen"),
                   {{"ExeChannel", "O"}, {"ParScenTaskNo", parent}, {"OrdTrt", order}});
  };
  Import(absl::StrCat(XmlStep(0, "OE", {{"OkNextStep", "1"}}), XmlTask(0, 1, "null"),
                      chunk("10", " > seen"), chunk("2", "null"), chunk("0", "echo "),
                      XmlStep(1, "M"), XmlTask(1, 2, "null"), echo(3, "2", "1"),
                      XmlTask(1, 4, "null", {{"ParScenTaskNo", "2"}, {"OrdTrt", "0"}}),
                      echo(5, "4", "1"), echo(6, "4", "0")));
  Start();
  EXPECT_THAT(folder().Lines("seen"), ElementsAre("null", "6", "5", "3"));
}

TEST_F(OdiImport, WhatIsNotTranslatedFailsBeforeAMappingDoesHarm) {
  const std::string report = Import(
      absl::StrCat(XmlVariable("P.FILTER", "A"), XmlStep(0, "F"),
                   XmlTask(0, 1, "touch began", {{"ExeChannel", "O"}}),
                   XmlTask(0, 2, "delete from t where #FILTER", {{"TaskName3", "Clear"}}),
                   XmlTask(0, 3, "print '${a}'\n\tpass", {{"ExeChannel", "B"}, {"IndErr", "1"}}),
                   XmlObject("SnpPackage", {{"IPackage", "4"}, {"PackName", "LONELY"}})));
  EXPECT_THAT(report,
              AllOf(HasSubstr("task 'Clear': the variable 'filter' may hold a piece of SQL"),
                    HasSubstr("other tasks     0 of 1"), HasSubstr("LONELY")));
  EXPECT_THAT(Night(), AllOf(HasSubstr("where #FILTER"), Not(HasSubstr("continue"))));
  EXPECT_EQ(Weir({"run", "NIGHT"}).code, 1);
  EXPECT_FALSE(folder().Has("began"));
}

TEST_F(OdiImport, NoPasswordIsWritten) {
  std::string objects = XmlVariable("P.DB_PWD", "A", {{"DefV", "hush"}}) + XmlStep(0, "T") +
                        XmlStep(1, "VS", {{"VarName", "P.DB_PWD"}, {"VarValue", "hush"}});
  int number = 0;
  for (const auto& [channel, text] : std::vector<std::pair<std::string, std::string>>{
           {"S", "OdiStartScen -SCEN_NAME=HELLO -ODI_USER=me \"-ODI_PASS=a hush\""},
           {"S", "OdiFtpGet \"-PASSWORD=a hush\" -USER=me"},
           {"S", "OdiStartScen -SCEN_NAME=HELLO -P.DB_PWD=hush"},
           {"O", "sqlplus -s me/hush@dw @a.sql"},
           {"O", "PGPASSWORD='hush' psql; mysql -u me -phush; curl -u me:hush ftp://me:hush@dw"},
           {"J", "create user me identified by hush"},
           {"B", "c = DriverManager.getConnection(url, \"me\", \"hush\")\npassword = 'hush'"}}) {
    objects += XmlTask(0, ++number, text, {{"ExeChannel", channel}});
  }
  objects += XmlTask(0, ++number, "sqlplus me/hush@dw", {{"ExeChannel", "O"}, {"ColIndEnc", "1"}});
  objects += XmlTask(0, ++number, "update u set password = s.password, passed = 'y' from s");
  const std::string report = Import(objects);
  EXPECT_THAT(report + Night() + folder().Read("weir.yaml"), Not(HasSubstr("hush")));
  EXPECT_THAT(report,
              AllOf(HasSubstr("SQL tasks       1 of 2"), HasSubstr("tool tasks      1 of 3")));
}

TEST_F(OdiImport, AnEditedFileStaysAndAnOlderVersionGetsItsOwn) {
  Import(XmlCommand("echo first"));
  EXPECT_THAT(Import(XmlCommand("echo first")), HasSubstr("1 unchanged"));
  Import(XmlCommand("echo second"), {{"ScenVersion", "002"}});
  Import(XmlCommand("echo first"));
  EXPECT_THAT(folder().Read("scenarios/NIGHT_001.yaml"), HasSubstr("echo first"));
  const std::string edited = absl::StrReplaceAll(Night(), {{"second", "mine"}});
  folder().Write("scenarios/NIGHT.yaml", edited);
  EXPECT_THAT(Import(XmlCommand("echo third"), {{"ScenVersion", "003"}}), HasSubstr("Edited"));
  EXPECT_EQ(Night(), edited);
  Import(XmlCommand("true"), {{"ScenName", "../../OUT"}});
  EXPECT_TRUE(folder().Has("scenarios/_._.._OUT.yaml"));
}

TEST_F(OdiImport, ALaterImportKeepsItsOwnDefaultsAndVariables) {
  const auto import = [&](const std::string& scenario, const std::string& variable) {
    Import(XmlVariable(variable, "A", {{"DefV", scenario}}) + XmlCommand("echo #DAY >> seen"),
           {{"ScenName", scenario}});
    Output({"run", scenario});
  };
  import("A", "HR.DAY");
  import("B", "HR.DAY");
  import("C", "SALES.DAY");
  Output({"odi", "startscen", "C", "-1", "GLOBAL", "SALES.DAY=given", "HR.DAY=other"});
  EXPECT_THAT(folder().Lines("seen"), ElementsAre("A", "B", "C", "given"));
}

TEST_F(OdiImport, EveryLayoutOfTheSettingsIsAddedTo) {
  const std::string objects = XmlVariable("P.DAY", "D", {{"DefDate", "2024-01-31 08:00:00.0"}}) +
                              XmlStep(0, "T") +
                              XmlTask(0, 1, "select 1", {{"DefLschemaName", "ERP"}});
  for (const char* settings :
       {"project: a # mine",
        "project: a\r\nconnections: # mine\r\n    b: sqlite:b\r\nvariables:\r\n",
        "\uFEFFconnections: {} # mine\nvariables: ~\nproject: a\n",
        "# mine\n{\"project\": \"é\", \"connections\": {\"b\": \"sqlite:b\"}, \"variables\": "
        "null}"}) {
    folder().Write("weir.yaml", settings);
    Import(objects);
    const std::string added = folder().Read("weir.yaml");
    EXPECT_THAT(added, AllOf(HasSubstr("# mine"), HasSubstr("erp: "), HasSubstr("08:00:00")));
    Import(objects);
    EXPECT_EQ(folder().Read("weir.yaml"), added);
  }
}

TEST_F(OdiImport, TextIsReadInTheDeclaredEncoding) {
  Import(std::string(100'000, ' ') + XmlCommand("echo caf\xE9"));
  EXPECT_THAT(Night(), HasSubstr("café"));
}

TEST_F(OdiImport, ABadFileWritesNothing) {
  const std::string good = XmlExport(XmlVariable("P.N", "N") + XmlCommand("true"));
  folder().Write("good.xml", good);
  const std::string settings = folder().Read("weir.yaml");
  for (
      const auto& [content, error] : std::vector<std::pair<std::string, std::string>>{
          {"", "it is empty"},
          {"a,b\n1,2\n", "not XML"},
          {"<html><p>", "not <SunopsisExport>"},
          {"PK\x03\x04", "unpack it"},
          {good.substr(0, good.size() / 2), "cut off"},
          {good.substr(0, good.size() - 3), "cut off"},
          {good + good, "two exports"},
          {"<?xml encoding='UTF-8'?>\n<SunopsisExport>\xE9 </SunopsisExport>",
           "line 2 is not UTF-8"},
          {"<?xml encoding='none'?><SunopsisExport>\xE9</SunopsisExport>",
           "'none', which is unknown"},
          {absl::StrReplaceAll(good, {{"</Object>", ""}}), "damaged"},
          {XmlExport(XmlStep(0, "T", {{"OkNextStep", "9"}})), "step 9, which is missing"},
          {R"(<!DOCTYPE x [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><SunopsisExport>&b;</SunopsisExport>)",
           "entities"},
          {R"(<!DOCTYPE x [<!ENTITY a SYSTEM "weir.yaml">]><SunopsisExport>&a;</SunopsisExport>)",
           "entities"}}) {
    folder().Write("bad.xml", content);
    const Outcome result = Weir({"odi", "import", "good.xml", "bad.xml"});
    EXPECT_EQ(result.code, 2);
    EXPECT_THAT(result.err, AllOf(HasSubstr("bad.xml: "), HasSubstr(error)));
  }
  EXPECT_EQ(Night(), "");
  EXPECT_EQ(folder().Read("weir.yaml"), settings);
}

}  // namespace
}  // namespace weir::cli
