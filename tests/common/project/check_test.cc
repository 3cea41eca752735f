#include <functional>
#include <random>

#include "tests/common/project/sample.h"

namespace weir::testing {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kSettings = R"(
timezone: Europe/Lisbon
secrets: {key: {env: KEY}}
variables: {days: {type: int, default: 3, persist: true}}
contexts:
  prod:
    connections: {erp: {url: "postgresql://etl@db:5432/erp?user=a@b", password: {file: pw}}}
    variables: {days: 15}
schedules:
  nightly: {scenario: child, repeat: FREQ=DAILY, params: {n: 1}, exclude: 2030-01-01, deadline: 06:00}
notify: [{events: failed, webhook: {env: HOOK}}]
caches:
  cities: {from: {connection: dw, query: "select * from city where day = ${today}"}, key: [land, zip]}
cubes:
  sales:
    connection: dw
    table: fact
    time: sold_at
    dimensions: {store: {}, dept: {table: product, key: id}}
    measures: {revenue: sum(amount)}
    rollups: {by_day: {grain: day, by: store}}
)";

constexpr std::string_view kEveryVerb = R"(
params: {item: {type: text, default: a}, how: {values: [sync, async], default: sync}}
agent: dc=${item}
steps:
  - start: {scenario: child, mode: "${how}", params: {n: "${item}", days: 2}, for_each: {count: "${days}"}}
  - start: {scenario: retired, version: 2, params: {any: 1}}
  - start: {keyword: fact, params: {kind: D}, context: prod, agent: same}
  - wait: {until: any, max_errors: never}
    on_error: cleanup
  - set: {winner: "${first_name}"}
  - sql: {connection: repository, query: 'select $${"a": 1}$$, ${winner}', into: [a, b]}
  - run: {command: "echo ${PATH%:*}", capture: out}
    next: end
  - {name: cleanup, log: "${a} ${out} $${literal}"}
  - until: {connection: erp, query: select 1, every: 1s}
  - cache: {name: own, from: {file: a.csv}, key: id}
  - load:
      from: {file: "*.csv", new_only: true}
      to: {connection: dw, table: t}
      mode: history
      key: id
      lookups:
        - {cache: cities, match: {ZIP: z, land: l}, take: {town: city}, no_match: {default: {town: n/a}}}
        - {cache: own, match: {id: id}, no_match: {to: {file: lost.csv}, mode: append}}
  - check: {connection: dw, query: a, equals: {connection: erp, query: b}, tolerance: 0.01}
  - rollup: {cube: sales, from: 2024-01-01, to: "${today}"}
  - parallel: [{start: {scenario: child, params: {n: 1}}}, {needs: child, steps: [{sleep: 1s}]}]
on_failure: [{fail: "${error}"}]
)";

// It also has the scenario `child`.
class Family : public Sample {
 public:
  explicit Family(std::string_view main, std::string_view settings = kSettings)
      : Sample(main, settings) {
    Write("scenarios/child.yaml",
          "keywords: fact\nparams: {n: int, kind: {values: [D, F], default: F}}");
  }
};

void ExpectStepsRefused(const Refusals& refusals, std::string_view before = "",
                        std::string_view after = "") {
  for (const auto& [step, error] : refusals) {
    const Family family(absl::StrCat("steps: [{", before, step, after, "}]"));
    EXPECT_THAT(family.Errors(), AllOf(OneError(error), OneError("scenarios/main.yaml:1:")))
        << step;
  }
}

TEST(Checks, AcceptEveryVerb) { EXPECT_EQ(Family(kEveryVerb).Load().scenarios_size(), 2); }

TEST(Checks, RefuseUnknownNames) {
  ExpectStepsRefused({
      {"sql: {connection: wd, query: a}", "unknown connection 'wd'; did you mean 'dw'"},
      {"log: '${dyas}'", "unknown variable 'dyas'; did you mean 'days'"},
      {"log: a, if: '${n} > 1'", "unknown variable 'n'"},
      {"log: a, if: \"'/*' = '${m}'\"", "unknown variable 'm'"},
      {"sleep: '${pause}'", "unknown variable 'pause'"},
      {"log: '${first_name}'", "unknown variable 'first_name'"},
      {"log: '${item}'", "'for_each' has it for each child"},
      {"start: {scenario: main, for_each: '${item}'}", "unknown variable 'item'"},
      {"start: {scenario: main, for_each: [1]}, if: '${item}'", "unknown variable 'item'"},
      {"log: '${a b}'", "write '$${'"},
      {"run: {command: a, env: {K: {secret: kee}}}", "unknown secret 'kee'"},
      {"start: {scenario: main, context: prd}", "unknown context 'prd'"},
      {"rollup: sale", "unknown cube 'sale'"},
      {"log: a, next: ned", "unknown step 'ned'; did you mean 'end'"},
      {"name: outer, steps: [{log: a, on_error: outer}]",
       "on_error takes 'fail', 'continue' or a step of its own list"},
  });
}

