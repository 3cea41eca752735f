#include "absl/strings/str_replace.h"
#include "common/limits.h"
#include "tests/agent/data/files/files_fixture.h"

namespace weir::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using CsvTest = FilesFixture;

constexpr std::string_view kClean =
    "code,name,day,amount\n"
    "007,Çağla,2024-01-31,1234.50\n"
    "010,\"Müller, K\",2024-02-01,-0.25\n";

std::string Changed(
    std::initializer_list<std::pair<std::string_view, std::string_view>> replacements) {
  return absl::StrReplaceAll(kClean, replacements);
}

std::vector<std::string> FormsOfOneFile() {
  const std::string clean(kClean);
  return {
      clean,
      "\uFEFF" + Changed({{"\n", "\r\n"}}),
      Changed({{"\n", "\r"}}),
      clean.substr(0, clean.size() - 1),
      Changed({{"\n010", "\n\n,,,\n  \n010"}}) + "\n\n",
      "Sales, January\n\n" + clean,
      "Sales\n" + clean,
      "Sales,,,\nExported:,2024-02-02,,\n,,,\n" + clean,
      "Sales\nby shop\nall regions\nin euros\n" + clean,
      Changed({{"code,name", "code , name "}}),
      Changed({{"\n", ",\n"}}),
      Changed({{"0\n", "0,\n"}, {"5\n", "5,\n"}}),
      Changed({{", K", ", K"}, {",", ", "}}),
      Changed({{", K", ", K"}, {",\"", ",\""}, {",", ", "}}),
      Changed({{", K", ", K"}, {",", "\t"}, {"\"", ""}}),
      Changed({{", K", ", K"}, {",", "|"}}),
      "sep=^\n" + Changed({{", K", ", K"}, {",", "^"}}),
      Changed({{"007", "\"007\""}, {"1234.50", "\"1,234.50\""}, {"-0.25", "(0.25)"}}),
      Changed({{"1234.50", "1'234.50"}, {"-0.25", "\u22120.25"}}),
      Changed({{"2024-01-31", "1/31/2024"}, {"2024-02-01", "2/1/2024"}}),
      Changed({{"2024-01-31", "31 Jan 2024"}, {"2024-02-01", "\"February 1, 2024\""}}),
      Changed({{"2024-01-31", "2024/01/31"}}),
      ("Umsatz, Januar\n\ncode;name;day;amount\n007;Çağla;31.01.2024;1.234,50\n"
       "010;Müller, K;01.02.2024;-0,25\n"),
      "code;name;day;amount\n007;Çağla;31/01/2024;1\u00A0234,50\n010;Müller, K;1/2/2024;0,25-\n",
  };
}

TEST_F(CsvTest, FilesAsPeopleSaveThemReadLikeTheCleanOne) {
  const auto target =
      Columns({{"code", "text"}, {"name", "text"}, {"day", "date"}, {"amount", "numeric(18,2)"}});
  for (const auto& wanted : {std::shared_ptr<arrow::Schema>(), target}) {
    options_.wanted = wanted;
    for (const std::string& form : FormsOfOneFile()) {
      SCOPED_TRACE(form);
      const Content content = ReadCsv(form);
      EXPECT_EQ(content.error, "");
      EXPECT_EQ(content.columns, "code text, name text, day date, amount numeric(18,2)");
      EXPECT_THAT(content.rows, ElementsAre(Row{"007", "Çağla", "2024-01-31", "1234.50"},
                                            Row{"010", "Müller, K", "2024-02-01", "-0.25"}));
    }
  }
}

TEST_F(CsvTest, ANewColumnGetsTheTypeThatFitsAllItsValues) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"1\n9e+05\n17850.0", "bigint"},
      {"12.00\n5.00", "numeric(18,2)"},
      {"1.5\n0.125", "numeric(18,3)"},
      {"9223372036854775808", "numeric(38,0)"},
      {"1.5\nNaN", "double precision"},
      {"1e300\n1", "double precision"},
      {std::string(40, '7'), "numeric"},
      {"TRUE\nfalse", "boolean"},
      {"2024-01-31\n2024-01-31 08:00", "timestamp"},
      {"2024-01-31T08:00:00Z\ninfinity", "timestamptz"},
      {"08:00:00", "time"},
      {"1\n007", "text"},
      {"1\n5+", "text"},
      {"+4930123456", "text"},
      {"555 123 456", "text"},
      {"192.168.100.200", "text"},
      {"12E4", "text"},
      {"12e34567", "text"},
      {"Nan", "text"},
      {"1.2.10", "text"},
      {"2024-02-30", "text"},
      {"2024-01-31 08:00:00.123456789", "text"},
      {"\"\"", "text"},
  };
  for (const auto& [values, type] : cases) {
    const Content content = ReadCsv("v\n" + values);
    EXPECT_EQ(content.columns + content.error, "v " + type) << values;
    EXPECT_TRUE(content.refused.empty()) << values;
  }
}

