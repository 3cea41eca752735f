#include "master/core/sessions.h"

#include "common/limits.h"
#include "common/status.h"
#include "common/time.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

void Count(v1::ChildCounts& counts, v1::Status status, int change) {
  switch (status) {
    case v1::STATUS_QUEUED:
      return counts.set_queued(counts.queued() + change);
    case v1::STATUS_RUNNING:
      return counts.set_running(counts.running() + change);
    case v1::STATUS_DONE:
      return counts.set_done(counts.done() + change);
    case v1::STATUS_WARNING:
      return counts.set_warning(counts.warning() + change);
    case v1::STATUS_FAILED:
      return counts.set_failed(counts.failed() + change);
    case v1::STATUS_CANCELLED:
      return counts.set_cancelled(counts.cancelled() + change);
    case v1::STATUS_SKIPPED:
      return counts.set_skipped(counts.skipped() + change);
    default:
      return;
  }
}

}  // namespace

v1::ChildRecord ChildRecordOf(const v1::SessionRecord& record) {
  const v1::Session& session = record.session();
  v1::ChildRecord child;
  child.set_mode(session.mode());
  child.set_parent_step(session.parent_step());
  child.set_status(HasEnded(session.status()) ? session.status() : v1::STATUS_QUEUED);
  if (!HasEnded(session.status())) return child;
  child.set_ended_at_micros(absl::ToUnixMicros(FromProto(session.ended_at())));
  child.set_unmet_need(session.status() == v1::STATUS_SKIPPED && !record.needs().empty());
  return child;
}

Session* Sessions::Find(SessionId id) const {
  const auto found = live_.find(id);
  return found == live_.end() ? nullptr : found->second.get();
}

absl::StatusOr<v1::SessionRecord> Sessions::Load(SessionId id) const {
  if (const Session* session = Find(id)) return session->record;
  auto record = Read<v1::SessionRecord>(writes_, Key(Table::kSessions, id));
  if (!record) return NotFound("there is no session ", id);
  return *std::move(record);
}

std::vector<SessionId> Sessions::LiveInTree(SessionId root) const {
  std::vector<SessionId> ids;
  for (auto it = by_root_.lower_bound({root, 0}); it != by_root_.end() && it->first == root; ++it) {
    ids.push_back(it->second);
  }
  return ids;
}

bool Sessions::TreeIsLive(SessionId root) const {
  const auto first = by_root_.lower_bound({root, 0});
  return first != by_root_.end() && first->first == root;
}

std::vector<SessionId> Sessions::LiveTrees() const {
  std::vector<SessionId> roots;
  for (auto it = by_root_.begin(); it != by_root_.end();) {
    roots.push_back(it->first);
    it = by_root_.lower_bound({it->first + 1, 0});
  }
  return roots;
}

bool Sessions::HasRunAway(SessionId root) const {
  const auto laps = laps_by_root_.find(root);
  return laps != laps_by_root_.end() && laps->second.ran_away;
}

Session& Sessions::Create(std::unique_ptr<Session> session) {
  Session& created = Add(std::move(session));
  const v1::Session& view = created.view();
  writes_.Put(Key(Table::kByName, view.name(), view.id()));
  if (view.name() != view.scenario()) {
    writes_.Put(Key(Table::kByScenario, view.scenario(), view.id()));
  }
  for (const std::string& keyword : view.keywords()) {
    writes_.Put(Key(Table::kByKeyword, keyword, view.id()));
  }
  if (!view.agent().empty()) writes_.Put(Key(Table::kByAgent, view.agent(), view.id()));
  MarkLive(created);
  return created;
}

Session& Sessions::Revive(std::unique_ptr<Session> session) {
  Session& revived = Add(std::move(session));
  writes_.Delete(Key(Table::kByEnd, uint64_t(revived.view().status()), revived.id()));
  revived.mutable_view().clear_ended_at();
  MarkLive(revived);
  return revived;
}

Session& Sessions::Recover(std::unique_ptr<Session> session) {
  if (const SessionId parent = session->view().parent_id(); parent != 0) {
    const auto child = ReadChild(writes_, parent, session->id());
    session->replaced = child && child->replaced();
  }
  return Add(std::move(session));
}

Session& Sessions::Add(std::unique_ptr<Session> session) {
  Session& added = *session;
  live_.emplace(added.id(), std::move(session));
  by_root_.emplace(added.view().root_id(), added.id());
  if (added.IsLap()) {
    Laps& laps = laps_by_root_[added.view().root_id()];
    if (++laps.live == kMaxRecursiveSessions) laps.ran_away = true;
  }
  Session* parent = Find(added.view().parent_id());
  if (parent != nullptr && added.view().mode() != v1::MODE_DETACHED) {
    parent->awaited_children.insert(added.id());
  }
  Wake(added.id());
  return added;
}

void Sessions::MarkLive(Session& session) {
  SetStatus(session, v1::STATUS_QUEUED);
  session.values_changed = session.values.params_size() + session.values.variables_size() > 0;
  writes_.Put(Key(Table::kLive, session.id()));
  writes_.Put(Key(Table::kChildren, session.view().parent_id(), session.id()),
              ChildRecordOf(session.record));
}