TEST(Checks, FindUnknownVariablesInSqlFiles) {
  const Sample sample("steps: [{sql: {connection: dw, file: a.sql}}]");
  sample.Write("a.sql", "select ${today}, '--', -- it's ${old}\n  ${x}, ${y} /* ${older}\n */");
  EXPECT_THAT(sample.Errors(), ElementsAre(HasSubstr("a.sql:2:3: unknown variable 'x'"),
                                           HasSubstr("a.sql:2:9: unknown variable 'y'")));
}

TEST(Checks, RefuseWrongParameters) {
  ExpectStepsRefused({
      {"start: child", "scenario 'child' needs the parameter 'n'"},
      {"start: {scenario: child, params: {n: 1, knid: D}}", "did you mean 'kind'"},
      {"start: {scenario: child, params: {n: x}}", "n: 'x' is not a whole number"},
      {"start: {scenario: child, params: {n: 1, kind: X}}", "'X' is not one of D, F"},
      {"start: {scenario: child, params: {n: 1, days: many}}", "days: 'many'"},
      {"start: {keyword: fact, params: {knid: D}}", "did you mean 'kind'"},
      {"set: {today: 1}", "'today' is built in"},
      {"run: {command: a, capture: 2nd}", "'2nd' cannot name a variable"},
  });
}

TEST(Checks, RefuseWrongSteps) {
  ExpectStepsRefused({
      {"start: {}", "one of 'scenario', 'keyword' is required"},
      {"run: {command: a, argv: [b]}", "'argv' cannot go with 'command'"},
      {"sql: {query: a}", "'connection' is required"},
      {"sql: {connection: dw, query: a, into: [x, x]}", "'into' has 'x' twice"},
      {"until: {query: a}", "'query' needs 'connection'"},
      {"set: {day: 2024-01-31}", "is a subtraction; write \"date '2024-01-31'\""},
      {"set: {}", "'set' needs a variable"},
      {"start: {scenario: main, for_each: 3}", "{count: N}"},
      {"start: {scenario: main, for_each: {count: 2, balance: 2}}", "'balance' needs 'query'"},
      {"start: {scenario: main, for_each: {count: 1000001}}", "limit of 1,000,000 children"},
      {"start: {scenario: main, log_level: 7}", "is not 0 to 6"},
      {"start: {scenario: main, max_parallel: 0}", "must be more than 0"},
      {"start: {scenario: main, agent: 'dc='}", "selects no agent"},
      {"wait: {max_errors: 0}", "is not all, never or a number from 1"},
      {"log: a, retry: {count: 1, backoff: 0.5}", "1 or more"},
      {"rollup: {cube: sales, from: 2024-02-30}", "is not a date"},
      {"rollup: {cube: sales, from: 2024-02-02, to: 2024-02-01}", "'to' is before 'from'"},
      {"check: {connection: dw, query: a, tolerance: 1}", "'tolerance' needs 'equals'"},
      {"steps: [{name: a, log: a}, {name: a, log: b}]", "duplicate step name 'a'"},
      {"steps: [{log: a, next: end}, {name: end, log: b}]", "rename that step"},
      {"log: a, needs: b", "only for the entries of 'parallel'"},
      {"parallel: [{log: a, needs: b}]", "unknown step 'b'"},
      {"parallel: [{log: a, next: end}]", "means nothing in 'parallel'"},
      {"parallel: [{log: a, needs: run}, {run: b, needs: log}]",
       "cycle, so none could start: log -> run -> log"},
  });
}

TEST(Checks, RefuseLoadsThatCouldLoseOrDoubleRows) {
  ExpectStepsRefused(
      {
          {"", "'mode' is required: append, replace, merge, history"},
          {"mode: merge", "mode merge needs 'key'"},
          {"mode: append, key: id", "only for the modes merge and history"},
          {"mode: merge, key: id, track: a", "only for the mode history"},
          {"mode: replace, incremental: at", "cannot go with mode replace"},
          {"mode: merge, key: id, deletes: true, incremental: at", "cannot go with 'deletes'"},
          {"mode: append, incremental: {column: at, lookback: 1h}", "cannot go with mode append"},
          {"mode: merge, key: id, incremental: {column: at, lookback: long}", "neither a duration"},
          {"mode: replace, where: ''", "'where' is empty"},
          {"mode: merge, key: id, drop: ID", "cannot be dropped"},
          {"mode: merge, key: id, surrogate: id", "cannot be in 'key'"},
          {"mode: append, tuning: {buffer: lots}", "is not a size"},
          {"mode: append, rejects: {max: 1}", "'to' is required"},
      },
      "load: {from: {connection: dw, table: s}, to: {connection: dw, table: t}, ", "}");
}

