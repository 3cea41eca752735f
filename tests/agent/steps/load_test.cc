// Append and replace, and what holds for every mode.
#include <future>

#include "tests/agent/steps/workbench.h"

namespace weir::agent {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const std::string kAppend = "mode: LOAD_MODE_APPEND ";
const std::string kReplace = "mode: LOAD_MODE_REPLACE ";

using Loads = LoadBench;

TEST_P(Loads, ReplaceCreatesTheTableAndThenKeepsIt) {
  Erp("create table s (id int, price decimal(6,2), day date, note text);"
      "insert into s values (1, 1.50, '2024-02-29', ''), (2, null, null, null)");
  const v1::Result first = Load(kReplace);
  ASSERT_THAT(first, Succeeds());
  EXPECT_EQ(log_.find("pushed down as SQL: source") != std::string::npos, inside()) << log_;
  EXPECT_EQ(Target(), "1|1.50|2024-02-29|; 2|NULL|NULL|NULL");
  EXPECT_EQ(first.rows().read(), 2);
  EXPECT_EQ(first.rows().written(), 2);
  EXPECT_THAT(first.reads(), ::testing::ElementsAre("erp.s"));
  EXPECT_THAT(first.writes(), ::testing::ElementsAre("dw.t"));

  Dw("create unique index by_id on t (id)");
  Erp("delete from s where id = 1");
  EXPECT_THAT(Load(kReplace), Succeeds());
  Erp("insert into s (id) values (3), (3)");
  const v1::Result failed = Load(kReplace);
  EXPECT_EQ(failed.status(), v1::STATUS_FAILED);
  EXPECT_EQ(failed.rows().written(), 0);
  EXPECT_EQ(Target("id"), "2");
}

TEST_P(Loads, ALowLogLevelLeavesOutTheNotes) {
  Erp("create table s (id int); insert into s values (1)");
  const auto context = Context(Step(kAppend));
  context->mutable_assignment().set_log_level(2);
  ASSERT_THAT(RunAssignment(*context), Succeeds());
  EXPECT_THAT(context->log(), Not(HasSubstr("created")));
  Dw("drop table t");
  ASSERT_THAT(Load(kAppend), Succeeds());
  EXPECT_THAT(log_, HasSubstr("created"));
}

TEST_P(Loads, ColumnsMatchByName) {
  Erp(R"(create table s (" B " int, "A" int, extra int); insert into s values (2, 1, 9))");
  Dw("create table t (a int, b int, c text default 'x')");
  EXPECT_THAT(Load(kAppend), FailsWith("'extra' has no home"));
  EXPECT_THAT(Load(kAppend + "drop: 'extar'"), FailsWith("did you mean 'extra'"));
  EXPECT_THAT(Load(kAppend + "drop: 'EXTRA'"), Succeeds());
  EXPECT_EQ(Target(), "1|2|x");
  EXPECT_THAT(Load(kAppend + "drop: 'extra' drop: 'b'"), Succeeds());
  EXPECT_THAT(log_, HasSubstr("the source lacks b, so"));
}

TEST_P(Loads, AnAppendHappensOnceForItsMarker) {
  Erp("create table s (id int); insert into s values (1), (2)");
  const std::string attempt = Step(kAppend) + "marker: 'm'";
  auto twin = std::async(std::launch::async, [&] { return RunAssignment(*Context(attempt)); });
  EXPECT_THAT(Run(attempt), Succeeds());
  EXPECT_THAT(twin.get(), Succeeds());
  EXPECT_THAT(Load(kAppend), Succeeds());
  Erp("drop table s");
  EXPECT_EQ(Run(attempt).rows().written(), 2);
  EXPECT_THAT(log_, HasSubstr("already appended"));
  EXPECT_EQ(Target(), "1; 1; 2; 2");
  Dw("update weir_state set version = '2'");
  EXPECT_THAT(Run(attempt), FailsWith("newer weir"));
}

TEST_P(Loads, AnEmptySourceDeletesNothingByAccident) {
  Erp("create table s (id int)");
  EXPECT_THAT(Load(kReplace), Succeeds());
  EXPECT_THAT(Load(kReplace), Succeeds());
  Dw("insert into t values (1)");
  EXPECT_THAT(Load(kReplace), FailsWith("allow_empty"));
  EXPECT_THAT(Load(kReplace + "where: 'id = 1'"), FailsWith("allow_empty"));
  EXPECT_THAT(Load("mode: LOAD_MODE_MERGE key: 'id' deletes: true"), FailsWith("allow_empty"));
  folder_.Write("empty.csv", "");
  EXPECT_THAT(Run(Step(kReplace, "file: 'empty.csv'")), FailsWith("allow_empty"));
  EXPECT_THAT(Load(kReplace + "where: 'id = 2'"), Succeeds());
  EXPECT_EQ(Target(), "1");
  EXPECT_THAT(Load(kReplace + "allow_empty: true"), Succeeds());
  EXPECT_EQ(Target(), "");
}

TEST_P(Loads, ASliceIsReplacedAndNoRowLeavesIt) {
  Erp("create table s (store int, n int); insert into s values (1, 10), (2, 20)");
  Dw("create table t (store int, n int); insert into t values (1, 1), (3, 3), (null, 4)");
  Set("stores", ListValue("1, 2"));
  EXPECT_EQ(Load(kReplace + "where: 't.store in (${stores}) -- two'").rows().deleted(), 1);
  EXPECT_THAT(Load(kReplace + "where: 'store = 1'"), FailsWith("store = 2, n = 20"));
  Erp("insert into s values (null, 30)");
  EXPECT_THAT(Load(kReplace + "where: 'store < 3'"), FailsWith("store = NULL"));
  EXPECT_EQ(Target("n"), "3; 4; 10; 20");
}

TEST_P(Loads, SlicesLoadAtOnceIntoATableThatIsMissing) {
  Erp("create table s (store int); insert into s values (0), (1), (1), (2)");
  std::vector<std::future<v1::Result>> loads;
  for (int i = 0; i < 6; ++i) {
    const std::string slice = absl::StrCat("store = ", i % 3);
    const std::string step = Step(absl::StrCat(kReplace, "where: '", slice, "'"),
                                  "connection: 'erp' query: 'select * from s where " + slice + "'");
    loads.push_back(
        std::async(std::launch::async, [this, step] { return RunAssignment(*Context(step)); }));
  }
  for (auto& load : loads) EXPECT_THAT(load.get(), Succeeds());
  EXPECT_EQ(Target(), "0; 1; 1; 2");
}

TEST_P(Loads, SlicesThatOverlapDoubleNothing) {
  Erp("create table s (store int); insert into s values (0), (1), (2), (3)");
  Dw("create table t (store int)");
  if (kind().name == "postgres") {
    // So that all are writing at once.
    Dw("create function slow() returns trigger language plpgsql as "
       "'begin perform pg_sleep(0.05); return null; end';"
       "create trigger slow after insert on t execute function slow()");
  }
  const std::string merge = "mode: LOAD_MODE_MERGE key: 'store' ";
  for (const std::string& mode : {kReplace, merge}) {
    Dw("delete from t");
    std::vector<std::future<v1::Result>> loads;
    for (const std::string slice : {"store < 2", "store in (1, 2)", "store > 0", "store >= 0"}) {
      const std::string step =
          Step(absl::StrCat(loads.empty() ? kReplace : mode, "where: '", slice, "'"),
               "connection: 'erp' query: 'select * from s where " + slice + "'");
      loads.push_back(
          std::async(std::launch::async, [this, step] { return RunAssignment(*Context(step)); }));
    }
    for (auto& load : loads) EXPECT_THAT(load.get(), Succeeds());
    EXPECT_EQ(Target(), "0; 1; 2; 3") << mode;
  }
}

TEST_P(Loads, NothingIsRoundedAndRejectsSayWhy) {
  Erp("create table s (id bigint, price decimal(12,4)); insert into s values (1, 1.5)");
  Dw("create table t (id int not null, price decimal(6,2))");
  EXPECT_THAT(Load(kReplace), Succeeds());
  for (const char* row : {"(2, 0.001)", "(3, 10000)", "(null, 1)"}) {
    Erp(absl::StrCat("delete from s; insert into s values (5, 2.5), ", row));
    EXPECT_THAT(Load(kReplace), FailsWith("row 2: column")) << row;
  }
  EXPECT_EQ(Target(), "1|1.50");

  Erp("insert into s values (6, 0.001)");
  const std::string to_file = kReplace + "rejects { to { file: 'bad.csv' } max: ";
  EXPECT_THAT(Load(to_file + "1 }"), FailsWith("rejects.max"));
  EXPECT_EQ(Target(), "1|1.50");
  EXPECT_EQ(folder_.Lines("bad.csv").size(), 3);
  const v1::Result result = Load(to_file + "2 }");
  EXPECT_EQ(result.status(), v1::STATUS_WARNING) << result.error();
  EXPECT_EQ(result.rows().read(), 3);
  EXPECT_EQ(result.rows().rejected(), 2);
  EXPECT_EQ(Target(), "5|2.50");
  EXPECT_EQ(folder_.Lines("bad.csv").front(), "id,price,reject_reason,reject_file,reject_line");
  EXPECT_EQ(std::filesystem::status(folder_ / "bad.csv").permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);

  for (const std::string connection : {"dw", "erp"}) {
    const std::string table = "bad_" + connection;
    EXPECT_EQ(Load(absl::StrCat(kReplace, "rejects { to { connection: '", connection, "' table: '",
                                table, "' } }"))
                  .status(),
              v1::STATUS_WARNING);
    EXPECT_EQ(Ask(connection, "select line, data from " + table + " where reason like '%price%'"),
              R"(3|{"id":"6","price":"0.0010"})");
  }
  Erp("delete from s where id is null or id = 6");
  EXPECT_THAT(Load(to_file + "0 }"), Succeeds());
  EXPECT_EQ(folder_.Lines("bad.csv").size(), 1);
}

TEST_P(Loads, ASourceMayReadItsOwnTarget) {
  Dw("create table t (n int); insert into t values (1), (2); create view v as select * from t");
  for (const char* value : {"n + 1", "cast(n + 1 as text)"}) {
    const std::string from = absl::StrCat("connection: 'dw' query: 'select ", value, " n from v;'");
    EXPECT_THAT(Run(Step(kReplace, from)), Succeeds());
  }
  EXPECT_THAT(Run(Step(kAppend, "connection: 'dw' table: 't'")), Succeeds());
  EXPECT_EQ(Target(), "3; 3; 4; 4");
}

TEST_P(Loads, CommitRowsStillChangesTheTargetAtOnce) {
  const std::string step =
      Step(kReplace + "tuning { commit_rows: 2 batch_rows: 3 buffer: 1 }", "file: 'a.csv'");
  folder_.Write("a.csv", "Id\n1\n2\n3\n4\n5\n");
  EXPECT_THAT(Run(step), Succeeds());
  folder_.Write("a.csv", "id\n6\n7\n8\n9\n10\nx\n");
  EXPECT_THAT(Run(step), FailsWith("a.csv:7"));
  EXPECT_EQ(Target("id"), "1; 2; 3; 4; 5");
}

TEST_P(Loads, EachFileIsLoadedOnce) {
  const std::string step = Step(kAppend, "file: 'in/*.csv' new_only: true");
  EXPECT_THAT(Run(step), FailsWith("in"));
  std::filesystem::create_directory(folder_ / "in");
  EXPECT_THAT(Run(step), Succeeds());
  folder_.Write("in/b.csv", "id\n1\n");
  EXPECT_THAT(Run(step), Succeeds());
  folder_.Write("in/a.csv", "id\nx\n");
  EXPECT_THAT(Run(step), FailsWith("in/a.csv:2"));
  folder_.Write("in/a.csv", "id\n2\n");
  EXPECT_THAT(Run(Step(kAppend, "file: 'in/*.csv' new_only: true stable_for { seconds: 60 }")),
              Succeeds());
  EXPECT_EQ(Target(), "1");
  folder_.Write("in/b.csv", "id\n1\n");
  EXPECT_THAT(Run(step), Succeeds());
  EXPECT_THAT(Run(step), Succeeds());
  EXPECT_EQ(Target(), "1; 2");
  folder_.Write("in/b.csv", "id\n3\n");
  EXPECT_THAT(Run(step), FailsWith("in/b.csv has changed"));
  Dw("drop table t");
  EXPECT_THAT(Run(step), Succeeds());
  EXPECT_EQ(Target(), "2; 3");
}

TEST_P(Loads, MoreFilesThanOneStatementNamesAreEachLoadedOnce) {
  const std::string step = Step(kAppend, "file: 'in/*.csv' new_only: true");
  for (int id = 1; id <= 600; ++id) {
    folder_.Write(absl::StrCat("in/", id, ".csv"), absl::StrCat("id\n", id, "\n"));
  }
  EXPECT_EQ(Run(step).rows().written(), 600);
  folder_.Write("in/last.csv", "id\n601\n");
  EXPECT_EQ(Run(step).rows().written(), 1);
}

TEST_P(Loads, AFileThatIsStillBeingWrittenKeepsItsRows) {
  folder_.Write("in/a.csv", "id\n1\n");
  folder_.Write("in/b.csv", "id\n2\n");
  ASSERT_THAT(Run(Step(kReplace, "file: 'in/*.csv'")), Succeeds());
  std::filesystem::last_write_time(
      folder_ / "in/a.csv", std::filesystem::file_time_type::clock::now() - std::chrono::hours(2));
  for (const char* mode :
       {"mode: LOAD_MODE_REPLACE", "mode: LOAD_MODE_MERGE key: 'id' deletes: true"}) {
    EXPECT_THAT(Run(Step(mode, "file: 'in/*.csv' stable_for { seconds: 3600 }")),
                FailsWith("in/b.csv changed in the last 1h"));
  }
  EXPECT_EQ(Target(), "1; 2");
}

TEST_P(Loads, ASourceThatDiesLeavesTheTargetAsItWas) {
  Dw("create table t (n bigint); insert into t values (0)");
  const std::string from =
      "connection: 'erp' query: 'with recursive s(i) as (select 1 union all select i + 1 from s "
      "where i < 3000) select abs(-9223372036854775807 - cast(i = 3000 as integer)) n from s'";
  EXPECT_THAT(Run(Step(kReplace + "tuning { batch_rows: 100 }", from)), Not(Succeeds()));
  EXPECT_EQ(Target(), "0");
}

INSTANTIATE_TEST_SUITE_P(, Loads, LoadBench::Routes(), LoadBench::RouteName);

using FileLoads = Workbench;

std::string ToFile(const std::string& mode, const std::string& marker = "") {
  return absl::StrCat("step { load { from { file: 'a.csv' } to { file: 'out/t.csv' } ", mode, "} }",
                      marker.empty() ? "" : "marker: '" + marker + "'");
}

TEST_F(FileLoads, AReplaceIsWhole) {
  folder_.Write("a.csv", "id,v\n1,a\n");
  EXPECT_THAT(Run(ToFile(kReplace + "drop: 'v'")), Succeeds());
  folder_.Write("a.csv", "id,v\n2,a\n3,b,c\n");
  EXPECT_THAT(Run(ToFile(kReplace)), FailsWith("a.csv:3"));
  folder_.Write("a.csv", "id,v\n");
  EXPECT_THAT(Run(ToFile(kReplace)), FailsWith("allow_empty"));
  EXPECT_EQ(folder_.Read("out/t.csv"), "id\n1\n");
  EXPECT_THAT(Run(ToFile(kReplace + "allow_empty: true")), Succeeds());
  EXPECT_THAT(Run(ToFile(kReplace)), Succeeds());
  EXPECT_EQ(folder_.Read("out/t.csv"), "id,v\n");
}

TEST_F(FileLoads, NoOutputOverwritesOrFeedsAnotherPartOfTheLoad) {
  const auto load = [&](std::string_view from, std::string_view to, std::string_view rejects) {
    return Run(absl::StrCat("step { load { from { file: '", from, "' } to { file: '", to, "' } ",
                            kReplace, "rejects { to { file: '", rejects, "' } } } }"));
  };
  folder_.Write("in/a.csv", "id\n1\n");
  EXPECT_THAT(load("in/a.csv", "t.csv", "./t.csv"), FailsWith("already writes"));
  EXPECT_THAT(load("in/a.csv", "t.csv", "in/../in/a.csv"), FailsWith("`rejects` also writes"));
  EXPECT_THAT(load("in/a.csv", "in/a.csv", "bad.csv"), Succeeds());
  EXPECT_THAT(load("in/*.csv", "in/all.csv", "bad.csv"), Succeeds());
  EXPECT_THAT(load("in/*.csv", "in/all.csv", "bad.csv"), FailsWith("`to` also writes"));
  for (const char* file : {"in/a.csv", "in/all.csv"}) EXPECT_EQ(folder_.Read(file), "id\n1\n");
}

TEST_F(FileLoads, AppendsTakeTurnsAndHappenOnce) {
  folder_.Write("a.csv", "id\n1\n");
  std::vector<std::future<v1::Result>> loads;
  for (const char* marker : {"a", "b", "a", "c", "b"}) {
    loads.push_back(std::async(std::launch::async, [this, marker] {
      return RunAssignment(*Context(ToFile(kAppend, marker)));
    }));
  }
  for (auto& load : loads) EXPECT_THAT(load.get(), Succeeds());
  EXPECT_EQ(folder_.Read("out/t.csv"), "id\n1\n1\n1\n");
}

TEST_F(FileLoads, AnAppendHappensOnceWhereverItCrashed) {
  const auto cut_off_the_line_break = [&] {
    const std::string journal = folder_.Read("out/.t.csv.weir");
    folder_.Write("out/.t.csv.weir", journal.substr(0, journal.size() - 1));
  };
  folder_.Write("a.csv", "id\n1\n");
  ASSERT_THAT(Run(ToFile(kAppend, "after the rename")), Succeeds());
  cut_off_the_line_break();
  EXPECT_THAT(Run(ToFile(kAppend, "after the rename")), Succeeds());
  EXPECT_EQ(folder_.Read("out/t.csv"), "id\n1\n");

  std::filesystem::create_hard_link(folder_ / "out/t.csv", folder_ / "old");
  ASSERT_THAT(Run(ToFile(kAppend, "before the rename")), Succeeds());
  cut_off_the_line_break();
  std::filesystem::rename(folder_ / "old", folder_ / "out/t.csv");
  EXPECT_THAT(Run(ToFile(kAppend, "before the rename")), Succeeds());
  EXPECT_EQ(folder_.Read("out/t.csv"), "id\n1\n1\n");
}

using LoadDetails = Workbench;

TEST_F(LoadDetails, DuckDbKeepsItsOwnTypesBetweenFiles) {
  Connect("a", "duckdb:a.duckdb");
  Connect("b", "duckdb:b.duckdb");
  Prepare("a", R"(create table t as select ['x,', null, ''] l, {'n': 1.10} s, interval 3 days i,
      'a'::enum('a', 'b') e, uuid() u, '{"a": 1.0}'::json j, '101'::bit b, map {1: 'a'} m,
      '2024-01-01 00:00:00.123456789'::timestamp_ns n, '2024-01-01'::timestamp_s w, null z,
      'infinity'::date d, '-infinity'::timestamptz t, '24:00:00'::time o, 'nan'::float f)");
  ASSERT_THAT(Run("step { load { from { connection: 'a' table: 't' } " + kReplace +
                  "to { connection: 'b' table: 'main.T' } } }"),
              Succeeds());
  for (const char* query : {"from t", "describe t"}) EXPECT_EQ(Ask("b", query), Ask("a", query));
}

TEST_F(LoadDetails, ManyBatchesArriveWholeAndInOrder) {
  Connect("a", "duckdb:a.duckdb");
  Connect("b", "duckdb:b.duckdb");
  Prepare("a", "create table t as select range id, md5(range::text) v from range(300000)");
  ASSERT_THAT(Run("step { load { from { connection: 'a' table: 't' } " + kReplace +
                  "to { connection: 'b' table: 't' } tuning { buffer: 1000000 } } }"),
              Succeeds());
  EXPECT_EQ(Ask("b", "select count(*), count(*) filter (id = rowid and v = md5(id::text)) from t"),
            "300000|300000");
}

TEST_F(LoadDetails, DuckDbNeedNotWriteNarrowRowsTwice) {
  Connect("a", "duckdb:a.duckdb");
  Connect("b", "duckdb:b.duckdb");
  const std::string query =
      "select hash(range) a, hash(-range) b, hash(range, 1) c, range d from range(600000)";
  ASSERT_THAT(Run("step { load { from { connection: 'a' query: '" + query + "' } " + kReplace +
                  "to { connection: 'b' table: 't' } } }"),
              Succeeds());
  EXPECT_EQ(Ask("b", "select count(*) from t where d = rowid"), "600000");
  EXPECT_EQ(Ask("b", "select free_blocks < used_blocks / 4 from pragma_database_size()"), "true");
}

TEST_F(LoadDetails, SheddingDuckDbsCacheKeepsTheRowsAndTheUsersLimit) {
  Connect("a", "duckdb:a.duckdb");
  Connect("b", "duckdb:b.duckdb?memory_limit=1GiB");
  Prepare("b", "create table t (v text, limits text default current_setting('memory_limit'))");
  ASSERT_THAT(Run("step { load { from { connection: 'a' query: \"select repeat(md5(range::text), "
                  "32) v from range(50000)\" } " +
                  kReplace + "to { connection: 'b' table: 't' } } }"),
              Succeeds());
  EXPECT_EQ(Ask("b", "select limits, count(distinct v) from t group by 1"), "1.0 GiB|50000");
}

TEST_F(LoadDetails, NumbersWithoutALimitStayExactAsText) {
  Connect("erp", testing::NewPostgresDatabase());
  Connect("dw", "duckdb:dw.duckdb");
  const std::string query = "select unnest('{1e40, 1.10, -1e-40}'::numeric[]) as n";
  for (const char* to : {"connection: 'dw' table: 't'", "file: 't.parquet'"}) {
    ASSERT_THAT(Run(absl::StrCat("step { load { from { connection: 'erp' query: \"", query, "\" } ",
                                 kReplace, "to { ", to, " } } }")),
                Succeeds());
  }
  for (const char* stored : {"from t", "from 't.parquet'"}) {
    EXPECT_EQ(Ask("dw", stored), Ask("erp", query));
  }
}

TEST_F(LoadDetails, ParquetIntervalsAreIntervalsAtAnyDepth) {
  Connect("dw", "duckdb:dw.duckdb");
  Prepare("dw", R"(create table s as select i, [{'i': i}] l, map {1: i} m
      from (values (interval '14 months 3 days 25:00:00.5'), (null)) v(i);
      create table t as from s limit 0; copy s to 's.parquet')");
  ASSERT_THAT(Run("step { load { from { file: 's.parquet' } " + kReplace +
                  "to { connection: 'dw' table: 't' } } }"),
              Succeeds());
  EXPECT_EQ(Ask("dw", "from t"), Ask("dw", "from s"));
}

TEST_F(LoadDetails, ParquetMayHoldTheEndOfTheDay) {
  Connect("dw", "duckdb:dw.duckdb");
  Prepare("dw",
          "copy (select time '24:00:00' as closes) to 's.parquet'; create table t (closes time)");
  ASSERT_THAT(Run("step { load { from { file: 's.parquet' } " + kReplace +
                  "to { connection: 'dw' table: 't' } } }"),
              Succeeds());
  EXPECT_EQ(Ask("dw", "from t"), "24:00:00");
}

TEST_F(LoadDetails, ANameThatPostgresWouldCutIsRefused) {
  Connect("dw", testing::NewPostgresDatabase());
  folder_.Write("a.csv", std::string(64, 'n') + "\n1\n");
  EXPECT_THAT(Run("step { load { from { file: 'a.csv' } " + kReplace +
                  "to { connection: 'dw' table: 't' } } }"),
              FailsWith("shorten it"));
}

TEST_F(LoadDetails, DuckDbRoundsNothingInsideAListOrStruct) {
  Connect("dw", "duckdb:dw.duckdb");
  Prepare("dw", "create table t (l decimal(5,2)[], s struct(n int, note text))");
  const auto load = [&](std::string_view rows) {
    folder_.Write("a.jsonl", rows);
    return Run("step { load { from { file: 'a.jsonl' } " + kAppend +
               "to { connection: 'dw' table: 't' } } }");
  };
  EXPECT_THAT(load(R"({"l": [1.234]})"), FailsWith("'1.234' would be rounded"));
  EXPECT_THAT(load(R"({"s": {"n": 1.5, "note": "x"}})"), FailsWith("column s"));
  EXPECT_THAT(load(R"({"l": [1.20, 1e1, null], "s": {"n": -2.0, "note": "v\"0.125"}} {"l": null})"),
              Succeeds());
  EXPECT_EQ(Ask("dw", "select l[1], l[2], s.n from t"), "1.20|10.00|-2; NULL|NULL|NULL");
}

