#include "agent/data/cubes/refresh.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "agent/data/cubes/registration.h"
#include "agent/data/cubes/rollup_state.h"
#include "agent/data/cubes/source.h"
#include "agent/data/sql/query.h"
#include "agent/data/sql/transaction.h"
#include "agent/data/trino/iceberg.h"
#include "arrow/type.h"
#include "common/status.h"
#include "common/text.h"

namespace weir::agent {
namespace {

// Whole periods, in few enough stretches for one condition.
std::vector<Days> PeriodsCovering(std::vector<Days> days, v1::Grain grain) {
  constexpr size_t kMostStretches = 100;
  for (Days& stretch : days) stretch = Widened(stretch, grain);
  days = Merged(std::move(days));
  // Rare: so many are joined by filling in their months, and then their years.
  for (const v1::Grain coarser : {v1::GRAIN_MONTH, v1::GRAIN_YEAR}) {
    if (days.size() <= kMostStretches) break;
    for (Days& stretch : days) stretch = Widened(Widened(stretch, coarser), grain);
    days = Merged(std::move(days));
  }
  return days;
}

class Refresh {
 public:
  Refresh(const CubeModel& model, Connector& database, std::vector<RollupState> states)
      : model_(model),
        dialect_(*model.dialect),
        database_(database),
        ledger_(database, model.facts.name),
        states_(std::move(states)) {}

  absl::StatusOr<Refreshed> Run(std::optional<Days> window) && {
    for (RollupState& state : states_) {
      WEIR_RETURN_IF_ERROR(Within("the rollup " + state.rollup->name, Update(state, window)));
    }
    return std::move(done_);
  }

 private:
  absl::Status Update(RollupState& state, std::optional<Days> window) {
    const RollupModel& rollup = *state.rollup;
    if (!state.entry) return Refused("its row in weir_rollups was removed; run the step again");
    const bool is_new = !state.built;
    if (is_new) window = Days();
    const std::vector<Days> periods =
        PeriodsCovering(window ? std::vector{*window} : state.stale.days, rollup.grain);
    if (periods.empty()) {
      done_.lines.push_back(rollup.name + " is up to date");
      return absl::OkStatus();
    }
    const CubeSource source = SmallestSource(state, periods);
    if (is_new) WEIR_RETURN_IF_ERROR(Create(state));
    const Statement query = Select(rollup, source, periods);
    WEIR_ASSIGN_OR_RETURN(const int64_t rows, database_.Can(Ability::kTransactions)
                                                  ? Replace(state, periods, query)
                                                  : ReplaceInTrino(state, periods, query));
    const std::string table = dialect_.Quote(rollup.table);
    if (is_new && model_.engine->wants_index) {
      WEIR_RETURN_IF_ERROR(Do("CREATE INDEX ON ", table, " (", Time(), ")"));
      WEIR_RETURN_IF_ERROR(Do("ANALYZE ", table));
    }
    done_.inserted += rows;
    WEIR_RETURN_IF_ERROR(Record(state, periods));
    done_.lines.push_back(absl::StrCat(is_new ? "built " : "refreshed ", rollup.name, " from ",
                                       source.name(), ": ", DaysText(periods), "; ",
                                       Counted(rows, "row", "rows")));
    if (state.stale.days.empty()) return absl::OkStatus();
    done_.lines.push_back(absl::StrCat(rollup.name, " is still stale for ",
                                       DaysText(state.stale.days),
                                       "; a rollup step with no dates refreshes that"));
    return absl::OkStatus();
  }

  // A finer rollup that is current for these periods, or else the facts.
  CubeSource SmallestSource(const RollupState& state, const std::vector<Days>& periods) const {
    const RollupModel& rollup = *state.rollup;
    CubeSource best(model_);
    std::optional<int64_t> fewest;
    for (const RollupState& finer : std::span(states_.data(), &state)) {
      const CubeSource source(model_, *finer.rollup, *finer.table);
      const auto has = [&](const std::string& column) { return source.Has(column); };
      const auto is_stale = [&](Days days) { return AnyOverlaps(finer.stale.days, days); };
      if (source.Resolves(rollup.grain) && std::ranges::all_of(rollup.columns, has) &&
          std::ranges::none_of(periods, is_stale) && (!fewest || finer.entry->rows < *fewest)) {
        best = source;
        fewest = finer.entry->rows;
      }
    }
    return best;
  }

  Statement During(const CubeSource& source, const std::vector<Days>& periods) const {
    Statement any = periods.front().first == kFirstDay ? Time() + " IS NULL" : "1 = 0";
    for (const Days& days : periods) any.Append(Statement::Of(" OR ", source.During(days)));
    return any;
  }