TEST(Checks, RefuseWrongSourcesAndTargets) {
  ExpectStepsRefused(
      {
          {"from: {file: a, table: t}, to: {file: b}", "'table' is for a connection"},
          {"from: {connection: dw}, to: {file: b}", "one of 'query', 'table' is required"},
          {"from: {connection: dw, table: t, skip: 0}, to: {file: b}", "'skip' is for a file"},
          {"from: {file: a}, to: {connection: dw}", "'connection' needs 'table'"},
          {"from: {file: a}, to: {connection: repository, table: t}", "can only be read"},
          {"from: {file: a}, to: {file: b}, where: x = 1", "'where' needs a table as the target"},
          {"from: {file: a, new_only: true}, to: {connection: dw, table: t}",
           "'new_only' cannot go"},
          {"form: {file: a}, to: {file: b}", "did you mean 'from'"},
      },
      "load: {mode: replace, ", "}");
}

TEST(Checks, RefuseWrongLookups) {
  ExpectStepsRefused(
      {
          {"cache: towns, match: {a: a}", "declare it under 'caches' in weir.yaml"},
          {"cache: cities, match: {zip: z}", "omits the key column 'land'"},
          {"cache: cities, match: {zip: z, land: l, x: x}", "'x' is no key column"},
          {"cache: cities, match: {zip: z, land: l}, no_match: reject", "give the load 'rejects"},
          {"cache: cities, match: {zip: z, land: l}, no_match: {to: {file: x}}",
           "'to' needs 'mode'"},
          {"cache: cities, match: {zip: z, land: l}, no_match: {default: {a: 1}}",
           "unknown column 'a'"},
      },
      "load: {from: {file: a}, to: {file: b}, mode: replace, lookups: [{", "}]}");
}

TEST(Checks, RefuseWrongScenarios) {
  for (const auto& [text, error] : Refusals{
           {"needs: [chidl]", ":1:9: unknown scenario 'chidl'"},
           {"needs: [main]", "main -> main"},
           {"concurrency: 0", "must be more than 0"},
           {"version: latest", "always means the newest"},
           {"lock: ${store}", "unknown variable 'store'"},
           {"params: {a: {type: integer}}", "unknown word 'integer'"},
           {"params: {a: {type: date, default: soon}}", "is not a date"},
           {"params: {a: {type: date, default: '${today}'}}", "'default' is fixed"},
           {"params: {a: {values: [x], default: y}}", "'y' is not one of x"},
           {"params: {a: {persist: true}}", "only for the variables in weir.yaml"},
       }) {
    EXPECT_THAT(Family(text).Errors(), OneError(error)) << text;
  }
}

TEST(Checks, RefuseWrongSettings) {
  for (const auto& [text, error] : Refusals{
           {"secrets: {a: {}}", "one of 'env', 'file' is required"},
           {"variables: {context: int}", "'context' is built in"},
           {"contexts: {a: {variables: {b: 1}}}", "unknown variable 'b'"},
           {"contexts: {a: {connections: {repository: 'sqlite:x'}}}", "is reserved"},
           {"contexts: {a: {connections: {b: 'mysql://h/d'}}}", "must be one of duckdb:"},
           {"contexts: {a: {connections: {b: 'postgresql://${HOST}/d'}}}", "'url' is fixed"},
           {"notify: [{events: [failed]}]", "one of 'webhook', 'email' is required"},
           {"notify: [{events: [faild], webhook: 'http://h'}]", "did you mean 'failed'"},
           {"notify: [{events: [late], email: {smtp: h, from: a@h, to: 'b@h; c@h'}}]", "as a list"},
           {"notify: [{events: [late], email: {smtp: 'tls://h', from: a@h, to: b@h}}]", "smtps://"},
           {"notify: [{events: [late], email: {smtp: 'h?tls=no', from: a@h, to: b@h}}]",
            "?ca=FILE"},
           {"notify: [{events: [late], email: {smtp: 'h?tls=false', from: a@h, to: b@h, user: u, "
            "password: {env: P}}}]",
            "remove ?tls=false"},
           {"schedules: {a: {scenario: main, cron: FREQ=DAILY}}", "its key is 'repeat'"},
           {"schedules: {a: {scenario: main, repeat: 5 0 * * *}}", "its key is 'cron'"},
           {"schedules: {a: {scenario: main}}", "one of 'repeat', 'cron' is required"},
           {"schedules: {a: {scenario: main, cron: 0 25 * * *}}", ":3:39: cron: hour: '25'"},
           {"schedules: {a: {scenario: main, cron: 0 0 30 2 *}}", "never fires"},
           {"schedules: {a: {scenario: main, cron: '@daily', deadline: 6am}}", "not a time of day"},
           {"schedules: {a: {scenario: main, cron: '@daily', exclude: [x]}}", "exclude: 'x'"},
           {"schedules: {a: {scenario: child, cron: '@daily'}}", "needs the parameter 'n'"},
           {"require_context: true\ncontexts: {a: {}}\nschedules: {a: {scenario: main, cron: "
            "'@daily'}}",
            "'context' is required"},
       }) {
    EXPECT_THAT(Family("steps:", text).Errors(), AllOf(OneError(error), OneError("weir.yaml:")))
        << text;
  }
}

