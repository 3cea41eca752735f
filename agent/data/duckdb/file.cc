#include "agent/data/duckdb/file.h"

#include <algorithm>
#include <deque>
#include <map>

#include "absl/base/no_destructor.h"
#include "agent/data/duckdb/client.h"
#include "agent/data/duckdb/types.h"
#include "agent/data/values/render.h"
#include "arrow/record_batch.h"
#include "common/status.h"
#include "common/time.h"
#include "common/value.h"

namespace weir::agent::duckdb {
namespace {

constexpr absl::Duration kQuietWait = absl::Milliseconds(500);
constexpr absl::Duration kBetweenLooks = absl::Milliseconds(20);
// Two steps that attach each other's file would wait for ever.
constexpr absl::Duration kLongestWaitToBorrow = absl::Minutes(5);
constexpr absl::Duration kLongestWaitToClose = absl::Seconds(10);

bool IsOpenInThisProcess(const std::filesystem::path& path) {
  std::error_code error;
  for (std::filesystem::directory_iterator at("/proc/self/fd", error), end; at != end;
       at.increment(error)) {
    if (std::error_code closed; std::filesystem::read_symlink(*at, closed) == path) return true;
  }
  return false;
}

// DETACH returns at once, and whichever of DuckDB's threads is last to let go closes the file.
bool AwaitClosed(const std::filesystem::path& path) {
  const absl::Time deadline = absl::Now() + kLongestWaitToClose;
  while (IsOpenInThisProcess(path)) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(1));
  }
  return true;
}

