#include <future>

#include "absl/strings/escaping.h"
#include "tests/agent/steps/workbench.h"

namespace weir::agent {
namespace {

using ::testing::HasSubstr;

constexpr const char* kEndless =
    "with recursive n(i) as (select 1 union all select i + 1 from n where i < 2000000000) "
    "select count(*) from n";

class SqlStep : public Workbench, public ::testing::WithParamInterface<DatabaseKind> {
 protected:
  SqlStep() { Connect("dw", GetParam().new_url()); }

  v1::Result Sql(const std::string& query, const std::string& more = "") {
    return Run(absl::StrCat("step { sql { connection: 'dw' query: '", absl::CEscape(query), "' ",
                            more, " } }"));
  }
  std::string Ask(const std::string& sql) const { return Workbench::Ask("dw", sql); }
};

TEST_P(SqlStep, AValueIsNeverCode) {
  const std::string who = R"(O'Brien "x"; drop table t; $$ \' ${n} -- é)";
  Set("who", TextValue(who));
  Set("n", IntValue(-2));
  ASSERT_THAT(Sql("create table t (a text, b text, n int);"
                  "insert into t values (${who}, '${who}', 5-${n}); -- ${nothing}\n"
                  "create view v as select * from t /* ; ' */ where a = ${who};"),
              Succeeds());
  EXPECT_EQ(Ask("select * from v"), absl::StrCat(who, "|", who, "|7"));
  EXPECT_EQ(Ask("select '<${who}> ''${n}'' $${n} ${'"), absl::StrCat("<", who, "> '-2' ${n} ${"));
}

TEST_P(SqlStep, ListsAndNames) {
  Set("some", ListValue("1, 3"));
  Set("none", ListValue(""));
  Set("codes", ListValue("007, 12"));
  Set("year", IntValue(2024));
  Set("name", MakeValue(v1::VALUE_TYPE_IDENTIFIER, R"(t "2024")"));
  Prepare("dw",
          "create table ${name} (n int, code text);"
          "insert into ${name} values (1, '007'), (2, '12'), (3, '7'), (null, null)");
  const auto count = [&](const std::string& condition) {
    return Ask(R"(select count(*) from "t ""${year}""" where )" + condition);
  };
  EXPECT_EQ(count("n in (${some})"), "2");
  EXPECT_EQ(count("code in (${codes})"), "2");
  EXPECT_EQ(count("n in (${none})"), "0");
  EXPECT_EQ(count("n not in ( ${none} )"), "4");
  EXPECT_EQ(count("not (code in (${none})) and 1 = 1"), "4");
  EXPECT_EQ(count("n in (${none}, 2, ${none})"), "1");
  EXPECT_EQ(count("n not in (${none}, ${none})"), "4");
  EXPECT_THAT(Ask("select * from t_${year}"), HasSubstr("double quotes"));
  EXPECT_THAT(Ask("select ${yaer}"), HasSubstr("year"));
}

TEST_P(SqlStep, AListMayBeLongerThanADatabaseBinds) {
  v1::Value list = ListValue("");
  for (int i = 0; i < 70'000; ++i) *list.add_items() = IntValue(i);
  Set("list", list);
  EXPECT_EQ(Ask("select 1 where 69999 in (${list})"), "1");
}

TEST_P(SqlStep, StatementsAreOneTransactionUnlessToldOtherwise) {
  Prepare("dw", "create table t (n int)");
  const std::string script = "insert into t values (1);\n\ninsert into nowhere values (2)";
  EXPECT_THAT(Sql(script), FailsWith("line 3"));
  EXPECT_EQ(Ask("select * from t"), "");
  EXPECT_THAT(Sql(script, "transaction: false"), FailsWith("nowhere"));
  EXPECT_EQ(Ask("select * from t"), "1");
  EXPECT_THAT(Sql("begin; insert into t values (2); commit; insert into t values (3); rollback"),
              Succeeds());
  EXPECT_THAT(Sql("begin; delete from t", "transaction: false"), FailsWith("no COMMIT"));
  EXPECT_THAT(Sql("delete from t; select 'open"), FailsWith("never closed"));
  EXPECT_EQ(Ask("select * from t order by 1"), "1; 2");
}

TEST_P(SqlStep, ARollbackToASavepointKeepsWhatCameBefore) {
  if (GetParam().name == "duckdb") GTEST_SKIP() << "it has no savepoints";
  Prepare("dw", "create table t (n int)");
  for (const std::string back : {"rollback to s", "rollback\nto s", "ROLLBACK TO\tSAVEPOINT s"}) {
    Prepare("dw", "delete from t");
    EXPECT_THAT(Sql("insert into t values (1); savepoint s; insert into t values (2);" + back +
                    "; insert into t values (3)"),
                Succeeds());
    EXPECT_EQ(Ask("select * from t order by 1"), "1; 3") << back;
  }
}

TEST_P(SqlStep, IntoTakesTheFirstRowOfTheLastStatement) {
  const v1::Result result =
      Sql("create table t (n int, d date); insert into t values (2, null), (1, '2024-02-29');"
          "select * from t order by n",
          "into: ['n', 'd']");
  ASSERT_THAT(result, Succeeds());
  EXPECT_EQ(result.variables(0).value().type(), v1::VALUE_TYPE_INT);
  EXPECT_EQ(result.variables(1).value().type(), v1::VALUE_TYPE_DATE);
  EXPECT_EQ(result.variables(1).value().text(), "2024-02-29");
  EXPECT_TRUE(IsNull(Sql("select n from t where n > 2", "into: 'n'").variables(0).value()));
  EXPECT_THAT(Sql("select 1", "into: ['a', 'b']"), FailsWith("1 column"));
}

TEST_P(SqlStep, APublishedFileNamesItsLine) {
  v1::PublishedFile& file = *common_.add_files();
  file.set_name("sql/a.sql");
  file.set_content("\xEF\xBB\xBFselect 1;\r\nselect nothing;\r\n");
  EXPECT_THAT(Run("step { sql { connection: 'dw' file: './sql/a.sql' } }"), FailsWith("a.sql:2"));
}

TEST_P(SqlStep, ACancelledStatementEndsAndLeavesNothing) {
  Prepare("dw", "create table t (n int)");
  const auto context = Context(absl::StrCat(
      "step { sql { connection: 'dw' query: 'insert into t values (1); ", kEndless, "' } }"));
  auto running = std::async(std::launch::async, [&] { return RunAssignment(*context); });
  ASSERT_EQ(running.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  context->Cancel();
  EXPECT_EQ(running.get().status(), v1::STATUS_CANCELLED);
  EXPECT_EQ(Ask("insert into t values (2); select * from t"), "2");
}

TEST_P(SqlStep, WritersTakeTurns) {
  Prepare("dw", "create table t (n int); insert into t values (0)");
  std::vector<std::future<void>> writers(4);
  for (auto& writer : writers) {
    writer = std::async(std::launch::async, [&] {
      for (int i = 0; i < 5; ++i) Prepare("dw", "update t set n = n + 1");
    });
  }
  writers.clear();
  EXPECT_EQ(Ask("select n from t"), "20");
}

TEST_P(SqlStep, UntilAndForEach) {
  Prepare("dw", "create table t (store int, sales int)");
  const std::string until = "step { until { connection: 'dw' query: 'select 1 from t' } }";
  EXPECT_FALSE(Run(until).holds());
  Prepare("dw", "insert into t values (1, 5), (2, 3), (3, 2), (4, null)");
  EXPECT_TRUE(Run(until).holds());

  const std::string each = "for_each { connection: 'dw' query: 'select * from t order by 1' ";
  EXPECT_EQ(Run(each + "}").items_size(), 4);
  const v1::Result groups = Run(each + "balance: 2 }");
  ASSERT_EQ(groups.items_size(), 2) << groups.error();
  EXPECT_EQ(ValueText(groups.items(0)), "1,4");
  EXPECT_EQ(ValueText(groups.items(1)), "2,3");
  EXPECT_THAT(log_, HasSubstr("group 2: 2 items, weight 5"));

  Prepare("dw", "insert into t values (5, -9)");
  EXPECT_EQ(Run(each + "balance: 1 }").weights(0), 10);
  Prepare("dw", "insert into t values (1, 4)");
  EXPECT_THAT(Run(each + "balance: 2 }"), FailsWith("gives '1' twice"));
  Prepare("dw", "update t set store = null where sales = 4");
  EXPECT_THAT(Run(each + "balance: 2 }"), FailsWith("a NULL item"));
}

INSTANTIATE_TEST_SUITE_P(, SqlStep, ::testing::ValuesIn(DatabaseKinds()),
                         ::testing::PrintToStringParamName());

using Sql = Workbench;

TEST_F(Sql, DuckDbHandsOverNoItemsPastTheirLimit) {
  Connect("duck", "duckdb:items.duckdb");
  const auto items = [&](std::string_view query) {
    return Run(absl::StrCat("for_each { connection: 'duck' query: \"", query, "\" }"));
  };
  // Had the rows been handed over, the first would be refused for its own size.
  EXPECT_THAT(items("select repeat('x', 2000000) || i from range(40) t(i)"), FailsWith("64 MiB"));
  EXPECT_THAT(items("select repeat('x', 2000000)"), FailsWith("1 MiB for a variable"));

  const v1::Result sorted = items("select i, null, [i] from range(200000) t(i) order by i desc");
  ASSERT_EQ(sorted.items_size(), 200'000) << sorted.error();
  int next = sorted.items_size();
  for (const v1::Value& item : sorted.items()) ASSERT_EQ(item.text(), absl::StrCat(--next));
}

TEST_F(Sql, UntilAFileMatches) {
  const std::string until = "step { until { file: 'in/*.csv' } }";
  EXPECT_THAT(Run(until), Succeeds());
  EXPECT_FALSE(Run(until).holds());
  folder_.Write("in/a.csv", "");
  EXPECT_TRUE(Run(until).holds());
}

TEST_F(Sql, ValuesInPostgresBlocksAndTypedConstants) {
  Connect("pg", testing::NewPostgresDatabase());
  const std::string who = R"($b$'; drop table t; \)";
  Set("who", TextValue(who));
  Set("n", IntValue(3));
  Set("today", GuessValue("2024-03-01"));
  EXPECT_EQ(Ask("pg", R"(create table t (v text);
      do $b$ begin insert into t values (${who}); execute 'insert into t values (${who})'; end $b$;
      create function f() returns int begin atomic select case when true then ${n} end; end;
      select count(*), f(), $$a;${n}$$, E'\';${n}' from t where v = ${who})"),
            "2|3|a;3|';3");
  EXPECT_EQ(Ask("pg", "select (date '${today}' - interval '${n} days')::date, ${today} - ${n}"),
            "2024-02-27|2024-02-27");
}

TEST_F(Sql, SqliteTriggersAndBracketNames) {
  Connect("db", "sqlite:a.db");
  EXPECT_EQ(Ask("db", R"(create table [a;'] (n); create table log (n);
      create trigger copy after insert on [a;'] begin insert into log values (new.n); end;
      insert into `a;'` values (1), ('x'), (2.5); select * from log)"),
            "1; x; 2.5");
}

TEST_F(Sql, DuckDbPathsAreRelativeToTheWorkFolder) {
  Connect("dw", "duckdb:data/dw.duckdb?threads=1");
  Set("name", TextValue("out"));
  Prepare("dw", "copy (select 7 as n) to '${name}.csv'");
  EXPECT_EQ(folder_.Read("out.csv"), "n\n7\n");
  EXPECT_EQ(Ask("dw", "from '${name}.csv', read_csv('*.csv')"), "7|7");
  // The file is closed, and so complete.
  EXPECT_FALSE(folder_.Has("data/dw.duckdb.wal"));
}

TEST_F(Sql, DuckDbLosesNoCommitToAnAttachment) {
  for (const std::string name : {"a", "b", "c"}) Connect(name, "duckdb:" + name + ".duckdb");
  Prepare("c", "create table t (n int)");
  const auto insert_often = [this](const std::string& connection, const std::string& sql) {
    return std::async(std::launch::async, [=, this] {
      for (int i = 0; i < 4; ++i) Prepare(connection, sql);
    });
  };
  const std::array writers = {
      insert_often("c", "insert into t values (1)"),
      insert_often("a", "attach 'c.duckdb'; insert into c.t values (1)"),
      insert_often("a", "attach './c.duckdb'; insert into c.t values (1)"),
      insert_often("b", "attach or replace 'duckdb:c.duckdb' as x; insert into x.t values (1)")};
  for (const auto& writer : writers) writer.wait();
  EXPECT_EQ(Ask("c", "select count(*) from t"), "16");
  EXPECT_THAT(Ask("c", "attach 'c.duckdb' as again"), HasSubstr("own file"));
}

TEST_F(Sql, DuckDbShowsEveryTypeExactly) {
  Connect("dw", "duckdb:dw.duckdb");
  common_.set_timezone("America/Sao_Paulo");
  EXPECT_EQ(Ask("dw", R"(select [1, 2], {'a': 'b'}, interval 3 days, 'a'::enum('a'), null,
      (2 ** 100)::uhugeint, '2024-01-01 00:00:00.123456789'::timestamp_ns, sum(1),
      '2024-01-01 00:00'::timestamptz, 'infinity'::date, '08:00:00+02'::timetz)"),
            R"([1,2]|{"a":"b"}|3 days|a|NULL|1267650600228229401496703205376|)"
            "2024-01-01 00:00:00.123456789|1|2024-01-01 03:00:00+00:00|infinity|08:00:00+02");
}

TEST_F(Sql, ALongAnswerComesInPiecesAndALateErrorIsNotAnEnd) {
  Connect("dw", "duckdb:dw.duckdb");
  const auto context = Context(
      "question { sql { connection: 'dw' query: 'select md5(range::text) from range(100000)' } }");
  ASSERT_THAT(RunAssignment(*context), Succeeds());
  EXPECT_EQ(context->rows().size(), 4);
  EXPECT_THAT(
      Run("step { sql { connection: 'dw' query: 'select if(range < 900000, 1, error(\\'late\\')) "
          "from range(1000000)' into: 'n' } }"),
      FailsWith("late"));
}

TEST_F(Sql, AServersConnectionIsUsedAgainButForgetsAll) {
  Connect("pg", testing::NewPostgresDatabase());
  const std::string process = Ask("pg", "set work_mem = '77MB'; select pg_backend_pid()");
  EXPECT_EQ(Ask("pg", "select pg_backend_pid(), current_setting('work_mem') = '77MB'"),
            process + "|false");
  testing::RestartPostgres();
  EXPECT_EQ(Ask("pg", "select 1"), "1");
}

}  // namespace
}  // namespace weir::agent