void Sessions::MarkRunning(Session& session, absl::Time now) {
  SetStatus(session, v1::STATUS_RUNNING);
  if (session.view().has_started_at()) return;
  *session.mutable_view().mutable_started_at() = ToProto(now);
  writes_.Put(Key(Table::kByStart, uint64_t(absl::ToUnixSeconds(now)), session.id()));
}

void Sessions::Place(Session& session, std::string_view agent) {
  session.mutable_view().set_agent(agent);
  writes_.Put(Key(Table::kByAgent, agent, session.id()));
  Touch(session);
}

v1::ChildRecord Sessions::End(Session& session, v1::Status status, absl::Time now) {
  const SessionId id = session.id();
  const SessionId parent_id = session.view().parent_id();
  SetStatus(session, status);
  *session.mutable_view().mutable_ended_at() = ToProto(now);
  v1::ChildRecord child = ChildRecordOf(session.record);
  child.set_replaced(session.replaced);
  Write(session);
  writes_.Put(Key(Table::kChildren, parent_id, id), child);
  writes_.Put(Key(Table::kByEnd, uint64_t(status), id));
  writes_.Delete(Key(Table::kLive, id));

  Session* parent = Find(parent_id);
  if (parent != nullptr && parent->awaited_children.erase(id) > 0) Wake(parent_id);
  SetTimer(session, absl::InfiniteFuture());
  const SessionId root = session.view().root_id();
  if (session.IsLap() && --laps_by_root_[root].live == 0) laps_by_root_.erase(root);
  by_root_.erase({root, id});
  live_.erase(id);
  return child;
}

void Sessions::SetStatus(Session& session, v1::Status status) {
  const v1::Status before = session.view().status();
  session.mutable_view().set_status(status);
  Touch(session);
  const int failed = int{status == v1::STATUS_FAILED} - int{before == v1::STATUS_FAILED};
  SessionId ancestor = session.view().parent_id();
  Edit(ancestor, [&](v1::SessionRecord& parent) {
    Count(*parent.mutable_session()->mutable_child_counts(), before, -1);
    Count(*parent.mutable_session()->mutable_child_counts(), status, +1);
    if (session.view().mode() != v1::MODE_DETACHED) {
      parent.set_failed_children(parent.failed_children() + failed);
    }
  });
  // A scenario that loops by starting itself has ancestors without end.
  for (uint32_t level = 0; failed != 0 && ancestor != 0 && level < kMaxTreeDepth; ++level) {
    Edit(std::exchange(ancestor, 0), [&](v1::SessionRecord& record) {
      v1::Session& view = *record.mutable_session();
      view.set_failed_descendants(view.failed_descendants() + failed);
      ancestor = view.parent_id();
    });
  }
}

void Sessions::Edit(SessionId id, absl::FunctionRef<void(v1::SessionRecord&)> edit) {
  if (id == 0) return;
  if (Session* session = Find(id)) {
    edit(session->record);
    Touch(*session);
  } else if (auto record = Load(id); record.ok()) {
    edit(*record);
    writes_.Put(Key(Table::kSessions, id), *record);
  }
}

void Sessions::SaveChild(SessionId parent, SessionId id, const v1::ChildRecord& child) {
  writes_.Put(Key(Table::kChildren, parent, id), child);
  if (Session* live = Find(id)) live->replaced = child.replaced();
}

void Sessions::Touch(Session& session) {
  if (!std::exchange(session.changed, true)) changed_.push_back(session.id());
}

void Sessions::WriteChanged() {
  for (const SessionId id : changed_) {
    if (Session* session = Find(id); session != nullptr && session->changed) Write(*session);
  }
  changed_.clear();
}

void Sessions::Write(Session& session) {
  session.changed = false;
  writes_.Put(Key(Table::kSessions, session.id()), session.record);
  if (std::exchange(session.values_changed, false)) {
    writes_.Put(Key(Table::kValues, session.id()), session.values);
  }
}

void Sessions::Wake(SessionId id) {
  Session* session = Find(id);
  if (session != nullptr && !std::exchange(session->runnable, true)) runnable_.push_back(id);
}

Session* Sessions::NextRunnable() {
  while (!runnable_.empty()) {
    Session* session = Find(runnable_.front());
    runnable_.pop_front();
    if (session != nullptr && std::exchange(session->runnable, false)) return session;
  }
  return nullptr;
}

void Sessions::SetTimer(Session& session, absl::Time time) {
  if (session.wake_at == time) return;
  timers_.erase({session.wake_at, session.id()});
  session.wake_at = time;
  if (time != absl::InfiniteFuture()) timers_.emplace(time, session.id());
}

void Sessions::FireTimers(absl::Time now) {
  while (NextTimer() <= now) {
    Session& session = *Find(timers_.begin()->second);
    SetTimer(session, absl::InfiniteFuture());
    Wake(session.id());
  }
}

absl::Time Sessions::NextTimer() const {
  return timers_.empty() ? absl::InfiniteFuture() : timers_.begin()->first;
}

}  // namespace weir::master