std::string Repeated(std::string_view line, size_t times) {
  std::string text;
  for (size_t i = 0; i < times; ++i) text += line;
  return text;
}

TEST_F(CsvTest, TheLastRowOfALongFileDecidesToo) {
  const std::string rows = "n;day;price\n" + Repeated("1;03/01/2024;1.234\n", 8000);
  EXPECT_EQ(ReadCsv(rows + "Z9;13/01/2024;0,5\n").columns, "n text, day date, price numeric(18,1)");
  options_.wanted = Columns({{"n", "int"}, {"day", "date"}, {"price", "numeric(9,3)"}});
  EXPECT_EQ(ReadCsv(rows + "2;13/01/2024;0,5\n").rows.at(0), (Row{"1", "2024-01-03", "1234.000"}));
  EXPECT_EQ(ReadCsv(rows + "2;01/13/2024;0.5\n").rows.at(0), (Row{"1", "2024-03-01", "1.234"}));
}

TEST_F(CsvTest, AmbiguityNamesTheLineTheValueAndTheOption) {
  const auto target = Columns({{"id", "int"}, {"day", "date"}, {"price", "numeric(9,3)"}});
  for (const auto& wanted : {std::shared_ptr<arrow::Schema>(), target}) {
    options_.wanted = wanted;
    EXPECT_THAT(
        ReadCsv("id,day\n1,01/01/2024\n2,03.01.2024\n").error,
        AllOf(HasSubstr("t.csv, line 3, column day: '03.01.2024'"), HasSubstr("date_format")));
    EXPECT_THAT(ReadCsv("id,day\n1,13/01/2024\n2,01/13/2024\n").error, HasSubstr("date_format"));
    EXPECT_THAT(ReadCsv("id,day\n1,31/01/24\n").error, HasSubstr("date_format"));
    EXPECT_THAT(ReadCsv("id;price\n1;1.234\n").error,
                AllOf(HasSubstr("line 2, column price: '1.234'"), HasSubstr("decimal")));
    EXPECT_THAT(ReadCsv("id,price\n1,\"1,234\"\n").error, HasSubstr("decimal"));
    EXPECT_THAT(ReadCsv("id,price\n1,1.234\n").rows, ElementsAre(Row{"1", "1.234"}));
  }
}

TEST_F(CsvTest, OptionsSayWhatTheFileDoesNot) {
  const auto value = [&](const std::string& text, const std::string& options) {
    const Content content = ReadCsv(text, options);
    return content.rows.size() == 1 ? content.rows[0].back() : content.error;
  };
  EXPECT_EQ(value("a;b\n1;1.234\n", "decimal: ','"), "1234");
  EXPECT_EQ(value("a;b\n1;1.234\n", "decimal: '.'"), "1.234");
  EXPECT_EQ(value("a\n03/01/2024 8:05\n", "date_format: '%d/%m/%Y'"), "2024-01-03 08:05:00");
  EXPECT_EQ(value("a\n20240131\n", "date_format: '%Y%m%d'"), "2024-01-31");
  EXPECT_EQ(value("a\n31-Jan-24\n", "date_format: '%d-%b-%y'"), "2024-01-31");
  EXPECT_EQ(value("a\n1.2.2024 08:00 +0100\n", "date_format: '%d.%m.%Y %H:%M %z'"),
            "2024-02-01 07:00:00+00:00");
  EXPECT_EQ(value("a\n12,5\n", "decimal: ','"), "12.5");
  EXPECT_EQ(value("a,b\n1,NA\n", "null_text: 'NA'"), std::nullopt);
  EXPECT_EQ(value("a||b\n1||x|y\n", "delimiter: '||'"), "x|y");
  EXPECT_EQ(value("\"x,y\na,b\n1,2\n", "skip: 1"), "2");
  EXPECT_EQ(value("a\n007\n", "types {name: 'A' text: 'int'}"), "7");
  EXPECT_EQ(value("a\n\xC7"
                  "a\xF0la\n",
                  "encoding: 'windows-1254'"),
            "Çağla");
  EXPECT_EQ(value(std::string("\xFF\xFE"
                              "a\0\n\0\xE7\0",
                              8),
                  "encoding: 'UTF-16'"),
            "ç");
  EXPECT_THAT(*value("a\n1\n", "encoding: 'klingon'"), HasSubstr("unknown `encoding`"));
  EXPECT_THAT(*value("a\n1\n", "types {name: 'b' text: 'int'}"), HasSubstr("names the column b"));

  EXPECT_EQ(ReadCsv("1,x\n", "header: false").columns, "column1 bigint, column2 text");
  options_.wanted = Columns({{"id", "int"}, {"note", "text"}});
  EXPECT_EQ(ReadCsv("1,x\n", "header: false").columns, "id integer, note text");
}

