// Steps on databases that are reached through ODBC and ADBC.
#include "tests/agent/data/conformance/drivers.h"

#include <fstream>
#include <future>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "agent/data/adbc/adbc.h"
#include "agent/data/column.h"
#include "agent/data/load/layout.h"
#include "agent/data/odbc/driver_folder.h"
#include "agent/data/odbc/odbc.h"
#include "agent/data/sql/binding.h"
#include "agent/data/sql/script.h"
#include "agent/data/values/sql_type.h"
#include "agent/data/vendors/vendor.h"
#include "agent/steps/steps.h"
#include "arrow/type.h"
#include "common/text.h"
#include "common/value.h"
#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "tests/agent/data/conformance/conformance.h"
#include "tests/support/connectors.h"
#include "tests/support/fake_step_context.h"
#include "tests/support/postgres/server.h"
#include "tests/support/server_script.h"
#include "tests/support/test_environment.h"

namespace weir::agent {
namespace {

using ::testing::HasSubstr;

std::string DriverPath(std::string_view file) {
  return testing::TestEnvironment("drivers") / "lib" / file;
}

}  // namespace

std::string NewOdbcMariaDb() {
  // Defaults under which values would be cut or changed.
  static const testing::ServerScript server({WEIR_SERVE_MARIADB, "--sql-mode=NO_BACKSLASH_ESCAPES",
                                             "--default-time-zone=+05:00",
                                             "--innodb-flush-log-at-trx-commit=0"});
  FindSystemOdbcDrivers();
  // By the name that the system's odbcinst.ini gives it.
  const std::string url = "odbc:Driver=MariaDB Unicode;UID=root;Socket=" + server.address();
  const std::string name = "d" + RandomHex(4);
  const auto root = ConnectOdbc({.url = url});
  CHECK_OK(root);
  CHECK_OK((*root)->Execute("CREATE DATABASE " + name + " CHARACTER SET utf8mb4"));
  return url + ";Database=" + name;
}

std::string NewOdbcPostgres() {
  return absl::StrReplaceAll(
      testing::NewPostgresDatabase(),
      {{"postgresql://postgres@/",
        "odbc:Driver=" + DriverPath("psqlodbcw.so") + ";UID=postgres;Database="},
       {"?port=", ";Port="},
       {"&host=", ";Server="}});
}

std::string NewAdbcPostgres() {
  return absl::StrCat("adbc:", DriverPath("libadbc_driver_postgresql.so"),
                      "?uri=", absl::StrReplaceAll(testing::NewPostgresDatabase(), {{"&", "%26"}}));
}

namespace {

std::vector<Kind> DriverKinds() {
  return {{.name = "odbc_mariadb",
           .new_url = NewOdbcMariaDb,
           .connect = ConnectOdbc,
           .numbers = "SELECT CAST(seq AS SIGNED) AS id FROM seq_1_to_$0 WHERE MD5(seq) <> ''"},
          {.name = "odbc_postgres", .new_url = NewOdbcPostgres, .connect = ConnectOdbc},
          {.name = "adbc_postgres", .new_url = NewAdbcPostgres, .connect = ConnectAdbc}};
}

INSTANTIATE_TEST_SUITE_P(Heavy, Conformance, ::testing::ValuesIn(DriverKinds()),
                         ::testing::PrintToStringParamName());

class DriverFixture {
 protected:
  DriverFixture(std::string url, decltype(Kind::connect) connect)
      : url_(std::move(url)), db_(connect({.url = url_}).value()) {}

