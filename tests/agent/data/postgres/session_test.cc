#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <future>

#include "absl/cleanup/cleanup.h"
#include "agent/data/column.h"
#include "common/value.h"
#include "tests/agent/data/postgres/fixture.h"

namespace weir::agent {
namespace {

using ::testing::AllOf;
using ::testing::Not;
using Code = absl::StatusCode;
using PostgresSession = PostgresTest;

constexpr const char* kSleeping = "wait_event = 'PgSleep'";

TEST_F(PostgresSession, HasFixedSettingsWhateverTheDatabaseSays) {
  Prepare(R"(DO $$ BEGIN EXECUTE format('ALTER DATABASE %1$I SET DateStyle = German;
      ALTER DATABASE %1$I SET client_encoding = LATIN1; ALTER DATABASE %1$I SET bytea_output = escape;
      ALTER DATABASE %1$I SET extra_float_digits = -3', current_database()); END $$)");
  const auto db = ConnectPostgres({.url = url_, .timezone = "Asia/Tokyo"});
  ASSERT_THAT(db, IsOk());
  const std::string query = R"(SELECT (timestamptz '2024-01-31 00:00Z')::text, chr(287),
      (0.1::float8 + 0.2)::text, '\x00'::bytea::text, current_setting('application_name'))";
  const std::string expected = R"(2024-01-31 09:00:00+09|ğ|0.30000000000000004|\x00|weir)";
  EXPECT_EQ(Select(**db, query), expected);
  ASSERT_THAT((*db)->Execute("SET TimeZone = 'UTC'"), IsOk());
  ASSERT_TRUE((*db)->Reset());
  EXPECT_EQ(Select(**db, query), expected);
}

TEST_F(PostgresSession, EachResetLeavesNothingOfWhatCameBefore) {
  const std::string traces = R"(SELECT to_regclass('scratch'), current_setting('work_mem'),
      current_setting('DateStyle'), (SELECT count(*) FROM pg_prepared_statements),
      (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()))";
  const std::string clean = Select(*db_, traces);
  for (const int resets : {1, 2, 1}) {
    ASSERT_THAT(db_->Execute("CREATE TEMPORARY TABLE scratch (); SET work_mem = '5MB'; "
                             "SET DateStyle = SQL; PREPARE p AS SELECT pg_advisory_lock(1); "
                             "EXECUTE p"),
                IsOk());
    ASSERT_NE(Select(*db_, traces), clean);
    for (int i = 0; i < resets; ++i) ASSERT_TRUE(db_->Reset());
    EXPECT_EQ(Select(*db_, traces), clean);
  }
}

TEST_F(PostgresSession, MemoryForJoinsLastsOneTransactionAndIsNeverLowered) {
  for (const auto& [set, raised] : {std::pair("1MB", "64MB"), {"1GB", "1GB"}}) {
    ASSERT_THAT(db_->Execute(absl::StrCat("SET work_mem = '", set, "'")), IsOk());
    ASSERT_THAT(db_->Begin(), IsOk());
    ASSERT_THAT(db_->ExpectLargeJoins(), IsOk());
    EXPECT_EQ(Select(*db_, "SHOW work_mem"), raised);
    ASSERT_THAT(db_->Commit(), IsOk());
    EXPECT_EQ(Select(*db_, "SHOW work_mem"), set);
  }
}

TEST_F(PostgresSession, DescribesATableAndItsTypesAsTheyAreNow) {
  Prepare("CREATE TABLE t ()");
  EXPECT_EQ(Describe("t").columns->num_fields(), 0);
  Prepare("CREATE TYPE mood AS ENUM ('calm'); ALTER TABLE t ADD a varchar(3), ADD b mood");
  const auto types = [&] {
    const Table table = Describe("t");
    return absl::StrCat(TraitsOf(*table.columns->field(0)).native_type, ", ",
                        TraitsOf(*table.columns->field(1)).native_type);
  };
  EXPECT_EQ(types(), "character varying(3), public.mood");
  Prepare("ALTER TYPE mood RENAME TO temper");
  EXPECT_EQ(types(), "character varying(3), public.temper");
  Prepare("ALTER TABLE t ALTER a TYPE varchar(4), ALTER b TYPE text");
  EXPECT_EQ(types(), "character varying(4), text");
}

TEST_F(PostgresSession, TakesAPasswordAndNeverShowsIt) {
  Prepare("CREATE ROLE guarded LOGIN PASSWORD 'open se''same'");
  Address address{.url = testing::UrlForRole(url_, "guarded")};
  EXPECT_THAT(ConnectPostgres(address), StatusIs(Code::kUnavailable, HasSubstr("`password:")));
  address.password = "hunter2";
  EXPECT_THAT(ConnectPostgres(address),
              StatusIs(Code::kUnavailable,
                       AllOf(HasSubstr("authentication failed"), Not(HasSubstr("hunter2")))));
  address.password = "open se'same";
  EXPECT_THAT(ConnectPostgres(address), IsOk());
}

TEST_F(PostgresSession, ReportsNoticesAndTheWholeOfAnError) {
  EXPECT_THAT(db_->Execute("DO $$ BEGIN RAISE NOTICE 'halfway'; "
                           "RAISE 'no' USING DETAIL = 'the why', HINT = 'the fix'; END $$"),
              StatusIs(Code::kInvalidArgument, AllOf(HasSubstr("the why"), HasSubstr("the fix"))));
  EXPECT_EQ(log_, "NOTICE:  halfway\n");
  EXPECT_THAT(Select(*db_, "SELECT 1,\n  nope"), HasSubstr("LINE 2:   nope\n          ^"));
}

TEST_F(PostgresSession, KeepsAValueAValueWhereItCannotBeBound) {
  const std::string text = R"(x'); DROP TABLE t; -- $$ $1 \' \)";
  const v1::Value value = TextValue(text);
  Prepare("CREATE TABLE t (v text)");
  ASSERT_THAT(db_->Begin(), IsOk());
  for (const Statement& statement : {
           Statement::Of("DO $$ BEGIN INSERT INTO t VALUES (", value, "); END $$"),
           Statement::Of("INSERT INTO t SELECT concat(", value, ") WHERE ", value, " IS NOT NULL"),
           Statement::Of("INSERT INTO t SELECT ", value, " WHERE interval ", TextValue("1 day"),
                         " > '1h'"),
           Statement::Of("CREATE VIEW v AS SELECT v FROM t UNION ALL SELECT ", value),
       }) {
    EXPECT_THAT(db_->Execute(statement), IsOk());
  }
  ASSERT_THAT(db_->Commit(), IsOk());
  EXPECT_EQ(Sql("SELECT count(*), v FROM v GROUP BY v"), "4|" + text);
}

TEST_F(PostgresSession, BindsAValueWhereItCanAndNeverCutsIt) {
  Prepare("CREATE TABLE t (v text, statement text DEFAULT current_query())");
  const auto insert = [&](std::string_view text) {
    return db_->Execute(Statement::Of("INSERT INTO t VALUES (", TextValue(text), ")"));
  };
  EXPECT_THAT(insert("private"), IsOkAndHolds(1));
  EXPECT_THAT(insert(std::string_view("a\0b", 3)), StatusIs(Code::kInvalidArgument));
  EXPECT_EQ(Sql("TABLE t"), "private|INSERT INTO t VALUES ( $1 )");
}

TEST_F(PostgresSession, ReadsStatementsThatAreNoSubquery) {
  Prepare("CREATE TABLE t (id serial, at timestamptz, ok bool, y bytea, n numeric(4,2), a int[])");
  EXPECT_EQ(Select(*db_, R"(INSERT INTO t (at, ok, y, n, a)
                VALUES ('2024-01-31 08:00-03', true, '\x00', 1.5, '{1,NULL}') RETURNING *)"),
            R"(1|2024-01-31 11:00:00+00:00|true|\x00|1.50|{1,NULL})");
  EXPECT_EQ(Select(*db_, "SHOW TimeZone"), "UTC");
  EXPECT_EQ(Select(*db_, "VACUUM t"), "");
  EXPECT_EQ(Select(*db_, "SELECT pg_sleep(0), (1, NULL), 1 AS a, 2 AS a; -- done"), "|(1,)|1|2");
  EXPECT_EQ(Select(*db_, "SELECT pg_sleep(0), (1, NULL), 1 AS a, 2 AS a;"), "|(1,)|1|2");
  EXPECT_THAT(db_->Execute("COPY t TO STDOUT"), IsOk());
  EXPECT_THAT(db_->Execute("COPY t FROM STDIN"), StatusIs(Code::kInvalidArgument));
  EXPECT_EQ(Select(*db_, "SELECT count(*) FROM t"), "1");
}

TEST_F(PostgresSession, CancelStopsTheServerInAStatementAReadAndAWrite) {
  Prepare(R"(CREATE TABLE slow (id int);
      CREATE FUNCTION nap() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(100); END';
      CREATE TRIGGER nap BEFORE INSERT ON slow FOR EACH ROW EXECUTE FUNCTION nap())");
  const std::vector<std::function<absl::Status(Connector&)>> calls = {
      [](Connector& db) { return db.Execute("SELECT pg_sleep(100)").status(); },
      [](Connector& db) -> absl::Status {
        WEIR_ASSIGN_OR_RETURN(const auto source, db.Query("SELECT pg_sleep(100)", {}));
        return source->Next().status();
      },
      [&](Connector& db) {
        WEIR_RETURN_IF_ERROR(db.Begin());
        return CopyRows(*db_, "SELECT generate_series(1, 10000000) AS id", db, {.name = "slow"});
      }};
  for (const auto& call : calls) {
    const auto db = Connect(url_);
    auto status = std::async(std::launch::async, [&] { return call(*db); });
    EXPECT_TRUE(AwaitSessions(1, kSleeping));
    db->Cancel();
    EXPECT_THAT(status.get(), StatusIs(Code::kCancelled));
    EXPECT_TRUE(AwaitSessions(0, "state = 'active'"));
  }
}

TEST_F(PostgresSession, AQueryThatWaitsToBeParsedCanBeCancelledOrLoseItsServer) {
  Prepare("CREATE TABLE t (id int)");
  ASSERT_THAT(db_->Begin(), IsOk());
  ASSERT_THAT(db_->Execute("LOCK t"), IsOk());
  for (const Code code : {Code::kCancelled, Code::kUnavailable}) {
    const auto db = Connect(url_);
    auto status = std::async(std::launch::async, [&] { return db->Query("TABLE t", {}).status(); });
    EXPECT_TRUE(AwaitSessions(1, "wait_event_type = 'Lock'"));
    if (code == Code::kCancelled) {
      db->Cancel();
    } else {
      EXPECT_EQ(Sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                    "WHERE datname = current_database() AND wait_event_type = 'Lock'"),
                "t");
    }
    EXPECT_THAT(status.get(), StatusIs(code));
    EXPECT_TRUE(AwaitSessions(0, "state = 'active'"));
  }
}