TEST_F(CsvTest, NullIsApartFromTheEmptyString) {
  const Content content = ReadCsv("n,s\n1,\n2,\"\"\n\"\", x \n,\n\n");
  EXPECT_THAT(content.rows,
              ElementsAre(Row{"1", std::nullopt}, Row{"2", ""}, Row{std::nullopt, " x "}));
  EXPECT_EQ(content.skipped, 2);
}

TEST_F(CsvTest, BadRowsAreRefusedWithTheirLines) {
  options_.wanted = Columns({{"id", "int"}, {"note", "varchar(5)"}});
  const Content content =
      ReadCsv("id,note\n1,\"a\r\nb\"\n4.5,x\n\n2\n3,a,b\n4,5\" disk\n5,\"\"\"\"\n");
  EXPECT_THAT(content.rows, ElementsAre(Row{"1", "a\r\nb"}, Row{"5", "\""}));
  EXPECT_THAT(content.lines, ElementsAre(2, 9));
  std::vector<std::string> reasons;
  reasons.reserve(content.refused.size());
  for (const auto& row : content.refused) {
    reasons.push_back(absl::StrCat(row.line, " ", row.reason));
  }
  EXPECT_THAT(reasons,
              ElementsAre("4 column id: '4.5' is not a whole number",
                          AllOf(HasSubstr("6 the row has 1 field"), HasSubstr("note")),
                          HasSubstr("7 the row has 3 fields"), HasSubstr("8 column note")));
  EXPECT_EQ(content.refused[2].cells, (Row{"3", "a", "b"}));
}

TEST_F(CsvTest, ARaggedRowShowsItsEmptyFields) {
  const Content content = ReadCsv("a,b\n1,2\n3,,4\n");
  ASSERT_EQ(content.refused.size(), 1);
  EXPECT_THAT(content.refused[0].reason, HasSubstr("'3,,4'"));
}

TEST_F(CsvTest, ARowIsNeverMistakenForTheHeader) {
  for (const char* text : {"a,b\nx,y,z\nu,v,w\n", "a,b\n1,2,3\n4,5,6\n", "name\nx\nSmith, J\n",
                           "name\nSmith, John\nDoe, Jane\n"}) {
    const Content content = ReadCsv(text);
    EXPECT_EQ(content.rows.size() + content.refused.size(), 2) << text;
    EXPECT_FALSE(content.refused.empty()) << text;
  }
  EXPECT_EQ(ReadCsv(",a\n0,x\n").columns, "column1 bigint, a text");
  EXPECT_EQ(ReadCsv("Sales\n\nregion,2023\nx,1\n").columns, "region text, 2023 bigint");
  EXPECT_EQ(ReadCsv("id,tags\n1,a;b;c\n2,d;e;f\n").columns, "id bigint, tags text");
}