  // Gives the step's error.
  std::string Step(const std::string& step, const std::string& marker = "") {
    v1::Assignment assignment;
    CHECK(google::protobuf::TextFormat::ParseFromString(
        absl::Substitute("marker: '$2' connections { name: 'db' url: '$0' } step { $1 }", url_,
                         step, marker),
        &assignment));
    FakeStepContext context(folder_.path(), assignment);
    return RunAssignment(context).error();
  }
  // Into the table t.
  std::string Load(const std::string& csv, const std::string& options,
                   const std::string& marker = "") {
    const std::string file = RandomHex(4) + ".csv";
    std::ofstream(folder_.path() / file) << csv;
    return Step(
        absl::Substitute("load { from { file: '$0' } to { connection: 'db' table: 't' } $1 }", file,
                         absl::StrReplaceAll(options, {{"mode: ", "mode: LOAD_MODE_"}})),
        marker);
  }
  void Prepare(const Statement& statement) { CHECK_OK(db_->Execute(statement)); }
  std::string Rows(const std::string& query = "SELECT * FROM t ORDER BY 1") {
    return testing::Select(*db_, query);
  }

  testing::ScratchFolder folder_;
  const std::string url_;
  const std::unique_ptr<Connector> db_;
};

class DriverLoads : public ::testing::TestWithParam<Kind>, protected DriverFixture {
 protected:
  DriverLoads() : DriverFixture(GetParam().new_url(), GetParam().connect) {}
};

TEST_P(DriverLoads, AnAppendLandsOnceAndAReplaceWhollyOrNotAtAll) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    ASSERT_EQ(Load("id,v\n1,a\n2,b\n", "mode: APPEND", "marker"), "");
  }
  EXPECT_EQ(Rows(), "1|a\n2|b");
  Prepare("CREATE UNIQUE INDEX one ON t (id)");
  EXPECT_NE(Load("id,v\n3,c\n3,d\n", "mode: REPLACE"), "");
  EXPECT_EQ(Rows(), "1|a\n2|b");
  ASSERT_EQ(Load("id,v\n2,x\n", "mode: REPLACE where: 'id > 1'"), "");
  EXPECT_EQ(Rows(), "1|a\n2|x");
  ASSERT_EQ(Load("id,v\n5,e\n6,f\n", "mode: REPLACE tuning { commit_rows: 1 }"), "");
  EXPECT_EQ(Rows(), "5|e\n6|f");
}

TEST_P(DriverLoads, AMergeSeesEveryDifference) {
  const std::string merge = "mode: MERGE key: 'code' surrogate: 'n' deletes: true";
  ASSERT_EQ(Load("code,v\na,x\nA,x\nb,x\nc,\n", merge), "");
  ASSERT_EQ(Load("code,v\na,X\nA,\"x \"\nc,y\nd,\n", merge), "");
  EXPECT_EQ(Rows("SELECT code, v FROM t ORDER BY n"), "A|x \na|X\nc|y\nd|NULL");
  EXPECT_THAT(Load("code,v\na,1\na,2\n", merge), HasSubstr("same key"));
}

TEST_P(DriverLoads, HistoryKeepsVersions) {
  const std::string history = "mode: HISTORY key: 'id' deletes: true";
  ASSERT_EQ(Load("id,v\n1,a\n2,b\n", history), "");
  ASSERT_EQ(Load("id,v\n1,A\n3,c\n", history), "");
  EXPECT_EQ(Rows("SELECT id, v, is_current FROM t ORDER BY id, valid_from"),
            "1|a|false\n1|A|true\n2|b|false\n3|c|true");
}

TEST_P(DriverLoads, AnIncrementalAppendTakesLateRowsOnce) {
  const std::string append = "mode: APPEND incremental { column: 'at' }";
  ASSERT_EQ(Load("id,v,at\n1,a,2024-01-01 10:00:00\n", append), "");
  ASSERT_EQ(Load("id,v,at\n1,a,2024-01-01 10:00:00\n1,A,2024-01-01 10:00:00\n"
                 "2,b,2024-01-02 00:00:00\n",
                 append),
            "");
  EXPECT_EQ(Rows("SELECT id, v FROM t ORDER BY id, ascii(v)"), "1|A\n1|a\n2|b");
}

