#include "master/records/records.h"

namespace weir::master {

uint64_t LastNumberIn(const KeyValueView& view, const KeyRange& range) {
  uint64_t number = 0;
  view.Scan(range, Order::kDescending, [&](std::string_view key, std::string_view /*value*/) {
    number = LastNumber(key);
    return false;
  });
  return number;
}

std::optional<v1::ChildRecord> ReadChild(const KeyValueView& view, SessionId parent, SessionId id) {
  return Read<v1::ChildRecord>(view, Key(Table::kChildren, parent, id));
}

void ScanChildren(const KeyValueView& view, SessionId parent, SessionId after,
                  absl::FunctionRef<bool(SessionId, v1::ChildRecord)> visit) {
  KeyRange range = Range(Table::kChildren, parent);
  range.begin = Key(Table::kChildren, parent, after + 1);
  view.Scan(range, Order::kAscending, [&](std::string_view key, std::string_view value) {
    return visit(LastNumber(key), Parse<v1::ChildRecord>(value));
  });
}

v1::Session ShowSession(const KeyValueView& view, v1::SessionRecord record, Steps steps,
                        uint32_t first_step) {
  v1::Session session = std::move(*record.mutable_session());
  if (auto values = Read<v1::ValuesRecord>(view, Key(Table::kValues, session.id()))) {
    session.mutable_params()->Swap(values->mutable_params());
  }
  if (!record.shared_wait().empty()) {
    if (auto reason = view.Get(Key(Table::kSharedWaits, record.shared_wait()))) {
      session.set_waiting_for(*std::move(reason));
    }
  }
  if (steps == Steps::kOmit) return session;

  // A resumed step is both stored and in a frame, and the frame is newer.
  auto frame = record.mutable_frames()->begin();
  for (; frame != record.mutable_frames()->end() && frame->run().number() < first_step; ++frame) {
    *session.add_steps() = std::move(*frame->mutable_run());
  }
  for (uint32_t number = first_step; number <= record.last_step_number(); ++number) {
    if (frame != record.mutable_frames()->end() && frame->run().number() == number) {
      *session.add_steps() = std::move(*(frame++)->mutable_run());
    } else if (auto run = Read<v1::StepRun>(view, Key(Table::kSteps, session.id(), number))) {
      *session.add_steps() = *std::move(run);
    }
  }
  return session;
}

}  // namespace weir::master
