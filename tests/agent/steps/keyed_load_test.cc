// Merge, history and incremental loads.
#include <random>

#include "tests/agent/steps/workbench.h"

namespace weir::agent {
namespace {

const std::string kMerge = "mode: LOAD_MODE_MERGE key: 'id' ";
const std::string kHistory = "mode: LOAD_MODE_HISTORY key: 'id' ";
constexpr const char* kCurrent = "case when is_current then 'now' else 'was' end";

using KeyedLoads = LoadBench;

TEST_P(KeyedLoads, MergeTouchesOnlyWhatChanged) {
  Erp("create table s (id int, city text); insert into s values (1, 'a'), (2, null), (3, 'c')");
  const std::string merge = kMerge + "surrogate: 'k' deletes: true";
  ASSERT_THAT(Load(merge), Succeeds());
  Erp("update s set city = 'A' where id = 1; delete from s where id = 3");
  const v1::RowCounts rows = Load(merge).rows();
  EXPECT_EQ(std::tuple(rows.inserted(), rows.updated(), rows.deleted()), std::tuple(0, 1, 1));
  // The deleted row's surrogate is not given again.
  Erp("insert into s values (4, 'd')");
  EXPECT_EQ(Load(merge).rows().written(), 1);
  EXPECT_EQ(Target(), "1|1|A; 2|2|NULL; 4|4|d");

  Erp("insert into s values (4, 'e')");
  EXPECT_THAT(Load(merge), FailsWith("same key: id = 4"));
  Erp("update s set id = null where city = 'e'");
  EXPECT_THAT(Load(merge), FailsWith("column id"));
  EXPECT_THAT(Load("mode: LOAD_MODE_MERGE key: 'di'"), FailsWith("key: unknown column"));
}

TEST_P(KeyedLoads, DeletesStayInTheirSlice) {
  Erp("create table s (id int, store int); insert into s values (1, 1)");
  Dw("create table t (id int primary key, store int); insert into t values (2, 1), (3, 2)");
  EXPECT_THAT(Load(kMerge + "deletes: true where: 'store = 1'"), Succeeds());
  EXPECT_EQ(Target(), "1|1; 3|2");
}

TEST_P(KeyedLoads, ARejectedRowIsNotTakenForADeletedOne) {
  for (const std::string& mode : {kMerge, kHistory}) {
    Dw("drop table if exists t");
    const auto load = [&](std::string_view rows) {
      folder_.Write("a.csv", absl::StrCat("id,n\n", rows));
      return Run(Step(mode + "deletes: true rejects { to { file: 'bad.csv' } }", "file: 'a.csv'"));
    };
    ASSERT_THAT(load("1,1\n2,2\n3,3\n"), Succeeds());
    for (const char* bad : {"2,x\n", "2x,2\n", "2,2,2\n"}) {
      const v1::Result result = load(absl::StrCat("1,1\n", bad));
      EXPECT_EQ(result.status(), v1::STATUS_WARNING);
      EXPECT_THAT(result.error(), ::testing::HasSubstr("No key was deleted"));
      EXPECT_EQ(result.rows().deleted(), 0);
      EXPECT_EQ(Target("id, n"), "1|1; 2|2; 3|3");
    }
    EXPECT_EQ(load("1,1\n2,2\n").rows().deleted(), 1);
  }
}

TEST_P(KeyedLoads, HistoryKeepsEachVersion) {
  Erp("create table s (id int, city text, note text);"
      "insert into s values (1, 'a', 'x'), (2, null, 'x'), (3, 'c', 'x')");
  const std::string history = kHistory + "surrogate: 'k' track: 'city' deletes: true";
  for (const char* change : {"update s set note = 'y' where id = 2",
                             "update s set city = 'b' where id = 1; delete from s where id = 3",
                             "insert into s values (3, 'c', 'x')", "delete from s where id = 9"}) {
    ASSERT_THAT(Load(history), Succeeds());
    Erp(change);
  }
  EXPECT_EQ(Load(history).rows().written(), 0);
  EXPECT_EQ(Target(absl::StrCat("k, id, city, note, ", kCurrent)),
            "1|1|a|x|was; 2|2|NULL|y|now; 3|3|c|x|was; 4|1|b|x|now; 5|3|c|x|now");
  EXPECT_EQ(Ask("dw", "select k from t where valid_from < '1000-01-01' order by 1"), "1; 2; 3");
  // A change leaves no gap, and a key that was away does.
  EXPECT_EQ(Ask("dw",
                "select a.k, b.k from t a, t b where a.id = b.id and a.valid_to = "
                "b.valid_from"),
            "1|4");
}

TEST_P(KeyedLoads, HistoryFollowsTheEffectiveColumn) {
  Erp("create table s (id int, city text, since date); insert into s values (1, 'a', "
      "'2020-01-01')");
  Dw("create table t (id int, city text, valid_from date, valid_to date not null, is_current int)");
  const std::string history = kHistory + "effective: 'since'";
  ASSERT_THAT(Load(history), Succeeds());
  for (const char* change :
       {"since = '2021-01-01'", "city = 'b', since = '2022-01-01'", "city = 'c'"}) {
    Erp(absl::StrCat("update s set ", change));
    EXPECT_THAT(Load(history), Succeeds());
  }
  Erp("update s set city = 'd', since = '2021-06-01'");
  EXPECT_THAT(Load(history), FailsWith("2021-06-01"));
  EXPECT_EQ(Target("*", "valid_from"), "1|a|0001-01-01|2022-01-01|0; 1|c|2022-01-01|9999-12-31|1");
  Dw("drop table t; create table t (id int, city text)");
  EXPECT_THAT(Load(history), FailsWith("valid_from"));
}

TEST_P(KeyedLoads, AHistoryOfManyRowsMissesNoKindOfChange) {
  Erp("create table s (id int, city text, note text, since date);"
      "insert into s with recursive n(i) as (select 0 union all select i + 1 from n where i < 109) "
      "select a.i * 110 + b.i, 'a', 'x', null from n a, n b");
  Dw("create table t (id int, city text, note text, valid_from date, valid_to date, "
     "is_current boolean)");
  const std::string history = kHistory + "track: 'city' effective: 'since' deletes: true";
  const auto counts = [&] {
    const v1::Result result = Load(history);
    EXPECT_THAT(result, Succeeds());
    return std::tuple(result.rows().inserted(), result.rows().updated(), result.rows().deleted());
  };
  ASSERT_EQ(counts(), std::tuple(12'100, 0, 0));
  EXPECT_EQ(counts(), std::tuple(0, 0, 0));
  // Key 5 has two current versions that differ from the source, and key 6 one that does not.
  Dw("insert into t select * from t where id in (5, 6) and is_current;"
     "update t set city = 'z' where id = 5;"
     "update t set is_current = false where id = 6;"
     "insert into t values (6, 'a', 'x', '2001-01-01', null, true), "
     "(6, 'z', 'x', '2002-01-01', null, true)");
  Erp("update s set city = null, since = '2020-01-01' where id = 1;"
      "update s set note = 'y' where id = 2; update s set id = -3 where id = 3");
  EXPECT_EQ(counts(), std::tuple(3, 5, 1));
  Erp("update s set city = 'b' where id = 1; insert into s values (3, 'a', 'x', null)");
  EXPECT_EQ(counts(), std::tuple(1, 1, 0));
  EXPECT_EQ(Ask("dw", "select id, city, note from t where is_current and id < 7 order by 1"),
            "-3|a|x; 0|a|x; 1|b|x; 2|a|y; 3|a|x; 4|a|x; 5|a|x; 6|a|x");

  Erp("update s set city = 'c', since = '2019-01-01' where id = 1");
  EXPECT_THAT(Load(history), FailsWith("2019-01-01"));
  Erp("insert into s values (9, 'a', 'x', null)");
  EXPECT_THAT(Load(history), FailsWith("2 source rows have the same key: id = 9"));
}

TEST_P(KeyedLoads, IncrementalLosesNoTieNoLateRowAndNoNull) {
  Erp("create table s (id int, changed timestamp);"
      "insert into s values (0, '2020-01-01 00:00:00'), (1, '2024-01-01 12:00:00')");
  const std::string merge =
      kMerge + "incremental { column: 'Changed' lookback: '1h' } drop: 'changed'";
  ASSERT_THAT(Load(merge), Succeeds());
  Erp("insert into s values (2, '2024-01-01 12:00:00'), (3, '2024-01-01 11:30:00'), (4, null)");
  EXPECT_EQ(Load(merge).rows().read(), 4);
  EXPECT_EQ(Target(), "0; 1; 2; 3; 4");

  // A failed load moves no mark, and another context, or a full refresh, has none.
  Erp("insert into s values (5, '2025-01-01 00:00:00'), (5, '2025-01-01 00:00:00')");
  EXPECT_THAT(Load(merge), FailsWith("same key"));
  Erp("delete from s where id = 5");
  EXPECT_EQ(Load(merge).rows().read(), 4);
  EXPECT_EQ(Run(Step(merge) + "context: 'prod'").rows().read(), 5);
  EXPECT_EQ(Run(Step(merge) + "full_refresh: true").rows().read(), 5);
}

TEST_P(KeyedLoads, AnIncrementalAppendDoublesNothing) {
  Erp("create table s (n int, v text); insert into s values (1, 'a'), (2, 'b'), (null, 'c')");
  const std::string append = "mode: LOAD_MODE_APPEND incremental { column: 'n' }";
  ASSERT_THAT(Load(append), Succeeds());
  EXPECT_EQ(Load(append).rows().written(), 0);
  Erp("insert into s values (2, 'b'), (2, 'd'), (3, 'e'), (null, 'f')");
  EXPECT_EQ(Load(append).rows().written(), 4);
  EXPECT_THAT(Run(Step(append) + "full_refresh: true"), Succeeds());
  EXPECT_EQ(Target("v"), "a; b; b; c; d; e; f");

  folder_.Write("a.csv", "n,v\n5,g\n");
  EXPECT_THAT(Run(Step(append, "file: 'a.csv'")), Succeeds());
  folder_.Write("a.csv", "n,v\n4,old\n5,g\n6,h\n");
  EXPECT_EQ(Run(Step(append, "file: 'a.csv'")).rows().written(), 1);
}

TEST_P(KeyedLoads, ALateRowDoesNotTurnTheMarkBack) {
  Dw("create table t (n int)");
  for (const char* rows : {"7\n8\n", "6\n", "7\n8\n9\n"}) {
    folder_.Write("a.csv", absl::StrCat("n\n", rows));
    ASSERT_THAT(Run(Step("mode: LOAD_MODE_APPEND incremental { column: 'n' lookback: '3' }",
                         "file: 'a.csv'")),
                Succeeds());
  }
  EXPECT_EQ(Target(), "6; 7; 8; 9");
}

TEST_P(KeyedLoads, InfinityIsNoMarkAndIsAppendedOnce) {
  Erp("create table s (id int, changed timestamp); insert into s values (0, 'infinity')");
  for (const char* row :
       {"(1, '2024-01-01 00:00:00')", "(2, '2024-01-02 00:00:00')", "(3, null)"}) {
    Erp(absl::StrCat("insert into s values ", row));
    ASSERT_THAT(Load("mode: LOAD_MODE_APPEND incremental { column: 'changed' }"), Succeeds());
  }
  EXPECT_EQ(Target("id"), "0; 1; 2; 3");
}

TEST_P(KeyedLoads, AMistypedYearHidesNoLaterRow) {
  Erp("create table s (id int, changed date); insert into s values (0, '2924-01-01')");
  for (const char* row : {"(1, '2024-01-01')", "(2, '2024-01-02')"}) {
    Erp(absl::StrCat("insert into s values ", row));
    ASSERT_THAT(Load(kMerge + "incremental { column: 'changed' }"), Succeeds());
  }
  EXPECT_EQ(Target("id"), "0; 1; 2");
}

TEST_P(KeyedLoads, AMistypedYearStopsAnAppend) {
  Erp("create table s (id int, changed date); insert into s values (0, '2924-01-01')");
  EXPECT_THAT(Load("mode: LOAD_MODE_APPEND incremental { column: 'changed' }").error(),
              ::testing::HasSubstr("changed is 2924-01-01, and as the mark"));
}

// SQLite keeps each as it is spelled.
TEST_P(KeyedLoads, AMarkIsAMomentHoweverItIsSpelled) {
  Erp("create table s (id int, changed timestamptz); insert into s values (0, "
      "'2024-01-01T01:00:00Z')");
  for (const char* row : {"(1, '2024-01-01T02:00:00Z')", "(2, '2023-12-31 22:00:00-05:00')",
                          "(3, '2024-01-01 03:00:00+00:00')", "(4, '2024-01-01T09:00:00+05:00')",
                          "(5, '2024-01-01 05:00:00+00:00')"}) {
    Erp(absl::StrCat("insert into s values ", row));
    ASSERT_THAT(Load("mode: LOAD_MODE_APPEND incremental { column: 'changed' }"), Succeeds());
  }
  EXPECT_EQ(Target("id"), "0; 1; 2; 3; 4; 5");
}

TEST_P(KeyedLoads, TextThatSortsWronglyIsNoMark) {
  Dw("create table t (id text)");
  const auto load = [&](std::string_view rows, const std::string& types = "") {
    folder_.Write("a.csv", absl::StrCat("id\n", rows));
    return Run(
        Step("mode: LOAD_MODE_APPEND incremental { column: 'id' }", "file: 'a.csv' " + types));
  };
  for (const char* rows : {"9\n", "01.02.2024\n"}) {
    EXPECT_THAT(load(rows), FailsWith("10 comes before 9"));
  }
  for (const char* rows : {"9\n", "9\n10\n"}) {
    EXPECT_THAT(load(rows, "types { name: 'id' text: 'int' }"), Succeeds());
  }
  EXPECT_EQ(Target(), "10; 9");
  for (const char* rows : {"009\n", "2024-01-31\n", "20240131\n", "A7\n"}) {
    Dw("delete from weir_state");
    EXPECT_THAT(load(rows), Succeeds());
  }
}

TEST_P(KeyedLoads, EachSourceHasItsOwnMark) {
  Erp("create table s (id int, store int); insert into s values (100, 1), (7, 2)");
  const std::string step =
      Step(kMerge + "incremental { column: 'id' lookback: '2' }",
           "connection: 'erp' query: 'select * from s where store = ${store}'");
  for (const int store : {1, 2, 1}) {
    Set("store", IntValue(store));
    EXPECT_EQ(Run(step).rows().read(), 1);
  }
  EXPECT_EQ(Target("id"), "7; 100");
}

TEST_P(KeyedLoads, TheCurrentRowsAlwaysEqualTheSource) {
  std::mt19937 random(3);
  Erp("create table s (id int, part text, v int)");
  const std::string history = kHistory + "key: 'part' deletes: true allow_empty: true";
  for (int round = 0; round < 5; ++round) {
    std::string refill = "delete from s";
    for (int key = 0; key < 12; ++key) {
      const uint32_t value = random() % 4;
      if (value == 0) continue;
      absl::StrAppend(&refill, "; insert into s values (", key / 2, ", 'p", key % 2, "', nullif(",
                      value, ", 1))");
    }
    Erp(refill);
    ASSERT_THAT(Load(history), Succeeds());
    ASSERT_EQ(Ask("dw", "select id, part, v from t where is_current order by 1, 2"),
              Ask("erp", "select * from s order by 1, 2"));
  }
  EXPECT_EQ(Ask("dw",
                "select a.id from t a join t b on a.id = b.id and a.part = b.part and "
                "a.valid_from < b.valid_from and (a.valid_to is null or a.valid_to > "
                "b.valid_from)"),
            "");
}

INSTANTIATE_TEST_SUITE_P(, KeyedLoads, LoadBench::Routes(), LoadBench::RouteName);

}  // namespace
}  // namespace weir::agent
