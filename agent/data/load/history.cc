#include "agent/data/column.h"
#include "agent/data/load/change.h"
#include "agent/data/load/tables.h"
#include "agent/data/values/types.h"
#include "arrow/type.h"
#include "common/value.h"

namespace weir::agent {
namespace {

// Type 2: each version of a key is valid from `valid_from` until just before `valid_to`.
class History {
 public:
  explicit History(const Change& change)
      : change_(change),
        database_(change.database),
        from_(change.Column(kValidFrom)),
        to_(change.Column(kValidTo)),
        current_(change.Column(kIsCurrent)),
        now_(Moment(absl::Now())),
        start_(change.job.load.effective().empty()
                   ? Statement(now_)
                   : Statement::Of("coalesce(", change.New(kStagedEffective), ", ", now_, ")")),
        is_current_(Statement::Of(change.Old(current_->name()), " = ", Flag(true))) {}

  absl::Status Keep() {
    v1::RowCounts& counts = change_.job.meter.counts();
    if (change_.job.deletes_missing_keys()) {
      WEIR_ASSIGN_OR_RETURN(const int64_t deleted, CloseMissing());
      counts.set_deleted(deleted);
    }
    if (change_.is_large() && change_.layout.is_of_existing_table &&
        database_.dialect().gains_by_sifting()) {
      WEIR_RETURN_IF_ERROR(SiftStage());
    }
    if (change_.staged == 0) return absl::OkStatus();
    WEIR_RETURN_IF_ERROR(RefuseChangesInThePast());
    WEIR_ASSIGN_OR_RETURN(const int64_t closed, CloseChanged());
    WEIR_ASSIGN_OR_RETURN(const int64_t corrected, CorrectCurrent());
    WEIR_ASSIGN_OR_RETURN(const int64_t inserted, OpenVersions());
    counts.set_inserted(inserted);
    counts.set_updated(closed + corrected);
    counts.set_written(inserted + corrected);
    return absl::OkStatus();
  }

 private:
  v1::Value Moment(absl::Time time, absl::TimeZone zone) const {
    if (from_->type()->id() == arrow::Type::DATE32) {
      return MakeValue(v1::VALUE_TYPE_DATE, absl::FormatTime("%E4Y-%m-%d", time, zone));
    }
    // Cut as the column would round it, so that it compares equal to itself.
    const int digits = TraitsOf(*from_).fraction_digits.value_or(6);
    const std::string format = absl::StrCat("%E4Y-%m-%d %H:%M:%E", digits, "S");
    return MakeValue(v1::VALUE_TYPE_TIMESTAMP,
                     HoldsInstants(*from_)
                         ? absl::FormatTime(format + "+00:00", time, absl::UTCTimeZone())
                         : absl::FormatTime(format, time, zone));
  }
  v1::Value Moment(absl::Time time) const { return Moment(time, change_.job.zone); }
  v1::Value Midnight(absl::CivilDay day) const {
    return Moment(absl::FromCivil(day, absl::UTCTimeZone()), absl::UTCTimeZone());
  }

  v1::Value Flag(bool truth) const {
    if (current_->type()->id() == arrow::Type::STRING) return TextValue(truth ? "Y" : "N");
    if (HoldsNumbers(*current_)) return IntValue(truth ? 1 : 0);
    return MakeValue(v1::VALUE_TYPE_BOOL, truth ? "true" : "false");
  }

  Change::Settings Close(const Statement& at) const {
    const Dialect& dialect = database_.dialect();
    return {{dialect.QuoteName(to_->name()), at},
            {dialect.QuoteName(current_->name()), Statement(Flag(false))}};
  }

  // Over an old and a new row with one key: a current version that the new row changes.
  Statement Changed() const {
    return Statement::Of(is_current_, " AND ", change_.AnyDiffers(change_.layout.tracked));
  }

  absl::StatusOr<int64_t> CloseMissing() {
    const std::string from = change_.Old(from_->name());
    const Statement at =
        Statement::Of("CASE WHEN ", from, " > ", now_, " THEN ", from, " ELSE ", now_, " END");
    return database_.Execute(Statement::Of("UPDATE ", change_.Target(), " SET ",
                                           JoinedUpdate{.settings = Close(at)}.Settings(),
                                           " WHERE ", is_current_, " AND ", change_.KeyIsGone()));
  }

  std::vector<std::string> ComparedColumns() const {
    std::vector<std::string> columns = change_.layout.tracked;
    columns.insert(columns.end(), change_.layout.untracked.begin(), change_.layout.untracked.end());
    return columns;
  }

