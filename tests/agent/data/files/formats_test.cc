#include "arrow/io/file.h"
#include "parquet/arrow/writer.h"
#include "tests/agent/data/files/files_fixture.h"

namespace weir::testing {
namespace {

using agent::FileMode;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using JsonTest = FilesFixture;
using GlobTest = FilesFixture;
using SinkTest = FilesFixture;

constexpr const char* kNames[] = {"t.csv",  "t.tsv",   "t.CSV.gz",    "t.tsv.zst",
                                  "t.json", "t.jsonl", "t.ndjson.gz", "t.parquet"};

TEST_F(JsonTest, NumbersAreExactAndStringsStayStrings) {
  const std::string first = R"({"id": 9007199254740993, "price": 0.10, "zip": "12", "ok": true})";
  const std::string second =
      R"({"ID": 2, "zip": "\u00e7\ud83d\ude00", "day": "2024-01-31", "more": {"a": [1.10, "}"]}})";
  folder_.Write("t.json", "[\n" + first + ",\r\n" + second + "]");
  folder_.Write("t.jsonl", "\n" + first + "\n" + second + "\n\n");
  for (const char* name : {"t.json", "t.jsonl"}) {
    const Content content = Read(name);
    EXPECT_EQ(content.columns + content.error,
              "id bigint, price numeric(18,2), zip text, ok boolean, day date, more json");
    EXPECT_THAT(content.rows,
                ElementsAre(Row{"9007199254740993", "0.10", "12", "true", {}, {}},
                            Row{"2", {}, "ç😀", {}, "2024-01-31", R"({"a": [1.10, "}"]})"}));
    EXPECT_THAT(content.lines, ElementsAre(2, 3));
  }
}

TEST_F(JsonTest, AValueEndsWhereItDoesAtEveryOffset) {
  const std::string text = R"(\\\"}]|\\)";
  std::string file;
  std::vector<Row> rows;
  for (std::string pad; pad.size() < 40; pad += 'x') {
    const std::string a = absl::StrCat(R"("a":")", pad, text, "\"");
    const std::string b = absl::StrCat("\"b\": [\r\n  {\"k \": \"", text, "\"}\r\n]");
    absl::StrAppend(&file, "{", pad.size() % 3 == 1 ? b + "," + a : a + "," + b, "}\n");
    rows.push_back({pad + R"(\"}]|\)", absl::StrCat(R"([{"k ":")", text, "\"}]")});
  }
  folder_.Write("t.json", file);
  EXPECT_EQ(Read("t.json").rows, rows);
}

TEST_F(JsonTest, ABrokenFileNamesTheLine) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[{\"a\": 1},\n{\"a\": 2}", "line 2: the file is cut off"},
      {"{\"a\": 1}\n{\"a\": \"x", "line 2: the object that starts here never ends"},
      {"{\"a\": 1}\n\n[1]", "line 3: expected a JSON object, found '1]'"},
      {"{\"a\":\n tru}", "line 2: column a: 'tru' is not JSON"},
      {"{\"a\": [1,,2]}", "is not JSON"},
      {"{\"a\": \"\\ud83d\"}", "is not JSON"},
      {"{\"a\": 1 \"b\": 2}", "expected a comma"},
      {"{a: 1}", "expected a key"},
      {"{\"a\": 1]", "expected a comma"},
      {"{\"a\": 1, \"a\": 2}", "appears twice"},
      {"{\"a\": 1}\n{\"a\": \"\xFC\"}", "line 2: the byte 0xFC"},
  };
  for (const auto& [text, error] : cases) {
    folder_.Write("t.json", text);
    EXPECT_THAT(Read("t.json").error, HasSubstr(error)) << text;
  }
}

