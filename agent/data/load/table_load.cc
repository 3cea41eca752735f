#include "agent/data/load/table_load.h"

#include "absl/strings/str_join.h"
#include "agent/data/column.h"
#include "agent/data/load/change.h"
#include "agent/data/load/claim.h"
#include "agent/data/load/feed.h"
#include "agent/data/load/lookups.h"
#include "agent/data/load/new_files.h"
#include "agent/data/load/receipt.h"
#include "agent/data/load/stale_days.h"
#include "agent/data/load/tables.h"
#include "agent/data/load/trino_load.h"
#include "agent/data/sql/lexer.h"
#include "agent/data/values/types.h"
#include "arrow/type.h"

namespace weir::agent {
namespace {

class TableLoad {
 public:
  TableLoad(LoadJob& job, Rejects& rejects, Connector& database, bool enclosed)
      : job_(job),
        load_(job.load),
        rejects_(rejects),
        database_(database),
        dialect_(database.dialect()),
        enclosed_(enclosed),
        transaction_(database, enclosed),
        stage_(dialect_.TemporaryTable("weir_stage")) {}

  absl::Status Run() {
    WEIR_RETURN_IF_ERROR(Resolve());
    WEIR_ASSIGN_OR_RETURN(bool needed, Begin());
    if (!needed) return absl::OkStatus();
    if (state_ && !table_) WEIR_RETURN_IF_ERROR(state_->ForgetProgress());
    WEIR_RETURN_IF_ERROR(OpenInput());
    if (load_.from().new_only() && input_->files().empty()) {
      job_.Say("no new files");
      return absl::OkStatus();
    }
    feed_.emplace(job_, database_, *input_, rejects_);
    WEIR_RETURN_IF_ERROR(feed_->Open(table()));
    if (feed_->layout().written.empty() && !table_) {
      job_.Say("the source is empty and has no columns, so no table is created");
      WEIR_RETURN_IF_ERROR(DeliverUnmatched(job_, &database_));
      WEIR_RETURN_IF_ERROR(transaction_.Commit());
      return rejects_.Deliver(nullptr);
    }
    SayWhatStaysNull();
    WEIR_RETURN_IF_ERROR(StageIfNeeded());
    if (!transaction_.open()) {
      WEIR_ASSIGN_OR_RETURN(needed, BeginAgain());
      if (!needed) return absl::OkStatus();
    }
    if (!table_) WEIR_RETURN_IF_ERROR(Create());
    WEIR_RETURN_IF_ERROR(Apply());
    return Commit();
  }

 private:
  const Table* table() const { return table_ ? &*table_ : nullptr; }
  bool Is(v1::LoadMode mode) const { return load_.mode() == mode; }
  bool has_marker() const { return Is(v1::LOAD_MODE_APPEND) && !marker().empty() && !enclosed_; }
  const std::string& marker() const { return job_.context.assignment().marker(); }

  absl::Status Resolve() {
    const v1::Assignment& assignment = job_.context.assignment();
    WEIR_ASSIGN_OR_RETURN(name_, ParseTableName(load_.to().table(), dialect_));
    WEIR_RETURN_IF_ERROR(database_.Require(Ability::kTransactions, "a load"));
    WEIR_RETURN_IF_ERROR(database_.CheckLoad(load_, name_));
    WEIR_ASSIGN_OR_RETURN(slice_, BindSlice(job_, dialect_));
    const bool remembers = has_marker() || load_.has_incremental() || load_.from().new_only() ||
                           (Is(v1::LOAD_MODE_MERGE) && !load_.surrogate().empty());
    if (!remembers) return absl::OkStatus();
    WEIR_ASSIGN_OR_RETURN(table_, database_.Describe(name_));
    WEIR_ASSIGN_OR_RETURN(
        state_, State::Open(database_, table_ ? table_->name : name_, assignment.context()));
    return absl::OkStatus();
  }

  // False if an earlier attempt has done this append.
  absl::StatusOr<bool> Begin() {
    WEIR_ASSIGN_OR_RETURN(table_,
                          Claim(job_, database_, transaction_, name_, dialect_.Inline(slice_)));
    const TableName& written = table_ ? table_->name : name_;
    WEIR_ASSIGN_OR_RETURN(rollups_, DependentsOf(database_, {&written, 1}));
    if (!has_marker()) return true;
    WEIR_ASSIGN_OR_RETURN(const auto receipt, state_->Find(State::kMarker, marker()));
    if (receipt) Receipt{*receipt}.Adopt(job_);
    return !receipt;
  }

