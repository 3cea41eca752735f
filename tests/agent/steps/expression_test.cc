#include "absl/strings/escaping.h"
#include "tests/agent/steps/workbench.h"

namespace weir::agent {
namespace {

using ::testing::HasSubstr;

class Expressions : public Workbench {
 protected:
  Expressions() {
    Set("today", GuessValue("2024-03-01"));
    Set("days", IntValue(3));
    Set("price", GuessValue("1.10"));
    Set("stores", ListValue("31, 44"));
    Set("none", ListValue(""));
    Set("nothing", {});
    Set("who", TextValue("O'Brien"));
  }

  // Its type and text, or its error.
  std::string Value(const std::string& sql) {
    const v1::Result result =
        Run("step { set { expressions { name: 'x' sql: '" + absl::CEscape(sql) + "' } } }");
    if (result.variables().empty()) return result.error();
    const v1::Value& value = result.variables(0).value();
    return absl::StrCat(EnumWord(value.type()), " ", ValueText(value));
  }
  v1::Result If(const std::string& sql) { return Run("condition: '" + absl::CEscape(sql) + "'"); }
};

TEST_F(Expressions, ValuesKeepTheirTypes) {
  EXPECT_EQ(Value("${today} - ${days}"), "date 2024-02-27");
  EXPECT_EQ(Value("${price} * ${days} -- exact"), "decimal 3.30");
  EXPECT_EQ(Value("${today} + interval ${days} hour"), "timestamp 2024-03-01 03:00:00");
  EXPECT_EQ(Value("upper(${who}) || '!'"), "text O'BRIEN!");
  EXPECT_EQ(Value("coalesce(${nothing}, ${days} > 2)"), "bool true");
  EXPECT_EQ(Value("${nothing}"), " ");
  EXPECT_EQ(Value("list_append(${stores}, ${days})"), "list 31,44,3");
  EXPECT_EQ(Value("strftime(${today}, '%Y%m')"), "text 202403");
}

TEST_F(Expressions, AKeptFloatHasRoomToBeMultiplied) {
  Set("third", GuessValue("0.3333333333333333"));
  EXPECT_EQ(Value("${third} * 3000000"), "decimal 999999.9999999999000000");
  EXPECT_EQ(Value("round(${third} * ${third}, 2)"), "decimal 0.11");
}

TEST_F(Expressions, ABareWordIsExplained) {
  EXPECT_THAT(Value("hello"), HasSubstr("text as \"'text'\""));
  EXPECT_THAT(If("days > 1"), FailsWith("a variable as ${name}"));
}

TEST_F(Expressions, AListIsAListExceptAfterIn) {
  EXPECT_TRUE(If("len(${stores}) = 2 and len(${none}) = 0").holds());
  EXPECT_TRUE(If("44 in (${stores}) and 44 in ${stores} and ${stores}[1] = 31").holds());
  EXPECT_TRUE(If("'a' not in (${none})").holds());
}

TEST_F(Expressions, ALongListIsRefusedWithoutBeingFolded) {
  EXPECT_THAT(Value("range(3000000)"), HasSubstr("limit of 1 MiB"));
  EXPECT_EQ(Value("current_setting('disabled_optimizers')"), "text expression_rewriter");
}

TEST_F(Expressions, OnlyTrueHolds) {
  EXPECT_THAT(If("${nothing} = 1"), Succeeds());
  EXPECT_FALSE(If("${nothing} = 1").holds());
  EXPECT_TRUE(If("${today} = '2024-03-01' and ${days} = '3'").holds());
  EXPECT_THAT(If("${who}"), FailsWith("true or false"));
}

TEST_F(Expressions, ALaterOneReadsAnEarlierOne) {
  const v1::Result result = Run(R"(step { set { expressions { name: 'days' sql: '${days} + 1' }
                                                expressions { name: 'b' sql: '${days} * 2' } } })");
  ASSERT_THAT(result, Succeeds());
  EXPECT_EQ(result.variables(1).value().text(), "8");
}

TEST_F(Expressions, OneThatComesAgainKeepsNothingOfTheLastTime) {
  for (const std::string sql : {"now()", "epoch_us(now()) + ${days}", "random()", "uuid()::text",
                                "(select max(now()) from range(3))"}) {
    const std::string first = Value(sql);
    EXPECT_NE(Value(sql), first) << sql;
  }
  const auto twice = [&](const v1::Value& value) {
    Set("n", value);
    return Value("${n} * 2");
  };
  EXPECT_EQ(twice(IntValue(4)), "int 8");
  EXPECT_EQ(twice(GuessValue("1.25")), "decimal 2.50");
  EXPECT_EQ(twice(IntValue(5'000'000'000)), "int 10000000000");
  EXPECT_THAT(twice(IntValue(INT64_MAX)), HasSubstr("Overflow"));
  EXPECT_EQ(twice({}), " ");
  for (int i = 0; i < 100; ++i) EXPECT_EQ(Value(absl::StrCat(i)), absl::StrCat("int ", i));
  EXPECT_EQ(twice(IntValue(5)), "int 10");
}

TEST_F(Expressions, TheyUseTheProjectsZoneAndReadNoFile) {
  common_.set_timezone("Asia/Tokyo");
  EXPECT_EQ(Value("hour(timestamptz '2024-01-01 00:00:00+00')"), "int 9");
  folder_.Write("a.txt", "x");
  EXPECT_THAT(Value("select content from read_text('" + (folder_ / "a.txt").string() + "')"),
              HasSubstr("disabled"));
  EXPECT_THAT(Value("1; select 2"), HasSubstr("one statement"));
  EXPECT_THAT(Value("repeat('x', 2000000)"), HasSubstr("1 MiB"));
}

}  // namespace
}  // namespace weir::agent