TEST_F(GlobTest, FilesAreReadInOrderAndTheirColumnsMatchedByName) {
  folder_.Write("in [old]/b.csv", "Price;ID;note\n0,5;2;x\n");
  folder_.Write("in [old]/a.csv", "id,price\n1,7\n");
  folder_.Write("in [old]/c.csv", "");
  folder_.Write("in [old]/.hidden.csv", "id\n9\n");
  folder_.Write("in [old]/d.csv/inside.txt", "");
  const Content content = Read("in [old]/*.csv", "filename_column: 'file'");
  EXPECT_EQ(content.columns + content.error,
            "id bigint, price numeric(20,1), note text, file text");
  EXPECT_THAT(content.rows, ElementsAre(Row{"1", "7.0", {}, "in [old]/a.csv"},
                                        Row{"2", "0.5", "x", "in [old]/b.csv"}));
}

TEST_F(GlobTest, NoMatchNamesTheFolder) {
  folder_.Write("in/a.txt", "");
  EXPECT_THAT(Read("in/*.csv").error,
              AllOf(HasSubstr("no file matches in/*.csv"), HasSubstr((folder_ / "in").string())));
  EXPECT_THAT(Read("gone/a.csv").error, HasSubstr("there is no file gone/a.csv"));
  EXPECT_THAT(Read("in").error, HasSubstr("is a folder"));
}

TEST_F(SinkTest, RandomValuesComeBackFromEveryFormat) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const auto batch = RandomRows(seed).Make(250);
    options_.wanted = batch->schema();
    options_.batch_rows = 100;
    for (const char* name : kNames) {
      ASSERT_EQ(Write(name, batch->Slice(0, 200)), absl::OkStatus());
      ASSERT_EQ(Write(name, batch->Slice(200), FileMode::kAppend), absl::OkStatus());
      const Content content = Read(name);
      EXPECT_EQ(content.error, "");
      EXPECT_TRUE(SameValues(*BatchOf(batch->schema(), content.rows), *batch)) << name << seed;
    }
  }
}

TEST_F(SinkTest, AwkwardRowsComeBackFromEveryFormat) {
  const std::vector<std::shared_ptr<arrow::RecordBatch>> batches = {
      BatchOf(Columns({{"a;b", "text"}}), {{"x;y"}, {" "}, {""}, {"u|v"}}),
      BatchOf(Columns({{"s", "text"}, {"n", "numeric(5,3)"}}), {{{}, {}}, {" a", "1.234"}}),
      BatchOf(Columns({{"j", "json"}, {"u", "uuid"}, {"n", "numeric"}}),
              {{"\"text\"", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "NaN"}, {"[1.0]", {}, "1.50"}}),
      BatchOf(Columns({{"s", "text"}, {"a", "int"}, {"b", "int"}}), {{"Total", {}, "5"}}),
      BatchOf(Columns({{"n", "int"}}), {}),
  };
  for (const auto& batch : batches) {
    options_.wanted = batch->schema();
    for (const char* name : kNames) {
      ASSERT_EQ(Write(name, batch), absl::OkStatus());
      const Content content = Read(name);
      EXPECT_EQ(content.error, "");
      EXPECT_EQ(content.rows, RowsOf(*batch)) << name;
    }
  }
}

TEST_F(SinkTest, ParquetKeepsItsTypesAndRefusesRowsByNumber) {
  const auto columns = Columns({{"n", "numeric(9,2)"}, {"u", "numeric"}, {"at", "timestamptz"}});
  ASSERT_EQ(Write("t.parquet", BatchOf(columns, {{"1", {}, {}}, {"1.5", {}, {}}, {"2", {}, {}}})),
            absl::OkStatus());
  EXPECT_EQ(Read("t.parquet").columns, "n numeric(9,2), u numeric, at timestamptz");
  options_.wanted = Columns({{"n", "int"}});
  const Content content = Read("t.parquet");
  EXPECT_THAT(content.lines, ElementsAre(1, 3));
  ASSERT_EQ(content.refused.size(), 1);
  EXPECT_EQ(content.refused[0].line, 2);
}