  // After `commit_rows`, when the table may have been created or altered.
  absl::StatusOr<bool> BeginAgain() {
    WEIR_ASSIGN_OR_RETURN(const bool needed, Begin());
    if (!needed || !table_) return needed;
    WEIR_ASSIGN_OR_RETURN(const std::optional<Table> stage, database_.Describe(stage_));
    for (const std::string& name : feed_->layout().written) {
      const auto home = table_->columns->GetFieldByName(name);
      if (!stage || home == nullptr || !AlwaysFits(*stage->columns->GetFieldByName(name), *home)) {
        return Refused("the column ", name, " of ", load_.to().table(), " changed during the load");
      }
    }
    return true;
  }

  absl::Status OpenInput() {
    const bool shared =
        SameConnection(load_.from().connection(), load_.to().connection(), job_.context);
    WEIR_ASSIGN_OR_RETURN(input_, Input::Open(job_, shared ? &database_ : nullptr));
    if (load_.from().new_only()) WEIR_RETURN_IF_ERROR(KeepNewFiles(input_->files(), *state_));
    if (!load_.has_incremental()) return absl::OkStatus();

    WEIR_ASSIGN_OR_RETURN(mark_, Mark::Read(job_, *state_, dialect_.Inline(slice_)));
    if (!mark_->value() || input_->database() == nullptr) return absl::OkStatus();
    WEIR_ASSIGN_OR_RETURN(const auto columns, input_->Columns());
    WEIR_ASSIGN_OR_RETURN(const int column,
                          NamedColumn(*columns, load_.incremental().column(), "incremental"));
    const Dialect& source = input_->database()->dialect();
    const std::string quoted = source.QuoteName(columns->field(column)->name());
    input_->Filter(mark_->IsRoughIn(source) ? mark_->MayReach(quoted) : mark_->Reaches(quoted));
    return absl::OkStatus();
  }

  // A column that has gone from an export would otherwise pass unnoticed. A load with a key may
  // well own only some columns.
  void SayWhatStaysNull() const {
    const Layout& layout = feed_->layout();
    if (!load_.key().empty()) return;
    std::vector<std::string> lacking;
    for (const auto& column : layout.columns) {
      const ColumnTraits traits = TraitsOf(*column);
      if (traits.has_default || traits.computed) continue;
      if (std::ranges::count(layout.written, column->name()) == 0)
        lacking.push_back(column->name());
    }
    if (lacking.empty()) return;
    job_.Say("the source lacks ", absl::StrJoin(lacking, ", "), ", so the load gives no value");
  }

  absl::Status StageIfNeeded() {
    if (feed_->layout().written.empty()) {
      staged_ = 0;
      return absl::OkStatus();
    }
    // Rollups learn from the stage which days an append changes.
    const bool tells_days = Is(v1::LOAD_MODE_APPEND) && !rollups_.empty();
    if (load_.key().empty() && slice_.empty() && !mark_ && !tells_days) {
      WEIR_ASSIGN_OR_RETURN(const bool needed, feed_->NeedsStage(table()));
      if (!needed) return absl::OkStatus();
    }
    WEIR_ASSIGN_OR_RETURN(staged_, feed_->Stage(stage_, transaction_));
    if (!mark_) return absl::OkStatus();
    WEIR_RETURN_IF_ERROR(UnstageOldRows());
    return mark_->FindNext(job_, database_, stage_, *feed_->layout().mapping.columns.back());
  }

  // For a source that could not leave them all out.
  absl::Status UnstageOldRows() {
    const Connector* const source = input_->database();
    if (!mark_->value() || (source != nullptr && !mark_->IsRoughIn(source->dialect()))) {
      return absl::OkStatus();
    }
    WEIR_ASSIGN_OR_RETURN(const int64_t old, database_.Execute(Statement::Of(
                                                 "DELETE FROM ", dialect_.Quote(stage_),
                                                 " WHERE NOT ", mark_->Reaches(kStagedMark))));
    staged_ = staged_.value_or(0) - old;
    return absl::OkStatus();
  }

  absl::Status Create() {
    const Layout& layout = feed_->layout();
    WEIR_ASSIGN_OR_RETURN(table_, CreateTable(database_, {.name = name_,
                                                          .columns = layout.columns,
                                                          .primary_key = layout.primary_key,
                                                          .keys = layout.keys,
                                                          .local_types = input_->shares_target()}));
    created_ = true;
    for (const auto& column : layout.columns) {
      if (FindColumn(*table_->columns, column->name())) continue;
      return Invalid("the database does not keep the column name '", column->name(),
                     "' whole; shorten it in the source, or name it under `drop`");
    }
    job_.Say("created ", load_.to().table(), " (",
             absl::StrJoin(table_->columns->fields(), ", ",
                           [](std::string* out, const auto& column) {
                             absl::StrAppend(out, column->name(), " ",
                                             TraitsOf(*column).native_type);
                           }),
             ")");
    return absl::OkStatus();
  }

  absl::Status Apply() {
    const Change change{job_,   database_,          *table_, feed_->layout(), slice_,
                        stage_, staged_.value_or(0)};
    WEIR_RETURN_IF_ERROR(CheckStage(change));
    if (slice_.empty() || created_) return ChangeRows(change);
    return WriteSlice(change, [&] { return ChangeRows(change); });
  }