TEST_F(PostgresSession, CancelEndsTheWaitForASilentServer) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const absl::Cleanup close_listener = [&] { close(listener); };
  sockaddr_in bound{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof bound;
  ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&bound), size), 0);
  ASSERT_EQ(listen(listener, 1), 0);
  ASSERT_EQ(getsockname(listener, reinterpret_cast<sockaddr*>(&bound), &size), 0);
  EXPECT_THAT(
      ConnectPostgres({.url = absl::StrCat("postgresql://127.0.0.1:", ntohs(bound.sin_port)),
                       .cancelled = [] { return true; }}),
      StatusIs(Code::kCancelled));
}

TEST_F(PostgresSession, ACommitWithNoAnswerHasAnUnknownOutcome) {
  Prepare(R"(CREATE TABLE t (id int);
      CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(100); END';
      CREATE CONSTRAINT TRIGGER die AFTER INSERT ON t INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION die())");
  ASSERT_THAT(db_->Begin(), IsOk());
  ASSERT_THAT(db_->Execute("INSERT INTO t VALUES (1)"), IsOk());
  EXPECT_THAT(db_->Commit(), StatusIs(Code::kUnknown, HasSubstr("may have committed")));
  EXPECT_THAT(Connect(url_)->Execute("INSERT INTO t VALUES (1)"), StatusIs(Code::kUnknown));

  // Before the COMMIT, the outcome is known: nothing happened.
  db_ = Connect(url_);
  ASSERT_THAT(db_->Begin(), IsOk());
  EXPECT_THAT(db_->Execute("SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(100)"),
              StatusIs(Code::kUnavailable, HasSubstr("administrator command")));
}