TEST_F(SinkTest, AnInt96TimestampIsNeitherCutNorWrappedAround) {
  const auto column = [](arrow::TimeUnit::type unit, const std::vector<int64_t>& ticks) {
    arrow::TimestampBuilder builder(arrow::timestamp(unit), arrow::default_memory_pool());
    CHECK(builder.AppendValues(ticks).ok());
    return builder.Finish().ValueOrDie();
  };
  const auto old = column(arrow::TimeUnit::SECOND, {-62'135'596'800, 253'402'300'799});
  const auto fine = column(arrow::TimeUnit::NANO, {1'000, 1'000'000'007});
  const auto rows = arrow::Table::Make(
      arrow::schema({arrow::field("old", old->type()), arrow::field("fine", fine->type())}),
      {old, fine});
  const auto legacy =
      parquet::ArrowWriterProperties::Builder().enable_deprecated_int96_timestamps()->build();
  ASSERT_TRUE(
      parquet::arrow::WriteTable(*rows, arrow::default_memory_pool(),
                                 *arrow::io::FileOutputStream::Open(folder_.path() / "t.parquet"),
                                 1, parquet::default_writer_properties(), legacy)
          .ok());
  const Content content = Read("t.parquet");
  EXPECT_THAT(content.rows, ElementsAre(Row{"0001-01-01 00:00:00", "1970-01-01 00:00:00.000001"}));
  ASSERT_EQ(content.refused.size(), 1);
  EXPECT_THAT(content.refused[0].cells,
              ElementsAre("9999-12-31 23:59:59", "1970-01-01 00:00:01.000000007"));
}

TEST_F(SinkTest, GzipIsWrittenAtItsFastestLevel) {
  // RFC 1952: the header's XFL is 4 for the fastest level.
  constexpr size_t kExtraFlags = 8;
  ASSERT_EQ(Write("t.csv.gz", RandomRows(1).Make(5)), absl::OkStatus());
  EXPECT_EQ(folder_.Read("t.csv.gz").at(kExtraFlags), 4);
}

TEST_F(SinkTest, AFileThatIsCutOffIsAnError) {
  const auto batch = RandomRows(1).Make(50);
  for (const char* name : {"t.csv.gz", "t.jsonl.zst", "t.json", "t.parquet"}) {
    ASSERT_EQ(Write(name, batch), absl::OkStatus());
    const std::string whole = folder_.Read(name);
    for (const size_t size : {size_t{5}, whole.size() / 2, whole.size() - 3}) {
      folder_.Write(name, whole.substr(0, size));
      EXPECT_THAT(Read(name).error, HasSubstr(name)) << size;
    }
  }
}

TEST_F(SinkTest, AnAppendFollowsTheFilesColumnsAndSpelling) {
  const auto more = BatchOf(Columns({{"PRICE", "numeric(5,3)"}, {"id", "int"}}), {{"1.234", "2"}});
  folder_.Write("t.csv", "\uFEFFid;note;price\r\n1;x;0,5\r\n");
  ASSERT_EQ(Write("t.csv", more, FileMode::kAppend), absl::OkStatus());
  EXPECT_EQ(folder_.Read("t.csv"), "\uFEFFid;note;price\r\n1;x;0,5\r\n2;;1,234\r\n");

  folder_.Write("t.csv", "id,price\n1,5");
  ASSERT_EQ(Write("t.csv", more, FileMode::kAppend), absl::OkStatus());
  EXPECT_EQ(folder_.Read("t.csv"), "id,price\n1,5\n2,1.234\n");

  folder_.Write("t.json", "[ ]");
  ASSERT_EQ(Write("t.json", more, FileMode::kAppend), absl::OkStatus());
  EXPECT_EQ(folder_.Read("t.json"), "[\n{\"PRICE\":1.234,\"id\":2}\n]\n");

  for (const char* name : {"n.csv", "n.parquet"}) {
    ASSERT_EQ(Write(name, BatchOf(Columns({{"id", "int"}}), {}), FileMode::kAppend),
              absl::OkStatus());
    EXPECT_THAT(Write(name, more, FileMode::kAppend).message(), HasSubstr("no column for PRICE"));
  }
}

