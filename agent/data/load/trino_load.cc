#include "agent/data/load/trino_load.h"

#include <algorithm>

#include "agent/data/load/change.h"
#include "agent/data/load/feed.h"
#include "agent/data/load/lookups.h"
#include "agent/data/load/stale_days.h"
#include "agent/data/load/tables.h"
#include "agent/data/load/trino_append.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/trino/iceberg.h"
#include "agent/data/trino/url.h"
#include "agent/data/values/types.h"
#include "arrow/type.h"
#include "common/named.h"

namespace weir::agent {
namespace {

absl::Status RefuseWhatNeedsTwoCommits(const v1::Load& load) {
  const std::initializer_list<std::pair<bool, const char*>> options = {
      {load.mode() == v1::LOAD_MODE_HISTORY, "`mode: history`"},
      {!load.surrogate().empty(), "`surrogate`"},
      {load.deletes(), "`deletes`"},
      {load.has_incremental(), "`incremental`"},
      {load.from().new_only(), "`new_only`"},
      {load.tuning().has_commit_rows(), "`commit_rows`"}};
  for (const auto& [used, option] : options) {
    if (!used) continue;
    return Refused(option,
                   " needs a transaction of several statements, which Trino does not have; "
                   "a load there can append, merge, or replace a table or a slice");
  }
  return absl::OkStatus();
}

class TrinoLoad {
 public:
  TrinoLoad(LoadJob& job, Rejects& rejects, Connector& database)
      : job_(job),
        load_(job.load),
        rejects_(rejects),
        database_(database),
        dialect_(database.dialect()) {}

  absl::Status Run() {
    WEIR_RETURN_IF_ERROR(RefuseWhatNeedsTwoCommits(load_));
    WEIR_RETURN_IF_ERROR(Resolve());
    if (Is(v1::LOAD_MODE_APPEND) && !job_.context.assignment().marker().empty()) {
      WEIR_ASSIGN_OR_RETURN(const bool needed, guard_.emplace(job_, database_, name_).Needed());
      if (!needed) return absl::OkStatus();
    }
    WEIR_RETURN_IF_ERROR(Stage());
    WEIR_RETURN_IF_ERROR(DeliverUnmatched(job_, nullptr));
    WEIR_RETURN_IF_ERROR(rejects_.Deliver(&database_));
    if (!table_ && feed_->layout().written.empty()) {
      job_.Say("the source is empty and has no columns, so no table is created");
      return absl::OkStatus();
    }
    if (!table_) WEIR_RETURN_IF_ERROR(Create());
    const Change change{job_, database_, *table_, feed_->layout(), slice_, stage_, staged_};
    WEIR_RETURN_IF_ERROR(CheckStage(change));
    return staged_ == 0 ? ApplyEmpty(change) : MarkAndApply(change);
  }

 private:
  bool Is(v1::LoadMode mode) const { return load_.mode() == mode; }

  absl::Status Resolve() {
    WEIR_ASSIGN_OR_RETURN(name_, ParseTableName(load_.to().table(), dialect_));
    WEIR_ASSIGN_OR_RETURN(name_, trino::RequireIceberg(database_, name_, "a load"));
    WEIR_ASSIGN_OR_RETURN(table_, database_.Describe(name_));
    stage_ = {name_.catalog, name_.schema, dialect_.TemporaryTable("weir_stage").name};
    WEIR_ASSIGN_OR_RETURN(slice_, BindSlice(job_, dialect_));
    return absl::OkStatus();
  }

  // A source in the same cluster fills the stage from its own session, where its names resolve.
  absl::Status Stage() {
    const auto& connections = job_.context.assignment().connections();
    const v1::Connection* const from = FindNamed(connections, load_.from().connection());
    if (from != nullptr &&
        trino::SameCluster(from->url(), FindNamed(connections, load_.to().connection())->url())) {
      WEIR_ASSIGN_OR_RETURN(source_, OpenConnection::Named(from->name(), job_.context));
    }
    Connector& stager = source_ != nullptr ? source_->database() : database_;
    WEIR_ASSIGN_OR_RETURN(input_, Input::Open(job_, source_ != nullptr ? &stager : nullptr));
    feed_.emplace(job_, stager, *input_, rejects_);
    WEIR_RETURN_IF_ERROR(feed_->Open(table_ ? &*table_ : nullptr));
    if (feed_->layout().written.empty()) return absl::OkStatus();
    Transaction none(stager, /*enclosed=*/true);
    const absl::StatusOr<int64_t> staged = feed_->Stage(stage_, none);
    staged_ = staged.value_or(0);
    if (!absl::IsUnknown(staged.status())) return staged.status();
    return Refused(staged.status().message(), ". It only filled the stage, so ", load_.to().table(),
                   " is unchanged");
  }