TEST_F(CsvTest, AMissingHeaderDoesNotCostTheFirstRow) {
  for (const char* text :
       {"1,Ann\n2,Bo\n", "2024-01-31,x\n2024-02-01,y\n", "Ann,5\nBo,6\n", "Ann;1.234,50\nBo;-7\n",
        "Ann,x,31 Jan 2024\nBo,y,1 Feb 2024\n", "Ann,1/31/2024\nBo,2/13/2024\n",
        "Ann,true\nBo,FALSE\n", "Ann,1990\nBo,2001\n", "Ann,08:00:00\nBo,09:30:00\n",
        "Ann,5%\nBo,7.5%\n", "Ann,2000,3\nBo,350,4\n"}) {
    EXPECT_THAT(ReadCsv(text).error, AllOf(HasSubstr("line 1"), HasSubstr("`header: false`")));
    EXPECT_EQ(ReadCsv(text, "header: false").rows.size(), 2);
    EXPECT_EQ(ReadCsv(text, "header: true").rows.size(), 1);
  }
  options_.wanted = Columns({{"2023", "int"}, {"2024", "int"}});
  EXPECT_THAT(ReadCsv("2023,2024\n1,2\n").rows, ElementsAre(Row{"1", "2"}));
}

TEST_F(CsvTest, NeitherGapsNorALoneRowHideAMissingHeader) {
  for (const char* text :
       {"Ann,5\n", "Ann,5\nBo,\nCy,n/a\nDi,6\nEd,7\n", "Sales\n\nAnn,5\nBo,6\n"}) {
    EXPECT_THAT(ReadCsv(text).error, HasSubstr("'5' looks like a value")) << text;
  }
}

TEST_F(CsvTest, AFirstRowOfTextThatIsLikeTheOthersIsNoHeader) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Ann,Oslo\nBo,Rome\nCy,Oslo\n", "Oslo"},
      {"Çağla;İzmir\nBo;İzmir\nCy\n", "İzmir"},
      {"red\nred\nblue\n", "red"},
      {"Ann,n/a,Oslo\nBo,5,Oslo\nCy,6,Rome\n", "Oslo"},
      {"Ann,2000,Oslo\nBo,350,Oslo\nCy,6,Rome\n", "Oslo"},
      {"Ann,ann@example.org\nBo,bo@example.com\nCy,\n", "ann@example.org"},
      {"tbd,ann@example.org\n5,bo@example.org\n6,\n", "ann@example.org"},
      {"Ann,https://example.org/a\nBo,\nCy,\n", "https://example.org/a"},
      {"/var/log,logs\n/etc,settings\n/tmp,scratch\n", "/var/log"},
      {"AB-123,bolt\nCD-45,nut\nXYZ-6789,washer\n", "AB-123"},
      {"user1,Ann\nuser2,Bo\nuser10,Cy\n", "user1"},
      {"Ann,ORD-3fa9c01b\nBo,ORD-e77d2a90\nCy,ORD-0badf00d\n", "ORD-3fa9c01b"},
      {"Ann,12 Elm Road\nBo,7 Old High Street\nCy,301 Broadway\n", "12 Elm Road"},
  };
  for (const auto& [text, value] : cases) {
    SCOPED_TRACE(text);
    EXPECT_THAT(ReadCsv(text).error, AllOf(HasSubstr("line 1: '" + value + "' looks like a value"),
                                           HasSubstr("`header: false`")));
    const Content all = ReadCsv(text, "header: false");
    EXPECT_EQ(all.rows.size() + all.refused.size(), 3);
    EXPECT_EQ(ReadCsv(text, "header: true").lines.at(0), 2);
  }
  EXPECT_THAT(ReadCsv("Ann,ann@example.org\n").error, HasSubstr("`header: false`"));
  EXPECT_THAT(ReadCsv("People\n\nAnn,Oslo\nBo,Oslo\n").error, HasSubstr("line 3: 'Oslo'"));
}

TEST_F(CsvTest, AHeaderAboveTextNeedsNoOption) {
  for (const std::string text : {
           "person,city\nAnn,Oslo\nBo,Oslo\n",
           "E-Mail,@handle\nann@example.org,@ann\nbo@example.org,@bo\n",
           "SKU,ISO3\nAB-123,NOR\nCD-45,ITA\n",
           "col1,col2\nval1,val2\nval3,val4\n",
           "Address 1,Address 2\nHauptstr. 5,Flat 2\n7 Elm Road,Floor 3\n",
           "team,2024 goal\nred,5 wins\nblue,7 wins\n",
           "name,type\nname,text\ntype,text\n",
           "guest,age,Vegan\nAnn,31,Vegan\nBo,45,\n",
           "pupil,points,Q1\nAnn,7,A2\nBo,9,B1\n",
           "task,ann@example.org\nplan,5\nbuild,7\n",
           "region,2023\nnorth,2023\nsouth,7\neast,8\n",
           "/shop/item,/shop/kind\nbolt,part\nsaw,tool\n",
           "colour\nred\nblue\n",
       }) {
    SCOPED_TRACE(text);
    const Content content = ReadCsv(text);
    EXPECT_EQ(content.error, "");
    EXPECT_EQ(content.rows.size(), std::ranges::count(text, '\n') - 1);
    EXPECT_EQ(ReadCsv(text + text + text).error, "");
  }
}