TEST_F(PostgresSession, ACommitAfterAFailedStatementIsAFailure) {
  ASSERT_THAT(db_->Begin(), IsOk());
  ASSERT_THAT(db_->Execute("SELECT 1 / 0"), Not(IsOk()));
  EXPECT_THAT(db_->Commit(), StatusIs(Code::kAborted));
}

TEST_F(PostgresSession, ASourceThatDiesHalfwayGivesAnError) {
  EXPECT_THAT(Select(*db_,
                     "SELECT CASE WHEN g = 5000 THEN pg_terminate_backend(pg_backend_pid()) "
                     "END FROM generate_series(1, 9000) AS g"),
              HasSubstr("failed: the connection was lost"));
}

TEST_F(PostgresSession, IsNotReusedAfterTheServerRestarts) {
  const auto idle = Connect(url_);
  ASSERT_TRUE(idle->Reset());
  testing::RestartPostgres();
  EXPECT_FALSE(db_->Reset());
  EXPECT_FALSE(idle->Reset());
  EXPECT_EQ(Select(*Connect(url_), "SELECT 1"), "1");
}

TEST_F(PostgresSession, ALockWaitsAndThenSeesTheTableThatItsHolderCreated) {
  const auto holder = Connect(url_);
  ASSERT_THAT(holder->Begin(), IsOk());
  ASSERT_THAT(holder->Lock("t", /*shared=*/false), IsOk());
  ASSERT_THAT(db_->Begin(), IsOk());
  EXPECT_EQ(Describe("t").columns, nullptr);
  auto locked = std::async(std::launch::async, [&] { return db_->Lock("t", /*shared=*/true); });
  EXPECT_TRUE(AwaitSessions(1, "wait_event = 'advisory'"));
  ASSERT_THAT(holder->Execute("CREATE TABLE t (id int)"), IsOk());
  ASSERT_THAT(holder->Commit(), IsOk());
  EXPECT_THAT(locked.get(), IsOk());
  EXPECT_NE(Describe("t").columns, nullptr);
  EXPECT_THAT(log_, HasSubstr("waiting for another load"));
}

}  // namespace
}  // namespace weir::agent