class DuckDbText : public Workbench {
 protected:
  // Of the value `json`, into a column of `type`.
  v1::Result Load(std::string_view type, std::string_view json) {
    Connect("dw", "duckdb:dw.duckdb");
    Prepare("dw", absl::StrCat("create or replace table t (v ", type, ")"));
    folder_.Write("a.jsonl", absl::StrCat("{\"v\": ", json, "}"));
    return Run("step { load { from { file: 'a.jsonl' } " + kAppend +
               "to { connection: 'dw' table: 't' } } }");
  }
};

TEST_F(DuckDbText, WhatWouldBeRoundedOrCutIsRefused) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"interval", R"("00:00:01.1234567")"},
      {"interval", R"("1 day 1.0000005 seconds")"},
      {"interval", R"("1.5 us")"},
      {"interval", R"("0.0015 ms")"},
      {"interval", R"("1.1 years")"},
      {"interval", R"("1.01 months")"},
      {"interval", R"("01:00:00 ago")"},
      {"interval", R"("1 day 2")"},
      {"timetz", R"("08:00:00.1234567+01")"},
      {"timestamp_ns", R"("2024-01-31 08:00:00.1234567891")"},
      {"interval[]", R"(["0.1234567 s"])"},
      {"struct(f float, n int)", R"({"f": 0.5, "n": 1.5})"},
      {"struct(d double, n int)", R"({"n": 1.5, "d": 1.5})"},
      {"float[]", "[16777217]"},
      {"double[]", "[9007199254740993]"},
      {"decimal(5,2)[][]", R"([[1], ["1.234"]])"},
      {"map(decimal(3,1), int)", R"({"1.25": 1})"},
      {"union(n int, s text)[]", R"([{"n": 1.5}])"},
      {R"sql(struct("a, ""b" enum(')', 'x'), "c d" int[1]))sql",
       R"({"a, \"b": "x", "c d": [0.5]})"},
      {"date[]", R"(["2024-01-31 08:00:00"])"},
      {"timestamp[]", R"(["2024-01-31 08:00:00.1234567"])"},
      {"boolean[]", "[2]"},
      {"blob[]", R"(["\\xAA"])"},
      {"json[]", R"([{"a": 0.12345678901234567890123}])"},
  };
  for (const auto& [type, json] : cases) {
    EXPECT_THAT(Load(type, json), FailsWith("would be rounded or changed")) << type << " " << json;
    EXPECT_EQ(Ask("dw", "select count(*) from t"), "0");
  }
}