TEST_F(CsvTest, AHeaderMayHaveFigures) {
  for (const std::string names : {"2023,2024", "2024-01,2024-02", "2024-01-31,2024-02-29",
                                  "0-17,18-64", "25%,50%", "08:00,09:00", "Q1,Q2"}) {
    EXPECT_THAT(ReadCsv("region," + names + "\nnorth,1500,7\nsouth,2010,8\n").rows,
                ElementsAre(Row{"north", "1500", "7"}, Row{"south", "2010", "8"}))
        << names;
  }
  EXPECT_EQ(ReadCsv("size,10\nx,1\n", "types {name: '10' text: 'int'}").rows.size(), 1);
}

TEST_F(CsvTest, AFirstRowThatNamesNothingOfTheTargetIsNoHeader) {
  options_.wanted = Columns({{"name", "text"}, {"city", "text"}});
  const std::string text = "Ann,Oslo\nBo,Rome\n";
  // The load may drop these columns, and fill the target's by lookups.
  EXPECT_EQ(ReadCsv(text).error, "");
  options_.only_wanted = true;
  EXPECT_THAT(ReadCsv(text).error,
              AllOf(HasSubstr("line 1: 'Ann,Oslo' names none"), HasSubstr("`header: false`")));
  EXPECT_EQ(ReadCsv(text, "header: false").rows.size(), 2);
}

TEST_F(CsvTest, TheNameOfALoneColumnDoesNotPassForATitle) {
  for (const char* text : {"name\nSmith,John\nDoe,Jane\n", "name\nSmith;John\nDoe;Jane\n"}) {
    EXPECT_THAT(ReadCsv(text).error,
                AllOf(HasSubstr("line 2"), HasSubstr("`skip: 1`"), HasSubstr("`skip: 0`")));
    EXPECT_THAT(ReadCsv(text, "skip: 1").rows, ElementsAre(Row{"Doe", "Jane"}));
    EXPECT_EQ(ReadCsv(text, "skip: 0").columns, "name text");
  }
  EXPECT_THAT(ReadCsv("name\nCher\nSmith,John\nDoe,Jane\n").error, HasSubstr("`skip: 2`"));
  for (const std::string title : {"People\n\n", "People,\n", "# Source: shop\n"}) {
    EXPECT_EQ(ReadCsv(title + "name,city\nAnn,Oslo\n").columns, "name text, city text");
  }
  options_.wanted = Columns({{"name", "text"}, {"city", "text"}});
  EXPECT_THAT(ReadCsv("People\nname,city\nAnn,Oslo\n").rows, ElementsAre(Row{"Ann", "Oslo"}));
  EXPECT_EQ(ReadCsv("name\nSmith,John\nDoe,Jane\n").refused.size(), 2);
}

TEST_F(CsvTest, TheHeaderOfAJoinedFileIsNoRow) {
  for (const std::string part :
       {"a,b\nx,1\n", "\"a\",\"b\"\nx,1\n", "\uFEFFa,b\nx,1\n", "\uFEFF\"a\",\"b\"\nx,1\n"}) {
    const Content content = ReadCsv(part + part);
    EXPECT_THAT(content.rows, ElementsAre(Row{"x", "1"}, Row{"x", "1"}));
    ASSERT_EQ(content.refused.size(), 1);
    EXPECT_THAT(content.refused[0].reason, HasSubstr("repeats the header"));
  }
  const std::string people = "\uFEFF\"who\",\"city\"\n\"Ann\",\"Oslo\"\n";
  EXPECT_THAT(ReadCsv(people + people).lines, ElementsAre(2, 4));
  EXPECT_EQ(ReadCsv("a,b\n\"a\",b\n").rows.size(), 1);
  EXPECT_EQ(ReadCsv("a,b\na,b\n", "types {name: 'a' text: 'text'}").rows.size(), 1);
}

