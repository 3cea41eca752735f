#include "agent/data/cubes/model.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "agent/data/column.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/sql/query.h"
#include "agent/data/values/types.h"
#include "arrow/type.h"
#include "common/named.h"
#include "common/status.h"
#include "common/text.h"
#include "common/time.h"

namespace weir::agent {
namespace {

bool HasColumnName(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::any_of(names, [&](const auto& other) { return SameColumnName(other, name); });
}

absl::StatusOr<RollupModel> ReadRollup(const CubeModel& model, const v1::RollupTable& declared) {
  RollupModel rollup{.name = declared.name(), .grain = declared.grain()};
  WEIR_ASSIGN_OR_RETURN(rollup.table, ParseTableName(declared.name(), *model.dialect));
  if (rollup.table.catalog.empty()) rollup.table.catalog = model.facts.name.catalog;
  if (rollup.table.schema.empty()) rollup.table.schema = model.facts.name.schema;
  for (const std::string& name : declared.by()) {
    const v1::Dimension* const dimension = FindNamed(model.cube->dimensions(), name);
    WEIR_ASSIGN_OR_RETURN(const auto column,
                          dimension != nullptr
                              ? model.FactColumn(*dimension)
                              : ColumnOf(model.facts, name, "the rollup " + rollup.name));
    if (column->name() == model.time) {
      return Invalid("the rollup ", rollup.name, " has the time ", name,
                     " in `by`; its `grain` stands for that");
    }
    if (!HasColumnName(rollup.columns, column->name())) rollup.columns.push_back(column->name());
  }
  return rollup;
}

// DuckDB averages intervals and timestamps, but has no sum of them. Only the facts can give those.
absl::Status KeepOddAveragesWhole(CubeModel& model, Connector& database) {
  if (model.engine->avg_is_quotient) return absl::OkStatus();
  for (Measure& measure : model.measures) {
    std::vector<std::string> averages;
    for (const Term& term : measure.terms) {
      if (term.kind == Term::Kind::kAvg) averages.push_back("avg" + term.text);
    }
    if (averages.empty()) continue;
    const auto none =
        database.Query(absl::StrCat("SELECT ", absl::StrJoin(averages, ", "), " FROM ",
                                    model.dialect->Quote(model.facts.name), " WHERE false"),
                       {});
    WEIR_RETURN_IF_ERROR(Within("the measure " + measure.name, none.status()));
    const auto is_number = [](const auto& column) { return HoldsNumbers(*column); };
    if (!std::ranges::all_of((*none)->schema()->fields(), is_number)) measure.terms.clear();
    WEIR_RETURN_IF_ERROR(NextRows(**none).status());
  }
  return absl::OkStatus();
}

// Its rows would change with no write, and so with no mark.
absl::Status RefuseUnsteadyView(const CubeModel& model, Connector& database) {
  if (model.rollups.empty() || model.engine->views == nullptr) return absl::OkStatus();
  return ForEachRow(database, model.engine->views(model.facts.name), [&](Row view) {
    const std::optional<std::string> word = UnsteadyWordOf(view[1].text(), *model.dialect);
    if (!word) return absl::OkStatus();
    return Refused("the view ", view[0].text(), " uses ", *word,
                   ", so its rollups would go out of date unseen; build the cube on the table ",
                   "beneath it, or without rollups");
  });
}

// A part that is a whole measure gets its name, so that the table is easy to query by hand.
void NameParts(CubeModel& model) {
  std::vector<std::string> taken = {model.time};
  for (const RollupModel& rollup : model.rollups) {
    taken.insert(taken.end(), rollup.columns.begin(), rollup.columns.end());
  }
  const auto add = [&](const Part& part, const std::string& stem) {
    if (std::ranges::find(model.parts, part, &StoredPart::part) != model.parts.end()) return;
    // PostgreSQL cuts longer names.
    constexpr size_t kLongestStem = 56;
    const std::string base = stem.size() > kLongestStem ? "part" : stem;
    std::string name = base;
    for (int copy = 2; HasColumnName(taken, name); ++copy) name = absl::StrCat(base, "_", copy);
    taken.push_back(name);
    model.parts.push_back({part, model.dialect->Fold(name)});
  };
  for (const Measure& measure : model.measures) {
    if (measure.terms.size() != 1) continue;
    if (const auto parts = PartsOf(measure.terms[0]); parts.size() == 1) {
      add(parts[0], measure.name);
    }
  }
  for (const Measure& measure : model.measures) {
    for (const Term& term : measure.terms) {
      for (const Part& part : PartsOf(term)) {
        const std::string sql = part.Sql();
        add(part, absl::StrCat(measure.name, "_", sql.substr(0, sql.find('('))));
      }
    }
  }
}

std::string DefinitionOf(const CubeModel& model, const RollupModel& rollup) {
  std::string text = absl::StrCat(model.facts.name.name, "\n", model.time, "\n", model.timezone,
                                  "\n", rollup.grain);
  for (const std::string& column : rollup.columns) absl::StrAppend(&text, "\n", column);
  for (const StoredPart& stored : model.parts) {
    absl::StrAppend(&text, "\n", stored.column, " ", stored.part.Sql());
  }
  // A wider column of the facts needs a wider one in the rollup.
  for (const auto& column : model.facts.columns->fields()) {
    if (!absl::StrContainsIgnoreCase(text, column->name())) continue;
    absl::StrAppend(&text, "\n", TraitsOf(*column).native_type);
  }
  return Sha256Hex(text);
}

}  // namespace

absl::StatusOr<Table> DescribeNamed(Connector& database, const std::string& table) {
  WEIR_ASSIGN_OR_RETURN(const TableName name, ParseTableName(table, database.dialect()));
  WEIR_ASSIGN_OR_RETURN(std::optional<Table> found, database.Describe(name));
  if (!found) return NotFound("there is no table ", table, "; load it first");
  return *std::move(found);
}

absl::StatusOr<std::shared_ptr<arrow::Field>> ColumnOf(const Table& table, const std::string& name,
                                                       const std::string& user) {
  if (const auto index = FindColumn(*table.columns, name)) return table.columns->field(*index);
  return Invalid(user, ", in ", table.name.name, ": ",
                 UnknownName("column", name, table.columns->field_names()));
}

absl::StatusOr<std::shared_ptr<arrow::Field>> CubeModel::FactColumn(
    const v1::Dimension& dimension) const {
  std::string name = dimension.table().empty() ? dimension.column() : dimension.fact_key();
  if (name.empty()) name = dimension.table().empty() ? dimension.name() : dimension.key();
  return ColumnOf(facts, name, "the dimension " + dimension.name());
}

absl::StatusOr<CubeModel> CubeModel::Of(const v1::Cube& cube, const std::string& timezone,
                                        Connector& database) {
  WEIR_ASSIGN_OR_RETURN(const absl::TimeZone zone, LoadZone(timezone));
  CubeModel model{.cube = &cube,
                  .dialect = &database.dialect(),
                  .engine = CubeEngineOf(database.dialect()),
                  .timezone = zone.name()};
  if (model.engine == nullptr) {
    return Refused("a cube needs DuckDB, PostgreSQL or Trino, but ", cube.connection(), " is ",
                   model.dialect->name());
  }
  WEIR_ASSIGN_OR_RETURN(model.facts, DescribeNamed(database, cube.table()));
  WEIR_ASSIGN_OR_RETURN(const auto time, ColumnOf(model.facts, cube.time(), "`time`"));
  if (!HoldsMoments(*time)) {
    return Invalid("`time` must be a date or timestamp column, but ", cube.time(), " is ",
                   TraitsOf(*time).native_type);
  }
  model.time = time->name();
  for (const v1::NamedText& measure : cube.measures()) {
    WEIR_ASSIGN_OR_RETURN(model.measures.emplace_back(),
                          ParseMeasure(measure.name(), measure.text(), *model.dialect));
  }
  for (const v1::RollupTable& rollup : cube.rollups()) {
    WEIR_ASSIGN_OR_RETURN(model.rollups.emplace_back(), ReadRollup(model, rollup));
  }
  std::ranges::stable_sort(model.rollups, {}, [](const RollupModel& rollup) {
    return std::pair(rollup.grain, -std::ssize(rollup.columns));
  });
  WEIR_RETURN_IF_ERROR(RefuseUnsteadyView(model, database));
  WEIR_RETURN_IF_ERROR(KeepOddAveragesWhole(model, database));
  NameParts(model);
  for (RollupModel& rollup : model.rollups) rollup.definition = DefinitionOf(model, rollup);
  return model;
}

}  // namespace weir::agent