TEST_F(DuckDbText, WhatFitsArrivesExactly) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"interval", R"("1 day -01:00:00.1234560")", "1 day -01:00:00.123456"},
      {"interval", R"("1.25 years 1.5 days 0.001 ms")", "1 year 3 months 1 day 12:00:00.000001"},
      {"interval", R"("1.5 hours ago")", "-01:30:00"},
      {"decimal(38,3)[]", "[1234567890123456.789, -5e-1]", "[1234567890123456.789, -0.500]"},
      {"bigint[]", "[9007199254740993.0, 0, null]", "[9007199254740993, 0, NULL]"},
      {"float[]", "[0.1, 0.10000000149011612]", "[0.1, 0.1]"},
      {"text[]", "[0.12345678901234567890123]", "[0.12345678901234567890123]"},
      {"struct(f float, n int, b boolean)", R"({"n": 2e0, "b": 1, "f": 1.5})",
       "{'f': 1.5, 'n': 2, 'b': true}"},
      {"map(int, date[])", R"({"1": ["2024-01-31 00:00:00"], "2": []})", "{1=[2024-01-31], 2=[]}"},
  };
  for (const auto& [type, json, stored] : cases) {
    EXPECT_THAT(Load(type, json), Succeeds()) << type << " " << json;
    EXPECT_EQ(Ask("dw", "select v::text from t"), stored);
  }
}