TEST_P(DriverLoads, NothingIsRoundedOrCutAndRejectsGetATable) {
  ASSERT_EQ(Load("id\n0\n", "mode: APPEND"), "");
  Prepare("ALTER TABLE t ADD price decimal(5,2), ADD code varchar(2), ADD at timestamp(0) NULL");
  const std::string rows =
      "id,price,code,at\n1,1.005,,\n2,,abc,\n3,,,2024-01-01 00:00:00.5\n4,1.5,ğğ,\n";
  EXPECT_NE(Load(rows, "mode: REPLACE"), "");
  EXPECT_THAT(Load(rows, "mode: REPLACE rejects { to { connection: 'db' table: 'bad' } }"),
              HasSubstr("3 rows were rejected"));
  EXPECT_EQ(Rows(), "4|1.50|ğğ|NULL");
  EXPECT_EQ(Rows("SELECT count(*) FROM bad"), "3");
}

TEST_P(DriverLoads, ALoadInsideOneDatabaseIsWholeToo) {
  ASSERT_EQ(Load("id,v\n1,a\n2,\n", "mode: APPEND"), "");
  const std::string copy =
      "load { from { connection: 'db' table: 't' } to { connection: 'db' table: 'u' } "
      "mode: LOAD_MODE_REPLACE }";
  ASSERT_EQ(Step(copy), "");
  EXPECT_EQ(Rows("SELECT * FROM u ORDER BY 1"), "1|a\n2|NULL");
  EXPECT_THAT(Step(absl::StrReplaceAll(copy, {{"REPLACE", "MERGE key: 'v'"}})), HasSubstr("NULL"));
}

TEST_P(DriverLoads, AFailedFirstLoadLeavesNoTable) {
  EXPECT_NE(Load("id,v\n1,a\n1,b\n", "mode: MERGE key: 'id'"), "");
  EXPECT_FALSE(db_->Describe({.name = "t"}).value().has_value());
}

TEST_P(DriverLoads, ReplacesThatRaceToCreateATableDoubleNoRow) {
  std::string rows = "id\n";
  for (int id = 0; id < 2000; ++id) absl::StrAppend(&rows, id, "\n");
  std::vector<std::future<std::string>> loads(4);
  for (auto& load : loads) {
    load = std::async(std::launch::async, [&] { return Load(rows, "mode: REPLACE"); });
  }
  for (auto& load : loads) EXPECT_EQ(load.get(), "");
  EXPECT_EQ(Rows("SELECT count(*) FROM t"), "2000");
}

INSTANTIATE_TEST_SUITE_P(Heavy, DriverLoads, ::testing::ValuesIn(DriverKinds()),
                         ::testing::PrintToStringParamName());

class HeavyMariaDb : public ::testing::Test, protected DriverFixture {
 protected:
  HeavyMariaDb() : DriverFixture(NewOdbcMariaDb(), ConnectOdbc) {}
};

TEST_F(HeavyMariaDb, WhatCouldNotBeUndoneIsRefusedUntouched) {
  Prepare("CREATE TABLE t (id int) ENGINE = MyISAM");
  EXPECT_THAT(Load("id\n1\n", "mode: APPEND"), HasSubstr("MyISAM"));
  const std::string script = "connection: 'db' query: 'INSERT INTO t VALUES (1);\\nDROP TABLE u'";
  EXPECT_THAT(Step("sql { " + script + " }"), HasSubstr("line 2"));
  EXPECT_THAT(Step("migrate { connection: 'db' dir: 'm' }"), HasSubstr("`migrate` needs"));
  EXPECT_EQ(Rows(), "");
  EXPECT_EQ(Rows("SHOW TABLES"), "t");
}

TEST_F(HeavyMariaDb, NoStatementCommitsHalfAScript) {
  Prepare("CREATE TABLE t (id int) ENGINE = InnoDB");
  for (const char* commits : {"LOCK TABLES t WRITE", "SET autocommit = 1", "CHECK TABLE t"}) {
    EXPECT_THAT(
        Step(absl::Substitute(
            "sql { connection: 'db' query: 'INSERT INTO t VALUES (1); $0; SELECT no' }", commits)),
        HasSubstr("would commit all before it"));
  }
  EXPECT_EQ(Rows(), "");
}

