#include "master/core/restart.h"

#include <algorithm>
#include <set>

#include "common/status.h"
#include "common/text.h"
#include "master/core/barrier.h"
#include "master/core/cache_registry.h"
#include "master/core/frames.h"
#include "master/core/replacement.h"
#include "master/core/resume.h"
#include "master/core/work.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

bool DidNotSucceed(const v1::ChildRecord& child) {
  return (HasFailed(child.status()) || child.unmet_need()) && !child.replaced();
}

// The session's children from this step on were started after the failure, by a handler, or by a
// block that is to begin again.
uint32_t FirstStepBeyond(const v1::ResumePoint& point) {
  return point.step_number() + (point.frames().empty() ? 0 : 1);
}

// A failure that an earlier step tolerated stays as it is: later steps have built on it.
bool ResumesWithParent(SessionId id, const v1::ChildRecord& child, const v1::ResumePoint& point) {
  if (!DidNotSucceed(child) || child.parent_step() >= FirstStepBeyond(point)) return false;
  if (child.mode() == v1::MODE_SYNC) return child.parent_step() == point.step_number();
  return child.taken_by() >= point.step_number() ||
         !WasTaken(id, child, point.taken_through(), point.step_number());
}

// Works out the whole change first, so that a refusal changes nothing.
class Revival {
 public:
  Revival(State& state, const v1::RestartSessionRequest& request)
      : state_(state),
        request_(request),
        skips_left_(request.skip().begin(), request.skip().end()) {}

  absl::Status Prepare(SessionId top) {
    pending_ = {{.id = top}};
    while (!pending_.empty()) {
      const Pending next = pending_.back();
      pending_.pop_back();
      WEIR_ASSIGN_OR_RETURN(v1::SessionRecord record, state_.sessions.Load(next.id));
      const std::string name = Describe(record.session());
      WEIR_RETURN_IF_ERROR(Within(name, PrepareOne(std::move(record), next.below_named)));
    }
    return absl::OkStatus();
  }

  absl::Status Check() const {
    for (const std::unique_ptr<Session>& session : sessions_) {
      if (session->awaited_children.empty()) continue;
      return Refused("session ", *session->awaited_children.begin(),
                     " was restarted by itself and has not ended; wait for it, or stop it");
    }
    for (const std::string& name : request_.skip()) {
      if (skips_used_.contains(name)) continue;
      return NotFound("there is no step '", name, "' to skip in session ", request_.id(),
                      " or its failed children; `weir show ", request_.id(), "` names the steps");
    }
    return absl::OkStatus();
  }

  void Apply() {
    for (const ChildChange& change : child_changes_) {
      state_.sessions.SaveChild(change.parent, change.id, change.record);
    }
    // Parents first, and each before its children have changed its stored counts.
    std::ranges::sort(sessions_, {}, [](const auto& session) { return session->id(); });
    for (std::unique_ptr<Session>& session : sessions_) {
      DisownLostWork(state_, session->record);
      state_.sessions.Revive(std::move(session));
    }
  }

 private:
  struct Pending {
    SessionId id;
    // It is a descendant of the session that the request names.
    bool below_named = false;
  };

  struct ChildChange {
    SessionId parent;
    SessionId id;
    v1::ChildRecord record;
  };

  absl::Status PrepareOne(v1::SessionRecord record, bool below_named) {
    const v1::ResumePoint point = record.resume();
    WEIR_ASSIGN_OR_RETURN(sessions_.emplace_back(), LoadSession(state_, std::move(record)));
    Session& session = *sessions_.back();
    const bool named = session.id() == request_.id();
    const bool moves = named && !request_.from().empty();
    Rewind(session, point);
    if (request_.latest()) WEIR_RETURN_IF_ERROR(MoveToNewestRevision(state_, session, moves));
    if (moves) WEIR_RETURN_IF_ERROR(MoveToStep(session, request_.from()));
    if (named || below_named) AddSkips(session, named);
    PrepareChildren(session, point, moves, named || below_named);
    return absl::OkStatus();
  }