absl::Status DetachAll(adbc::Database& database) {
  WEIR_ASSIGN_OR_RETURN(const auto client, Client::Connect(database, "UTC"));
  WEIR_ASSIGN_OR_RETURN(
      const auto names,
      client->ReadAll("SELECT database_name FROM duckdb_databases() "
                      "WHERE NOT internal AND database_name <> current_database()"));
  for (int64_t row = 0; row < names->num_rows(); ++row) {
    WEIR_RETURN_IF_ERROR(
        client->Execute("DETACH " + Sql().QuoteName(CellText(*names, 0, row))).status());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> MemoryLimit(Client& client) {
  WEIR_ASSIGN_OR_RETURN(const auto row, client.ReadAll("SELECT current_setting('memory_limit')"));
  return CellText(*row, 0, 0);
}

}  // namespace

struct FileShare::File {
  explicit File(std::filesystem::path place) : path(std::move(place)) {}

  const std::filesystem::path path;
  // Held while the file opens or closes, so that the two never overlap.
  absl::Mutex open_mutex;
  std::unique_ptr<adbc::Database> database ABSL_GUARDED_BY(open_mutex);
  int shares ABSL_GUARDED_BY(open_mutex) = 0;
  // The file whose database has attached this one, or null.
  const File* borrower ABSL_GUARDED_BY(open_mutex) = nullptr;
  std::vector<std::shared_ptr<File>> borrowed ABSL_GUARDED_BY(open_mutex);
  // DuckDB shows its limit rounded down, so setting what it shows, time after time, would lower it.
  std::string memory_limit ABSL_GUARDED_BY(open_mutex);
  std::string shown_memory_limit ABSL_GUARDED_BY(open_mutex);

  absl::Mutex turn_mutex;
  // The first has the turn.
  std::deque<const FileShare*> writers ABSL_GUARDED_BY(turn_mutex);

  bool LendTo(const File* other) {
    absl::MutexLock lock(open_mutex);
    if (shares == 0 && borrower == nullptr) borrower = other;
    return borrower == other;
  }

  static std::shared_ptr<File> At(const std::filesystem::path& path) {
    static absl::NoDestructor<absl::Mutex> mutex;
    static absl::NoDestructor<std::map<std::filesystem::path, std::weak_ptr<File>>> files;
    absl::MutexLock lock(*mutex);
    std::erase_if(*files, [](const auto& entry) { return entry.second.expired(); });
    std::shared_ptr<File> file = (*files)[path].lock();
    if (file == nullptr) (*files)[path] = file = std::make_shared<File>(path);
    return file;
  }
};

absl::StatusOr<std::unique_ptr<adbc::Database>> OpenDatabase(adbc::Options options) {
  options.insert(options.begin(), {{"driver", "duckdb"},
                                   {"entrypoint", "duckdb_adbc_init"},
                                   {"autoinstall_known_extensions", "false"}});
  return adbc::Open(options,
                    "libduckdb.so, which comes with weir, cannot be loaded; install weir again");
}

absl::StatusOr<std::unique_ptr<FileShare>> FileShare::Open(const std::filesystem::path& path,
                                                           adbc::Options options,
                                                           absl::FunctionRef<bool()> cancelled) {
  std::unique_ptr<FileShare> share(new FileShare(File::At(path)));
  File& file = *share->file_;
  absl::MutexLock lock(file.open_mutex);
  const auto is_back = [&file] { return file.borrower == nullptr; };
  while (!file.open_mutex.AwaitWithTimeout(absl::Condition(&is_back), kBetweenLooks)) {
    if (cancelled()) return absl::CancelledError("cancelled");
  }
  if (file.database == nullptr) {
    options.emplace_back("path", path.string());
    WEIR_ASSIGN_OR_RETURN(file.database, OpenDatabase(std::move(options)));
  }
  ++file.shares;
  share->database_ = file.database.get();
  return share;
}

FileShare::~FileShare() {
  if (database_ == nullptr) return;
  absl::MutexLock lock(file_->open_mutex);
  const bool last = --file_->shares == 0;
  if (last) file_->database.reset();
  // A file that stays open stays borrowed, until the last share closes it.
  const auto closes = [](const std::shared_ptr<File>& file) { return AwaitClosed(file->path); };
  // Before the turn ends, or the next writer's loan of the same file would be ended too. A file
  // that is lent has no share, so none of its own can hold these two locks the other way round.
  if (last ||
      (borrows_ && DetachAll(*database_).ok() && std::ranges::all_of(file_->borrowed, closes))) {
    for (const std::shared_ptr<File>& file : std::exchange(file_->borrowed, {})) {
      absl::MutexLock lender(file->open_mutex);
      file->borrower = nullptr;
    }
  }
  borrows_ = false;
  EndTurn();
}

absl::Status FileShare::Borrow(const std::filesystem::path& path,
                               absl::FunctionRef<void()> on_wait) {
  const std::shared_ptr<File> other = File::At(path);
  if (other == file_) return Invalid("the connection's own file cannot be attached to it");
  const absl::Time start = absl::Now();
  for (bool told = false; !other->LendTo(file_.get()); absl::SleepFor(kBetweenLooks)) {
    WEIR_RETURN_IF_ERROR(CheckCancelled());
    const absl::Duration waited = absl::Now() - start;
    if (waited > kQuietWait && !std::exchange(told, true)) on_wait();
    if (waited > kLongestWaitToBorrow) {
      return Refused("cannot attach ", path.filename().string(), ": other steps have used it for ",
                     DurationText(kLongestWaitToBorrow), ", and DuckDB loses commits if a file is ",
                     "open twice; give the steps one `lock`, or use a `load`");
    }
  }
  absl::MutexLock lock(file_->open_mutex);
  file_->borrowed.push_back(other);
  borrows_ = true;
  return absl::OkStatus();
}

absl::Status FileShare::ShedMemory(int64_t bytes) {
  absl::MutexLock no_newcomer(file_->open_mutex);
  if (absl::MutexLock lock(file_->turn_mutex); file_->shares > std::ssize(file_->writers)) {
    return absl::OkStatus();
  }
  // On the load's own connection, a refused limit would spoil its transaction.
  WEIR_ASSIGN_OR_RETURN(const auto client, Client::Connect(*database_, "UTC"));
  WEIR_ASSIGN_OR_RETURN(const std::string shown, MemoryLimit(*client));
  if (shown != file_->shown_memory_limit) file_->memory_limit = shown;
  // DuckDB refuses it if more is in use, as by an index, but has then freed what it could.
  client->Execute(absl::StrCat("SET memory_limit = '", bytes, " bytes'")).IgnoreError();
  WEIR_RETURN_IF_ERROR(
      client->Execute(Statement::Of("SET memory_limit = ", TextValue(file_->memory_limit)))
          .status());
  WEIR_ASSIGN_OR_RETURN(file_->shown_memory_limit, MemoryLimit(*client));
  return absl::OkStatus();
}

absl::Status FileShare::TakeTurn(absl::FunctionRef<void()> on_wait) {
  if (borrows_) return CheckCancelled();
  const auto decided = [this] { return cancelled_ || file_->writers.front() == this; };
  {
    absl::MutexLock lock(file_->turn_mutex);
    file_->writers.push_back(this);
  }
  const bool soon = file_->turn_mutex.LockWhenWithTimeout(absl::Condition(&decided), kQuietWait);
  file_->turn_mutex.unlock();
  if (!soon) on_wait();
  absl::MutexLock lock(file_->turn_mutex, absl::Condition(&decided));
  if (!cancelled_) return absl::OkStatus();
  std::erase(file_->writers, this);
  return absl::CancelledError("cancelled");
}

void FileShare::EndTurn() {
  if (borrows_) return;
  absl::MutexLock lock(file_->turn_mutex);
  std::erase(file_->writers, this);
}

absl::Status FileShare::CheckCancelled() const {
  absl::MutexLock lock(file_->turn_mutex);
  return cancelled_ ? absl::CancelledError("cancelled") : absl::OkStatus();
}

void FileShare::Cancel() {
  absl::MutexLock lock(file_->turn_mutex);
  cancelled_ = true;
}

}  // namespace weir::agent::duckdb