  absl::Status ChangeRows(const Change& change) {
    WEIR_ASSIGN_OR_RETURN(const auto stale, StaleDaysOf(change, staged_ && !created_, rollups_));
    WEIR_RETURN_IF_ERROR(MarkStale(stale));
    WritePlan plan{
        .indexes = load_.tuning().indexes(), .emptied = created_, .incoming_rows = staged_};
    if (!staged_) {
      // Until rows arrive, the table stays open to readers.
      WEIR_ASSIGN_OR_RETURN(plan.incoming_rows, feed_->Prepare(*table_));
    }
    bool deleted = false;
    if (Is(v1::LOAD_MODE_REPLACE) && !created_) {
      WEIR_ASSIGN_OR_RETURN(deleted, Clear(change));
      plan.emptied = true;
    }
    std::vector<std::string> restore_indexes;
    if (slice_.empty()) {
      const auto timer = job_.meter.Time(Phase::kIndexes);
      WEIR_ASSIGN_OR_RETURN(restore_indexes, database_.DropIndexes(*table_, plan));
    }
    WEIR_ASSIGN_OR_RETURN(const int64_t arrived, Write(change));
    deleted |= job_.meter.counts().deleted() > 0 && !Is(v1::LOAD_MODE_REPLACE);
    if (arrived == 0 && deleted && !load_.allow_empty()) {
      return job_.RefuseEmptying(load_.to().table());
    }
    job_.meter.Report();
    const auto timer = job_.meter.Time(Phase::kIndexes);
    for (const std::string& statement : restore_indexes) {
      WEIR_RETURN_IF_ERROR(database_.Execute(statement).status());
    }
    return absl::OkStatus();
  }

  // Gives the number of the source's rows that were good.
  absl::StatusOr<int64_t> Write(const Change& change) {
    v1::RowCounts& counts = job_.meter.counts();
    if (!load_.key().empty()) {
      counts.clear_written();
      WEIR_RETURN_IF_ERROR(Is(v1::LOAD_MODE_MERGE) ? Merge(change, state_ ? &*state_ : nullptr)
                                                   : KeepHistory(change));
      return change.staged;
    }
    int64_t inserted = 0;
    if (!staged_) {
      WEIR_ASSIGN_OR_RETURN(inserted,
                            feed_->Fill(*table_, change.InsertInto(change.layout.written)));
    } else if (change.staged > 0) {
      WEIR_ASSIGN_OR_RETURN(
          inserted, mark_ && !created_ ? InsertUnseen(change, *mark_) : InsertStaged(change));
    }
    counts.set_written(inserted);
    counts.set_inserted(inserted);
    return staged_.value_or(inserted);
  }

  absl::Status Commit() {
    if (mark_) WEIR_RETURN_IF_ERROR(mark_->Advance(*state_));
    if (load_.from().new_only()) WEIR_RETURN_IF_ERROR(RecordFiles(input_->files(), *state_));
    if (has_marker()) {
      WEIR_RETURN_IF_ERROR(
          state_->Add(State::kMarker, {{marker(), Receipt::Of(job_.meter.counts()).text}}));
    }
    // The source lets go of its connection and locks first.
    feed_.reset();
    input_.reset();
    WEIR_RETURN_IF_ERROR(DeliverUnmatched(job_, &database_));
    WEIR_RETURN_IF_ERROR(rejects_.Deliver(&database_));
    absl::Status status = transaction_.Commit();
    job_.outcome_unknown = absl::IsUnknown(status);
    return status;
  }

  LoadJob& job_;
  const v1::Load& load_;
  Rejects& rejects_;
  Connector& database_;
  const Dialect& dialect_;
  const bool enclosed_;
  Transaction transaction_;
  const TableName stage_;

  TableName name_;
  Statement slice_;
  std::optional<State> state_;
  std::optional<Table> table_;
  bool created_ = false;
  std::vector<Dependent> rollups_;
  std::optional<Mark> mark_;
  std::unique_ptr<Input> input_;
  std::optional<Feed> feed_;
  // The number of rows in the stage. Absent if they go straight into the table.
  std::optional<int64_t> staged_;
};

}  // namespace

absl::Status LoadTable(LoadJob& job, Rejects& rejects) {
  WEIR_ASSIGN_OR_RETURN(const auto connection,
                        OpenConnection::Named(job.load.to().connection(), job.context));
  return LoadTableOn(job, rejects, connection->database(), /*enclosed=*/false);
}

absl::Status LoadTableOn(LoadJob& job, Rejects& rejects, Connector& database, bool enclosed) {
  if (database.dialect().name() == "trino") return LoadTrinoTable(job, rejects, database);
  return TableLoad(job, rejects, database, enclosed).Run();
}

}  // namespace weir::agent