TEST_F(CsvTest, ATitleMayBeAsWideAsTheTable) {
  for (const std::string title : {"Sales, January", "Sales\nExported: 2024-01-01, 10:00"}) {
    EXPECT_EQ(ReadCsv(title + "\n\nid,n\n1,2\n").columns, "id bigint, n bigint");
    EXPECT_EQ(ReadCsv(title + "\n\nname,city\nx,y\n").columns, "name text, city text");
  }
  EXPECT_EQ(ReadCsv("Sales\n\nid\n1\n2\n").columns, "id bigint");
  for (const char* text :
       {"a,b\n\nx,y\nu,v\nw,z\n", "a,b\nx,1\n\ny,n/a\nz,3\n", "a,b\n\nx,n/a\n\ny,2\n\nz,3\n"}) {
    EXPECT_EQ(ReadCsv(text).rows.size(), 3) << text;
  }
}

TEST_F(CsvTest, TotalsBelowTheTableAreRefused) {
  const std::string text = std::string(kClean) + "Total,,,1234.25\n,,,\n";
  const Content content = ReadCsv(text);
  EXPECT_EQ(content.rows.size(), 2);
  ASSERT_EQ(content.refused.size(), 1);
  EXPECT_THAT(content.refused[0].reason, HasSubstr("totals"));
  EXPECT_EQ(ReadCsv(text, "types {name: 'code' text: 'text'}").rows.size(), 3);
  EXPECT_EQ(ReadCsv(text + "011,,,1\n").rows.size(), 4);
}

TEST_F(CsvTest, TheLogSaysWhichValueMadeAColumnText) {
  std::vector<std::string> log;
  options_.say = [&log](std::string_view line) { log.emplace_back(line); };
  ReadCsv("a,b\n1,x\nn/a,y\n");
  EXPECT_THAT(log, ElementsAre("t.csv: column a is text because of 'n/a' on line 3"));
}

TEST_F(CsvTest, ABrokenFileNamesTheLineAndColumn) {
  EXPECT_THAT(ReadCsv("a,b\n1,2\n3,\"open\n4,5\n").error,
              HasSubstr("t.csv, line 3, column b: the quote that opens here is never closed"));
  EXPECT_THAT(ReadCsv("a,b\n\"x\n1,\"y\"\n").error, HasSubstr("line 2, column a: the quote"));
  EXPECT_THAT(ReadCsv("a,b\n1,2\n3,M\xFCller\n").error,
              AllOf(HasSubstr("line 3, column b: the byte 0xFC"), HasSubstr("encoding")));
  EXPECT_THAT(ReadCsv("a,b\n1,\xC3").error, HasSubstr("line 2, column b"));
  EXPECT_THAT(ReadCsv("a,b,a\n1,2,3\n").error, HasSubstr("two columns are called 'a'"));
  EXPECT_THAT(ReadCsv("a\n\"" + std::string(kMaxRowBytes + 9, 'x'), "delimiter: ','").error,
              AllOf(HasSubstr("line 2, column a"), HasSubstr("64 MiB")));
}

TEST_F(CsvTest, AFileWithoutRowsMayStillHaveColumns) {
  EXPECT_EQ(ReadCsv("a;b\n").columns, "a text, b text");
  const Content empty = ReadCsv("");
  EXPECT_EQ(empty.columns + empty.error, "");
}

// The first piece of a file is 64 KiB. Each shift puts its end at another byte of the row.
TEST_F(CsvTest, ARowMayBeCutAnywhereBetweenTwoReads) {
  const std::string row = "\"日\"\"\r\n\" ||ç\r\n";
  for (size_t shift = 0; shift <= row.size(); ++shift) {
    const std::string start = "a||b\nx||";
    const std::string filler(64 * kKiB - start.size() - 1 - shift, 'y');
    const Content content = ReadCsv(start + filler + "\n" + row + "z||\n", "delimiter: '||'");
    EXPECT_THAT(content.rows,
                ElementsAre(Row{"x", filler}, Row{"日\"\r\n", "ç"}, Row{"z", std::nullopt}));
    EXPECT_THAT(content.lines, ElementsAre(2, 3, 5)) << shift;
  }
}

}  // namespace
}  // namespace weir::testing