TEST_F(LoadDetails, ATablesColumnsShowThatAFileHasNoHeader) {
  Connect("dw", "duckdb:dw.duckdb");
  Prepare("dw", "create table t (name text, city text)");
  folder_.Write("a.csv", "Ann,Oslo\nBo,Rome\n");
  EXPECT_THAT(Run("step { load { from { file: 'a.csv' } " + kAppend +
                  "to { connection: 'dw' table: 't' } } }"),
              FailsWith("`header: false`"));
}

TEST_F(LoadDetails, DuckDbsCollationHidesNoChange) {
  Connect("dw", "duckdb:dw.duckdb");
  Prepare("dw", "create table t (id int, v text collate nocase); insert into t values (1, 'a')");
  for (const auto& [row, options] :
       {std::pair("1,A", "mode: LOAD_MODE_MERGE key: 'id'"),
        {"1,a", "mode: LOAD_MODE_APPEND incremental { column: 'id' }"}}) {
    folder_.Write("a.csv", absl::StrCat("id,v\n", row));
    EXPECT_THAT(Run(absl::StrCat("step { load { from { file: 'a.csv' } ", options,
                                 " to { connection: 'dw' table: 't' } } }")),
                Succeeds());
  }
  EXPECT_EQ(Ask("dw", "select v from t order by rowid"), "A; a");
}