TEST_F(HeavyMariaDb, AKeyedLoadDoesNotScanATableForEachRow) {
  constexpr int kRows = 2000;
  const auto csv = [](int first) {
    std::string lines = "id,code,land,v\n";
    for (int id = first; id < first + kRows; ++id) {
      absl::StrAppend(&lines, id, ",c", id, ",l", id % 3, ",", id % 2 * first, "\n");
    }
    return lines;
  };
  const auto scanned = [&] {
    return std::stoll(
        Rows("SELECT sum(variable_value) FROM information_schema.global_status "
             "WHERE variable_name IN ('HANDLER_READ_RND_NEXT', 'HANDLER_READ_NEXT')"));
  };
  // A join buffer would hide from the counters how many pairs of rows are compared.
  Prepare("SET GLOBAL join_cache_level = 0");
  const std::string unindexed =
      "CREATE TABLE t (id int, code text, land varchar(255), v int, n bigint, "
      "valid_from datetime(6), valid_to datetime(6), is_current bit(1)) ENGINE = InnoDB";
  for (const bool by_weir : {true, false}) {
    for (const std::string mode : {"MERGE", "HISTORY"}) {
      for (const char* key : {"key: 'id'", "key: 'id' key: 'code'", "key: 'land' key: 'code'",
                              "key: 'code' surrogate: 'n'"}) {
        const std::string options = absl::StrCat("mode: ", mode, " deletes: true ", key);
        SCOPED_TRACE(options + (by_weir ? "" : ", with no index"));
        if (!by_weir) Prepare(unindexed);
        const int64_t before = scanned();
        for (const int first : {0, 10}) ASSERT_EQ(Load(csv(first), options), "");
        EXPECT_LT(scanned() - before, 50 * kRows);
        EXPECT_EQ(Rows("SELECT count(*), min(id), sum(v) FROM t" +
                       std::string(mode == "HISTORY" ? " WHERE is_current" : "")),
                  "2000|10|10000");
        Prepare("DROP TABLE t");
      }
    }
  }
  Prepare("SET GLOBAL join_cache_level = DEFAULT");
}

TEST_F(HeavyMariaDb, HistoryFollowsALongKeyByItsCollation) {
  Prepare(
      "CREATE TABLE t (code text COLLATE utf8mb4_general_ci, v int, valid_from datetime(6), "
      "valid_to datetime(6), is_current bit(1)) ENGINE = InnoDB");
  const std::string start(1100, 'k');
  for (const char* rows : {"$0a,1\n$0b,1\n", "$0A,2\n", "$0a,2\n$0b,3\n"}) {
    ASSERT_EQ(
        Load("code,v\n" + absl::Substitute(rows, start), "mode: HISTORY key: 'code' deletes: true"),
        "");
  }
  EXPECT_EQ(Rows("SELECT right(code, 1), v, year(valid_from) > 1, is_current FROM t ORDER BY 1, 2"),
            "a|1|0|false\nA|2|1|true\nb|1|0|false\nb|3|1|true");
}

TEST_F(HeavyMariaDb, InsideItTheTargetsCollationDecidesWhichKeysAreEqual) {
  for (const int length : {5, 50}) {
    Prepare("CREATE TABLE t (code varchar(9) COLLATE latin1_general_ci, v bit(8)) ENGINE = InnoDB");
    Prepare(absl::StrCat("CREATE TABLE u (code varchar(", length, "), v bit(8))"));
    Prepare("INSERT INTO t VALUES ('a', 1)");
    Prepare("INSERT INTO u VALUES ('A', 200)");
    ASSERT_EQ(Step("load { from { connection: 'db' table: 'u' } to { connection: 'db' table: 't' } "
                   "mode: LOAD_MODE_MERGE key: 'code' }"),
              "");
    EXPECT_EQ(Rows(), "a|\\xc8");
    Prepare("DROP TABLE t, u");
  }
}

TEST_F(HeavyMariaDb, AMisspeltDriverGetsTheNamesThatThereAre) {
  EXPECT_THAT(ConnectOdbc({.url = "odbc:Driver=Maria"}).status().message(),
              HasSubstr("MariaDB Unicode"));
}