TEST(Checks, RefuseWrongCubes) {
  for (const auto& [text, error] : Refusals{
           {"dimensions: {a: {table: d}}", "'table' needs 'key'"},
           {"dimensions: {month: {}}", "has the name of a period"},
           {"dimensions: {m: {}}", "has the name of a dimension"},
           {"rollups: {F: {grain: day}}", "would overwrite another table"},
           {"rollups: {r: {by: a}}", "'grain' is required"},
       }) {
    const std::string cube = absl::StrCat(
        "cubes: {c: {connection: dw, table: f, time: t, measures: {m: sum(x)}, ", text, "}}");
    EXPECT_THAT(Sample("steps:", cube).Errors(), OneError(error)) << text;
  }
}

TEST(Checks, RefuseAPasswordWithoutShowingIt) {
  for (const std::string_view connection : {
           "'postgresql://u:hunter2@h/d'",
           "'postgresql://u:hunter2/x@h/d'",
           "'postgresql://u:hunter2?x@h/d'",
           "'postgresql://h/d?sslmode=require&password=hunter2'",
           "'odbc:DSN=x;UID=u;Pwd = hunter2'",
           "{url: 'postgresql://h/d', password: hunter2}",
       }) {
    const Sample sample("steps:",
                        absl::StrCat("contexts: {a: {connections: {b: ", connection, "}}}"));
    EXPECT_THAT(sample.Errors(), AllOf(OneError("env"), Each(Not(HasSubstr("hunter2")))))
        << connection;
  }
}

TEST(CheckProject, RefusesWhatTheReaderNeverMakes) {
  const v1::Project sound = Family(kEveryVerb).Load();
  using Damage = std::function<void(v1::Project&, v1::Step&)>;
  const std::vector<std::pair<Damage, std::string>> cases = {
      {[](auto& p, auto&) { p.add_files()->set_name("a/../../b"); }, "not a path inside"},
      {[](auto& p, auto&) { p.mutable_scenarios()->SwapElements(0, 1); }, "sorted by name"},
      {[](auto& p, auto&) { *p.add_secrets() = p.secrets(0); }, "'secrets' has 'key' twice"},
      {[](auto& p, auto&) { p.mutable_scenarios(0)->add_files("a"); }, "'a' is not published"},
      {[](auto&, auto& s) { s.clear_name(); }, "a step has no name"},
      {[](auto&, auto& s) { s.clear_has_templates(); }, "has_templates is not set"},
      {[](auto&, auto& s) { s.add_late_fields()->add_path(99); }, "leads to no field"},
      {[](auto&, auto& s) { s.mutable_sleep()->set_seconds(-1); }, "'sleep' is out of range"},
      {[](auto&, auto& s) { s.mutable_run()->set_file("/a"); }, "not a path inside"},
      {[](auto&, auto& s) { s.mutable_start()->set_scenario("x"); },
       "scenario 'main', step 'start': unknown scenario 'x'"},
  };
  for (const auto& [damage, error] : cases) {
    v1::Project project = sound;
    damage(project, *project.mutable_scenarios(1)->mutable_steps(0));
    EXPECT_THAT(CheckProject(project).message(), HasSubstr(error));
  }
}

TEST(Checks, AnyEditGivesPositionedErrorsOrAProjectThatTheMasterAccepts) {
  constexpr std::string_view kSigns = " \n\t:,-[]{}'\"#&*!|>?$~a0";
  std::mt19937 random(1);
  const Family family("");
  for (int round = 0; round < 300; ++round) {
    std::string text(kEveryVerb);
    const size_t at = random() % text.size();
    const size_t removed = random() % 12;
    text.replace(at, removed, 1, kSigns[random() % kSigns.size()]);
    family.Write("scenarios/main.yaml", text);
    const ProjectReading reading = ReadProject(family.path());
    EXPECT_TRUE(!reading.errors.empty() || CheckProject(reading.project).ok()) << text;
    for (const ProjectError& error : reading.errors) {
      EXPECT_TRUE(error.file == "scenarios/main.yaml" && error.line > 0 && error.column > 0)
          << ErrorText(error) << text;
    }
  }
}

}  // namespace
}  // namespace weir::testing