  Statement Select(const RollupModel& rollup, const CubeSource& source,
                   const std::vector<Days>& periods) const {
    std::vector<std::string> columns = {source.Period(rollup.grain) + " AS " + Time()};
    std::string groups = "1";
    for (const std::string& column : rollup.columns) {
      columns.push_back(dialect_.QuoteName(column));
      absl::StrAppend(&groups, ", ", columns.size());
    }
    for (const auto& [part, column] : model_.parts) {
      columns.push_back(source.Combined(part) + " AS " + dialect_.QuoteName(column));
    }
    return Statement::Of("SELECT ", absl::StrJoin(columns, ", "), " FROM ", source.From(),
                         " WHERE ", During(source, periods), " GROUP BY ", groups);
  }

  // The database chooses the columns' types.
  absl::Status Create(RollupState& state) {
    const RollupModel& rollup = *state.rollup;
    const std::string table = dialect_.Quote(rollup.table);
    WEIR_RETURN_IF_ERROR(RefuseForeignTable(state));
    // Without a transaction, a report or a second try may see each step.
    state.entry->definition = kOutdatedDefinition;
    WEIR_RETURN_IF_ERROR(ledger_.Put(*state.entry));
    if (state.table) WEIR_RETURN_IF_ERROR(Do("DROP TABLE ", table));
    WEIR_RETURN_IF_ERROR(Do("CREATE TABLE ", table, " AS ",
                            Select(rollup, CubeSource(model_), {Days()}), " WITH NO DATA"));
    WEIR_ASSIGN_OR_RETURN(state.table, DescribeNamed(database_, table));
    state.entry->definition = rollup.definition;
    state.entry->rows = 0;
    return absl::OkStatus();
  }

  // Both give the number of new rows.
  absl::StatusOr<int64_t> Replace(RollupState& state, const std::vector<Days>& periods,
                                  const Statement& query) {
    const CubeSource own(model_, *state.rollup, *state.table);
    const bool whole = periods.front() == Days();
    std::optional<int64_t> deleted;
    if (whole) {
      WEIR_ASSIGN_OR_RETURN(deleted, database_.Truncate(*state.table));
    }
    if (!deleted) {
      WEIR_ASSIGN_OR_RETURN(
          deleted, database_.Execute(
                       Statement::Of("DELETE FROM ", own.From(), " WHERE ", During(own, periods))));
    }
    WEIR_ASSIGN_OR_RETURN(const int64_t rows,
                          database_.Execute(Statement::Of("INSERT INTO ", own.From(), " ", query)));
    done_.deleted += *deleted;
    state.entry->rows = rows + (whole ? 0 : state.entry->rows - *deleted);
    return rows;
  }

  absl::StatusOr<int64_t> ReplaceInTrino(RollupState& state, const std::vector<Days>& periods,
                                         const Statement& query) {
    const CubeSource own(model_, *state.rollup, *state.table);
    const Statement slice = During(own, periods);
    WEIR_ASSIGN_OR_RETURN(const int64_t changed, database_.Execute(trino::ReplaceRows(
                                                     dialect_, *state.table, slice,
                                                     state.table->columns->field_names(), query)));
    const std::string count = "SELECT count(*) FROM " + own.From();
    WEIR_ASSIGN_OR_RETURN(state.entry->rows, QueryNumber(database_, count));
    WEIR_ASSIGN_OR_RETURN(const int64_t rows,
                          QueryNumber(database_, Statement::Of(count, " WHERE ", slice)));
    done_.deleted += changed - rows;
    return rows;
  }

  absl::Status Record(RollupState& state, const std::vector<Days>& periods) {
    std::vector<Days>& stale = state.stale.days;
    stale = Merged(std::move(stale));
    for (const Days& days : periods) stale = Without(stale, days);
    WEIR_RETURN_IF_ERROR(ledger_.Put(*state.entry));
    WEIR_RETURN_IF_ERROR(ledger_.Mark(state.rollup->table, stale));
    return ledger_.Unmark(state.stale.ids);
  }

  std::string Time() const { return dialect_.QuoteName(model_.time); }

  template <typename... Parts>
  absl::Status Do(const Parts&... parts) {
    return database_.Execute(Statement::Of(parts...)).status();
  }

  const CubeModel& model_;
  const Dialect& dialect_;
  Connector& database_;
  const Ledger ledger_;
  std::vector<RollupState> states_;
  Refreshed done_;
};

}  // namespace

absl::StatusOr<Refreshed> RefreshRollups(const CubeModel& model, std::optional<Days> window,
                                         Connector& database) {
  if (model.rollups.empty()) return Refreshed{.lines = {"the cube has no rollups"}};
  WEIR_RETURN_IF_ERROR(RegisterRollups(model, database));
  Transaction transaction(database, /*enclosed=*/!database.Can(Ability::kTransactions));
  WEIR_RETURN_IF_ERROR(transaction.Begin());
  WEIR_RETURN_IF_ERROR(LockRollups(model, database));
  WEIR_ASSIGN_OR_RETURN(std::vector<RollupState> states, ReadRollupStates(model, database));
  WEIR_ASSIGN_OR_RETURN(Refreshed done, Refresh(model, database, std::move(states)).Run(window));
  WEIR_RETURN_IF_ERROR(transaction.Commit());
  return done;
}

}  // namespace weir::agent