TEST_F(HeavyMariaDb, NewTablesCanRollBackWhateverTheDefault) {
  Prepare("SET GLOBAL default_storage_engine = MyISAM");
  EXPECT_EQ(Load("id\n1\n", "mode: APPEND", "marker"), "");
  Prepare("SET GLOBAL default_storage_engine = InnoDB");
  EXPECT_EQ(Rows("SELECT engine FROM information_schema.tables WHERE table_schema = DATABASE()"),
            "InnoDB\nInnoDB");
}

TEST_F(HeavyMariaDb, WhatOnlyTheServerSeesIsNotCutEither) {
  Prepare(
      "CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY, v tinytext CHARACTER SET latin1) "
      "ENGINE = InnoDB");
  EXPECT_NE(Load("id,v\n1,a\n2," + std::string(300, 'x') + "\n", "mode: APPEND"), "");
  EXPECT_NE(Load("id,v\n1,a\n2,日本\n", "mode: APPEND"), "");
  ASSERT_EQ(Load("id,v\n0,é\n", "mode: APPEND"), "");
  EXPECT_EQ(Rows(), "0|é");
}

// The server's error has the SQLSTATE of a warning.
TEST_F(HeavyMariaDb, AnErrorThatTheDriverHidesLosesNoRow) {
  Prepare("CREATE TABLE t (id int, v enum('a', 'b')) ENGINE = InnoDB");
  Prepare("INSERT INTO t VALUES (0, 'a')");
  const auto refused = HasSubstr("Data truncated for column 'v'");
  for (const char* csv : {"id,v\n1,c\n", "id,v\n1,a\n2,c\n3,b\n"}) {
    for (const char* mode :
         {"mode: APPEND", "mode: REPLACE", "mode: MERGE key: 'id' deletes: true"}) {
      EXPECT_THAT(Load(csv, mode), refused) << csv << mode;
    }
  }
  EXPECT_THAT(Rows("INSERT INTO t VALUES (1, 'c') RETURNING id"), refused);
  Prepare("CREATE FUNCTION f() RETURNS int BEGIN DECLARE v int; SET v = '1x'; RETURN v; END");
  EXPECT_THAT(Rows("SELECT f()"), refused);
  Prepare("CREATE PROCEDURE p() BEGIN SELECT 1; INSERT INTO t VALUES (1, 'c'); END");
  EXPECT_THAT(Step("sql { connection: 'db' query: 'CALL p()' }"), refused);
  EXPECT_EQ(Rows(), "0|a");
}

TEST_F(HeavyMariaDb, AReplaceDoesNotCascade) {
  ASSERT_EQ(Load("id\n1\n", "mode: MERGE key: 'id'"), "");
  Prepare("CREATE TABLE child ENGINE = InnoDB AS SELECT id FROM t");
  Prepare("ALTER TABLE child ADD FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE");
  EXPECT_THAT(Load("id\n1\n", "mode: REPLACE"), HasSubstr("cascade into child"));
}

TEST_F(HeavyMariaDb, ScriptsFollowItsQuotingAndNoBlockIsPassedOver) {
  EXPECT_EQ(Step(R"(sql { connection: 'db' query: "SELECT 'a\\';', 1 AS `;` # it's" })"), "");
  EXPECT_NE(Step("sql { connection: 'db' query: 'BEGIN refresh(); END;' }"), "");
}

TEST_F(HeavyMariaDb, APasswordIsOnlyAPassword) {
  const std::string password = "a};UID=root;{ğ";
  Prepare(Statement::Of("CREATE USER guarded@localhost IDENTIFIED BY ", TextValue(password)));
  Prepare("GRANT SELECT ON * TO guarded@localhost");
  const std::string url = absl::StrReplaceAll(url_, {{"UID=root", "UID=guarded"}});
  const auto guarded = ConnectOdbc({.url = url, .password = password});
  ASSERT_TRUE(guarded.ok()) << guarded.status();
  EXPECT_EQ(testing::Select(**guarded, "SELECT CURRENT_USER()"), "guarded@localhost");
  EXPECT_THAT(ConnectOdbc({.url = url, .password = "x"}).status().message(), HasSubstr("denied"));
}