TEST_F(SinkTest, AWriteThatIsNotCommittedChangesNothing) {
  const auto batch = BatchOf(Columns({{"id", "int"}}), {{"1"}});
  for (const std::string name : kNames) {
    folder_.Write("out/" + name, "old");
    v1::Target to;
    to.set_file("out/" + name);
    auto sink = CreateFile(to, folder_.path(), batch->schema(), FileMode::kReplace).value();
    ASSERT_EQ(sink->Write(batch), absl::OkStatus());
    EXPECT_EQ(agent::ListFiles("out/*", folder_.path())->size(), 1);
    sink.reset();
    EXPECT_EQ(folder_.Read("out/" + name), "old");
    std::filesystem::remove(folder_ / ("out/" + name));
    EXPECT_TRUE(std::filesystem::is_empty(folder_ / "out"));
  }
}

TEST_F(SinkTest, AnAbandonedDraftIsRemovedAndALiveOneIsNot) {
  const auto batch = BatchOf(Columns({{"id", "int"}}), {{"1"}});
  folder_.Write(".yesterday.csv.7.weir-draft", "left by a killed agent");
  folder_.Write(".notes.1.draft", "the user's own");
  v1::Target to;
  to.set_file("t.csv");
  const auto live = CreateFile(to, folder_.path(), batch->schema(), FileMode::kReplace).value();
  EXPECT_FALSE(folder_.Has(".yesterday.csv.7.weir-draft"));
  EXPECT_TRUE(folder_.Has(".notes.1.draft"));
  folder_.Write(".t.csv.2.weir-draft", "left by another agent");
  ASSERT_EQ(Write("t.csv", batch), absl::OkStatus());
  EXPECT_FALSE(folder_.Has(".t.csv.2.weir-draft"));
  EXPECT_EQ(folder_.Read("t.csv"), "id\n1\n");
  ASSERT_EQ(live->Finish(), absl::OkStatus());
  ASSERT_EQ(live->Commit(), absl::OkStatus());
  EXPECT_EQ(folder_.Read("t.csv"), "id\n");
}

TEST_F(SinkTest, FoldersAreMadeAndLinksAndPermissionsKept) {
  const auto batch = BatchOf(Columns({{"id", "int"}}), {{"1"}});
  ASSERT_EQ(Write("a/b/t.csv", batch), absl::OkStatus());
  std::filesystem::permissions(folder_ / "a/b/t.csv", std::filesystem::perms{0640});
  std::filesystem::create_symlink("a/b/t.csv", folder_ / "link.csv");
  ASSERT_EQ(Write("link.csv", batch, FileMode::kAppend), absl::OkStatus());
  EXPECT_EQ(folder_.Read("a/b/t.csv"), "id\n1\n1\n");
  EXPECT_EQ(status(folder_ / "a/b/t.csv").permissions(), std::filesystem::perms{0640});
  EXPECT_THAT(Write("t.xlsx", batch).message(), HasSubstr("must end in"));
}

TEST_F(SinkTest, RejectsAreSecretAndHoldNoFormula) {
  folder_.Write("rejects.csv", "old");
  const auto batch = TextBatch({"@v"}, {{"=1+1"}, {"-5"}, {"-5+cmd"}});
  ASSERT_EQ(Write("rejects.csv", batch, FileMode::kRejects), absl::OkStatus());
  EXPECT_EQ(folder_.Read("rejects.csv"), "'@v\n'=1+1\n-5\n'-5+cmd\n");
  EXPECT_EQ(status(folder_ / "rejects.csv").permissions(), std::filesystem::perms{0600});
}

}  // namespace
}  // namespace weir::testing