  absl::Status Create() {
    const absl::StatusOr<Table> created = CreateTable(
        database_,
        {.name = name_, .columns = feed_->layout().columns, .local_types = source_ != nullptr});
    if (created.ok()) {
      table_ = *created;
      job_.Say("created ", load_.to().table());
      return absl::OkStatus();
    }
    // A parallel load may have created it, which serves if it chose the same columns.
    WEIR_ASSIGN_OR_RETURN(table_, database_.Describe(name_));
    WEIR_ASSIGN_OR_RETURN(const std::optional<Table> stage, database_.Describe(stage_));
    const auto has_home = [&](const std::shared_ptr<arrow::Field>& column) {
      const auto home = table_->columns->GetFieldByName(column->name());
      return home != nullptr && AlwaysFits(*column, *home);
    };
    const bool serves = table_ && stage && std::ranges::all_of(stage->columns->fields(), has_home);
    return serves ? absl::OkStatus() : created.status();
  }

  absl::Status ApplyEmpty(const Change& change) {
    if (!Is(v1::LOAD_MODE_REPLACE)) return absl::OkStatus();
    if (load_.allow_empty()) return MarkAndApply(change);
    WEIR_ASSIGN_OR_RETURN(
        const Row old,
        FirstRow(database_, dialect_.SelectFirst(Statement::Of("1 FROM ", change.Target(),
                                                               " WHERE ", change.InSlice()))));
    return old.empty() ? absl::OkStatus() : job_.RefuseEmptying(load_.to().table());
  }

  absl::Status MarkAndApply(const Change& change) {
    WEIR_ASSIGN_OR_RETURN(const auto rollups, DependentsOf(database_, {&name_, 1}));
    WEIR_ASSIGN_OR_RETURN(const auto stale, StaleDaysOf(change, true, rollups));
    WEIR_RETURN_IF_ERROR(MarkStale(stale));
    absl::Status status = guard_ ? guard_->Run([&] { return Apply(change); }) : Apply(change);
    // A refresh may have removed the first marks before the rows arrived.
    if (const absl::Status marked = MarkStale(stale); !marked.ok()) job_.Say(marked.message());
    return status;
  }

  Statement ChangeOf(const Change& change) const {
    const Layout& layout = change.layout;
    if (staged_ == 0)
      return Statement::Of("DELETE FROM ", change.Target(), " WHERE ", change.InSlice());
    const std::string rows =
        absl::StrCat("SELECT ", QuotedNames(dialect_, layout.written), " FROM ", change.Stage());
    if (Is(v1::LOAD_MODE_APPEND)) return change.InsertInto(layout.written) + rows;
    if (Is(v1::LOAD_MODE_MERGE))
      return trino::MergeRows(dialect_, *table_, layout.keys, layout.written, rows);
    return trino::ReplaceRows(dialect_, *table_, change.InSlice(), layout.written, rows);
  }

  absl::Status Apply(const Change& change) {
    const absl::StatusOr<int64_t> changed = database_.Execute(ChangeOf(change));
    job_.outcome_unknown = absl::IsUnknown(changed.status());
    WEIR_RETURN_IF_ERROR(changed.status());
    v1::RowCounts& counts = job_.meter.counts();
    // Trino does not tell a merge's inserts from its updates.
    counts.set_written(Is(v1::LOAD_MODE_MERGE) ? *changed : staged_);
    if (Is(v1::LOAD_MODE_MERGE)) return absl::OkStatus();
    counts.set_inserted(staged_);
    counts.set_deleted(*changed - staged_);
    return absl::OkStatus();
  }

  LoadJob& job_;
  const v1::Load& load_;
  Rejects& rejects_;
  Connector& database_;
  const Dialect& dialect_;

  TableName name_;
  TableName stage_;
  Statement slice_;
  std::optional<Table> table_;
  std::optional<AppendGuard> guard_;
  // Null unless the source is in the target's cluster.
  std::unique_ptr<OpenConnection> source_;
  std::unique_ptr<Input> input_;
  std::optional<Feed> feed_;
  int64_t staged_ = 0;
};

}  // namespace

absl::Status LoadTrinoTable(LoadJob& job, Rejects& rejects, Connector& database) {
  return TrinoLoad(job, rejects, database).Run();
}

}  // namespace weir::agent