TEST_F(HeavyMariaDb, ACommitOnABrokenSessionIsUnknown) {
  const auto victim = ConnectOdbc({.url = url_}).value();
  const std::string id = testing::Select(*victim, "SELECT CONNECTION_ID()");
  ASSERT_TRUE(victim->Begin().ok());
  Prepare("KILL " + id);
  EXPECT_TRUE(absl::IsUnknown(victim->Commit()));
}

TEST_F(HeavyMariaDb, TwoMinusSignsBeforeANumberStartNoComment) {
  Prepare("CREATE TABLE t (id int, n int)");
  Prepare("INSERT INTO t VALUES (1, 5), (2, 5)");
  ASSERT_EQ(Step(R"(sql { connection: 'db'
                    query: '--first\nUPDATE t SET n = n--1 WHERE id = 2 -- why; \n; --last' })"),
            "");
  EXPECT_EQ(Rows(), "1|5\n2|6");
}

class HeavyAdbcSqlite : public ::testing::Test, protected DriverFixture {
 protected:
  HeavyAdbcSqlite()
      : DriverFixture(absl::StrCat("adbc:", DriverPath("libadbc_driver_sqlite.so"),
                                   "?uri=file:", RandomHex(4), "?mode=memory%26cache=shared"),
                      ConnectAdbc) {}
};

TEST_F(HeavyAdbcSqlite, TakesSimpleLoadsAndRefusesTheRest) {
  ASSERT_EQ(Load("id,v\n1,a\n", "mode: APPEND"), "");
  ASSERT_EQ(Load("id,v\n2,b\n3,007\n", "mode: REPLACE"), "");
  EXPECT_THAT(Load("id,v\n2,c\n", "mode: MERGE key: 'id'"), HasSubstr("temporary table"));
  EXPECT_EQ(Rows(), "2|b\n3|007");
  EXPECT_THAT(Load("id,v\n", "mode: REPLACE"), HasSubstr("allow_empty"));
}

TEST_F(HeavyAdbcSqlite, AnInstantKeepsItsZone) {
  ASSERT_EQ(Load("at\n2024-01-31 08:00:00+01:00\n", "mode: APPEND"), "");
  EXPECT_EQ(Rows(), "2024-01-31 07:00:00+00:00");
}

TEST_F(HeavyAdbcSqlite, ItsOwnErrorIsNotTakenForAMissingDriver) {
  EXPECT_THAT(ConnectAdbc({.url = url_ + "&colour=red"}).status().message(),
              ::testing::StartsWith("[SQLite] Unknown database option"));
}

TEST(Drivers, AMissingOneIsNamed) {
  EXPECT_THAT(ConnectOdbc({.url = "odbc:Driver=/no/such.so"}).status().message(),
              HasSubstr("/no/such.so"));
}

TEST(Drivers, AnAdbcDriverThatCannotBeLoadedComesWithAdvice) {
  const testing::ScratchFolder folder;
  folder.Write("text.so", "no library");
  folder.Write("stale.toml", "manifest_version = 1\n[Driver]\nshared = '/no/such.so'\n");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"no_such_driver", "libno_such_driver.so"},
      {"no_such_driver.so", "relative"},
      {"./gone.so", "No such file"},
      {"./gone.toml", "manifest"},
      {"./stale.toml", "/no/such.so"},
      {"./text.so", "too short"}};
  for (const auto& [driver, cause] : cases) {
    EXPECT_THAT(
        ConnectAdbc({.url = "adbc:" + driver, .work_dir = folder.path()}).status().message(),
        ::testing::AllOf(HasSubstr(driver + " cannot be loaded; install it"), HasSubstr(cause)));
  }
}

TEST(Drivers, SqlServersRollbackToASavepointLeavesTheTransactionOpen) {
  const Dialect& microsoft = *vendors::VendorOf("Microsoft SQL Server").dialect;
  EXPECT_TRUE(ControlsTransactions(*BindScript("ROLLBACK TRAN", {}, microsoft), microsoft));
  EXPECT_FALSE(ControlsTransactions(*BindScript("ROLLBACK TRAN s", {}, microsoft), microsoft));
}