  // Each child is replaced, passed over with its barrier, resumed, or left to be judged again.
  void PrepareChildren(Session& session, const v1::ResumePoint& point, bool moves,
                       bool below_named) {
    const bool in_place = ResumesInPlace(session, point);
    const bool skips =
        in_place && std::ranges::count(session.record.skips(), session.frame().run().name()) > 0;
    const bool at_same_step = point.frames().empty() || (in_place && !skips);
    const bool skips_barrier = skips && !moves && session.step().has_wait();
    const uint32_t replaced_from = std::min(
        FirstStepBeyond(point), moves && !in_place ? FirstStepToRedo(state_, session) : kNoStep);
    ScanChildren(state_.writes, session.id(), 0, [&](SessionId id, v1::ChildRecord child) {
      if (!HasEnded(child.status()) && child.mode() != v1::MODE_DETACHED) {
        session.awaited_children.insert(id);
      }
      const bool resumes = ResumesWithParent(id, child, point);
      if (child.parent_step() >= replaced_from) {
        MarkStartedAnew(child);
      } else if (resumes && skips_barrier) {
        child.set_replaced(true);
        child.set_taken_by(point.step_number());
      } else if (resumes && (at_same_step || child.parent_step() != point.step_number())) {
        pending_.push_back({id, below_named});
        return true;
      } else if (child.taken_by() >= point.step_number() && !child.replaced()) {
        child.clear_taken_by();
      } else {
        return true;
      }
      child_changes_.push_back({session.id(), id, child});
      return true;
    });
  }

  static bool ResumesInPlace(const Session& session, const v1::ResumePoint& point) {
    return !point.frames().empty() && !session.record.frames().empty() &&
           session.frame().run().number() == point.step_number();
  }

  // A name means the step of the session that was named or, if it has none, failed steps below.
  void AddSkips(Session& session, bool named) {
    for (const std::string& name : request_.skip()) {
      const auto is_it = [&](const v1::Frame& frame) { return frame.run().name() == name; };
      const bool is_entry = session.entry != nullptr && session.entry->name() == name;
      const bool applies =
          named ? HasStep(session, name)
                : skips_left_.contains(name) &&
                      (is_entry || std::ranges::any_of(session.record.frames(), is_it));
      if (!applies) continue;
      session.record.add_skips(name);
      skips_used_.insert(name);
      if (named) skips_left_.erase(name);
      // To pass over a block, leave the steps inside it.
      auto& frames = *session.record.mutable_frames();
      if (const auto block = std::ranges::find_if(frames, is_it); block != frames.end()) {
        block->set_in_attempt(false);
        frames.erase(block + 1, frames.end());
      }
    }
  }

  State& state_;
  const v1::RestartSessionRequest& request_;
  std::set<std::string> skips_left_;
  std::set<std::string> skips_used_;
  std::vector<Pending> pending_;
  std::vector<std::unique_ptr<Session>> sessions_;
  std::vector<ChildChange> child_changes_;
};

// The highest ancestor that failed through this session.
v1::SessionRecord TopOfFailure(const State& state, v1::SessionRecord record) {
  while (record.session().mode() == v1::MODE_SYNC || record.session().mode() == v1::MODE_ASYNC) {
    const SessionId id = record.session().id();
    v1::SessionRecord parent = *state.sessions.Load(record.session().parent_id());
    const auto child = ReadChild(state.writes, parent.session().id(), id);
    if (!HasFailed(parent.session().status()) || !ResumesWithParent(id, *child, parent.resume())) {
      break;
    }
    record = std::move(parent);
  }
  return record;
}

}  // namespace

absl::StatusOr<SessionId> Restart(State& state, const v1::RestartSessionRequest& request) {
  WEIR_ASSIGN_OR_RETURN(v1::SessionRecord record, state.sessions.Load(request.id()));
  if (!HasFailed(record.session().status())) {
    return Refused(Describe(record.session()), " is ", EnumWord(record.session().status()),
                   "; only a failed or cancelled session can be restarted");
  }
  if (const std::optional<v1::Session> replacer = FindReplacer(state, request.id())) {
    return Refused(Describe(record.session()), " was replaced when ", Describe(*replacer),
                   " started its children anew, so restarting it could do its work twice; "
                   "`weir show ",
                   replacer->id(), "` lists the newer ones");
  }
  const v1::Session top = TopOfFailure(state, std::move(record)).session();
  Revival revival(state, request);
  WEIR_RETURN_IF_ERROR(revival.Prepare(top.id()));
  WEIR_RETURN_IF_ERROR(revival.Check());
  revival.Apply();
  MakeCachesReplaceable(state, top.root_id());
  // A parent that still waits counts its members again.
  if (Session* parent = state.sessions.Find(top.parent_id())) {
    parent->barrier.reset();
    state.sessions.Wake(parent->id());
  }
  return top.id();
}

void ReviveOwnChildren(State& state, Session& session) {
  const v1::RestartSessionRequest plain;
  Revival revival(state, plain);
  absl::Status prepared;
  ForEachOwnChild(state, session, [&](SessionId id, const v1::ChildRecord& child) {
    if (child.mode() == v1::MODE_SYNC && DidNotSucceed(child)) prepared.Update(revival.Prepare(id));
  });
  // In a damaged repository they stay failed, and a restart says why.
  if (prepared.ok()) revival.Apply();
}

}  // namespace weir::master