TEST_F(LoadDetails, SqliteRoundsNothing) {
  Connect("db", "sqlite:a.db");
  const std::string load =
      "step { load { from { file: 'a.csv' } " + kAppend + "to { connection: 'db' table: 't' } } }";
  folder_.Write("a.csv", "n\n12345678901234567.89\n1.50\n");
  EXPECT_THAT(Run(load), Succeeds());
  EXPECT_EQ(Ask("db", "select n, typeof(n) from t"), "12345678901234567.89|text; 1.50|real");
  Prepare("db", "drop table t; create table t (n numeric)");
  EXPECT_THAT(Run(load), FailsWith("SQLite would change"));
}

TEST_F(LoadDetails, TheSlowSideIsNamedAndAFailureDoesNotWaitForIt) {
  Connect("erp", testing::NewPostgresDatabase());
  Connect("dw", "duckdb:dw.duckdb");
  const auto load = [&](const std::string& query) {
    return Run("step { load { from { connection: 'erp' query: '" + query + "' } " + kAppend +
               "to { connection: 'dw' table: 't' } } }");
  };
  const v1::Result slow = load("select 1 as id from pg_sleep(0.5)");
  EXPECT_EQ(slow.rows().bottleneck(), "source");
  EXPECT_GE(slow.rows().source_seconds(), 0.4);
  EXPECT_THAT(slow.rows().advice(), HasSubstr("query"));
  EXPECT_THAT(load("select 1 as other from pg_sleep(1000)"), FailsWith("no home"));
}

}  // namespace
}  // namespace weir::agent