TEST(Drivers, PlSqlIsOneStatement) {
  const Dialect& oracle = *vendors::VendorOf("Oracle").dialect;
  const std::vector<std::string> parts = {
      "delete from t", "declare n number := 4 / 2; begin if n > 1 then null; end if; end;",
      "create or replace procedure p is n number; begin null; end;", "BEGIN p; END;"};
  const auto script = BindScript(
      absl::StrCat(parts[0], ";\n", parts[1], "\n/\n", parts[2], "\n/\n-- Last\n", parts[3]), {},
      oracle);
  ASSERT_TRUE(script.ok());
  std::vector<std::string> texts;
  for (const ScriptStatement& entry : *script) texts.push_back(oracle.Inline(entry.statement));
  EXPECT_EQ(texts, parts);
}

TEST(Drivers, OracleAndSqlServerAreSpelledAsTheirManualsSay) {
  const Dialect& oracle = *vendors::VendorOf("Oracle").dialect;
  const Dialect& microsoft = *vendors::VendorOf("Microsoft SQL Server").dialect;
  const v1::Value instant = MakeValue(v1::VALUE_TYPE_TIMESTAMP, "2024-01-31 08:00:00+01:00");
  EXPECT_EQ(oracle.Literal(instant), " TIMESTAMP '2024-01-31 07:00:00 +00:00' ");
  EXPECT_EQ(oracle.Quote(oracle.TemporaryTable("stage")), R"("ORA$PTT_STAGE")");
  EXPECT_EQ(oracle.TypeName(**ParseSqlType("v", "numeric(12,2)")), "NUMBER(12,2)");
  EXPECT_EQ(microsoft.QuoteName("a]b"), "[a]]b]");
  EXPECT_EQ(microsoft.Literal(TextValue("ğ'\\")), " N'ğ''\\' ");
  EXPECT_EQ(microsoft.Literal(TextValue("a\\\nb\\\r\nc")), " N'a\\\\\n\nb\\\\\r\n\r\nc' ");
}

TEST(Drivers, SqlServerComparesTheKeysOfNewTablesExactly) {
  const Dialect& microsoft = *vendors::VendorOf("Microsoft SQL Server").dialect;
  const auto text = *ParseSqlType("v", "text");
  EXPECT_EQ(microsoft.TypeName(*text), "NVARCHAR(MAX) COLLATE Latin1_General_100_BIN2");
  EXPECT_EQ(microsoft.KeyTypeName(*text), "NVARCHAR(240) COLLATE Latin1_General_100_BIN2");
  const auto own = WithTraits(text, {.native_type = microsoft.KeyTypeName(*text)});
  EXPECT_EQ(microsoft.SameKey("a", "b", *own), "a = b AND a + N'.' = b + N'.'");
  const auto given = WithTraits(text, {.native_type = "varchar(9) COLLATE Turkish_CI_AS"});
  EXPECT_EQ(microsoft.SameKey("a", "b", *given), "a = b");
}

TEST(Drivers, OracleFindsWeirsOwnColumnsWithoutQuotes) {
  v1::Load load;
  load.set_mode(v1::LOAD_MODE_HISTORY);
  load.add_key("id");
  load.mutable_incremental()->set_column("id");
  const auto layout = LayOut(load, arrow::Schema({arrow::field("id", arrow::int64())}), nullptr,
                             *vendors::VendorOf("Oracle").dialect);
  ASSERT_TRUE(layout.ok());
  EXPECT_THAT(arrow::Schema(layout->columns).field_names(),
              ::testing::ElementsAre("ID", "VALID_FROM", "VALID_TO", "IS_CURRENT"));
  EXPECT_THAT(layout->primary_key, ::testing::ElementsAre("ID", "VALID_FROM"));
  EXPECT_EQ(layout->mapping.columns.back()->name(), "WEIR_MARK");
}

}  // namespace
}  // namespace weir::agent