  // Goes on with a stage of only the rows that differ from their current version, or have none.
  absl::Status SiftStage() {
    const Dialect& dialect = database_.dialect();
    const TableName sifted = dialect.TemporaryTable("weir_sifted");
    const std::string create =
        dialect.CreateTable(sifted, "LIKE " + dialect.Quote(change_.stage), /*temporary=*/true);
    WEIR_RETURN_IF_ERROR(database_.Execute(create).status());
    // Nothing keeps a table from having two current versions of a key.
    const Statement sift =
        Statement::Of("INSERT INTO ", dialect.Quote(sifted), " SELECT DISTINCT ON (",
                      QuotedNames(dialect, change_.layout.keys, "weir_new."), ") weir_new.* FROM ",
                      change_.Stage(), " LEFT JOIN ", change_.Target(), " ON ", change_.SameKey(),
                      " AND ", is_current_, " WHERE ", change_.Old(change_.layout.keys.front()),
                      " IS NULL OR ", change_.AnyDiffers(ComparedColumns()));
    WEIR_ASSIGN_OR_RETURN(change_.staged, database_.Execute(sift));
    change_.stage = sifted;
    return change_.PrepareJoins();
  }

  absl::Status RefuseChangesInThePast() {
    const std::string from = change_.Old(from_->name());
    WEIR_ASSIGN_OR_RETURN(
        const Row row,
        FirstRow(database_, database_.dialect().SelectFirst(Statement::Of(
                                QuotedNames(database_.dialect(), change_.layout.keys, "weir_new."),
                                ", ", start_, ", ", from, " FROM ", change_.Target(), ", ",
                                change_.Stage(), " WHERE ", change_.SameKey(), " AND ", Changed(),
                                " AND ", start_, " < ", from))));
    if (row.empty()) return absl::OkStatus();
    return Refused("the row with ", change_.KeyText(row), " changes as of ",
                   row[row.size() - 2].text(), ", but its current version is only valid from ",
                   row.back().text(), ". Load changes in the order of their time");
  }

  absl::StatusOr<int64_t> CloseChanged() {
    return change_.UpdateFromStage(Close(start_), Statement::Of(Changed(), " AND ", start_, " > ",
                                                                change_.Old(from_->name())));
  }

  // What still differs is untracked, or changes a version at the very moment that it began.
  absl::StatusOr<int64_t> CorrectCurrent() {
    const std::vector<std::string> columns = ComparedColumns();
    return change_.Overwrite(columns,
                             Statement::Of(is_current_, " AND ", change_.AnyDiffers(columns)));
  }

  // For each staged key with no current version. A key that comes back starts after its last one.
  absl::StatusOr<int64_t> OpenVersions() {
    WEIR_ASSIGN_OR_RETURN(const Statement rows,
                          change_.StageWithPast(Statement::Of(
                              "max(", change_.Old(to_->name()), ") AS ended, max(CASE WHEN ",
                              is_current_, " THEN 1 ELSE 0 END) AS lives")));
    std::vector<std::string> columns = change_.layout.written;
    Statement values = Statement::Of(
        QuotedNames(database_.dialect(), columns, "weir_new."),
        ", CASE WHEN weir_past.lives IS NULL THEN ", Midnight(absl::CivilDay(1, 1, 1)),
        " WHEN weir_past.ended > ", start_, " THEN weir_past.ended ELSE ", start_, " END, ",
        Flag(true), ", ",
        to_->nullable() ? Statement("NULL") : Statement(Midnight(absl::CivilDay(9999, 12, 31))));
    columns.insert(columns.end(), {from_->name(), current_->name(), to_->name()});
    WEIR_ASSIGN_OR_RETURN(const int64_t surrogate, change_.HighestSurrogate());
    change_.AddSurrogate(surrogate, columns, values);
    return database_.Execute(Statement::Of(change_.InsertInto(columns), "SELECT ", values, " FROM ",
                                           rows, " WHERE coalesce(weir_past.lives, 0) = 0"));
  }

  Change change_;
  Connector& database_;
  const std::shared_ptr<arrow::Field> from_;
  const std::shared_ptr<arrow::Field> to_;
  const std::shared_ptr<arrow::Field> current_;
  const v1::Value now_;
  // When a staged row's version begins.
  const Statement start_;
  const Statement is_current_;
};

}  // namespace

absl::Status KeepHistory(const Change& change) { return History(change).Keep(); }

}  // namespace weir::agent
