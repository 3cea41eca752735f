#include "master/server/api/own_work.h"

#include "master/server/queries/tree.h"

namespace weir::master {

bool IsOwnWork(const KeyValueView& view, const Call& call, const v1::Attempt& attempt) {
  const auto repository = Read<v1::RepositoryRecord>(view, Key(Table::kRepository));
  const auto record = FindSession(view, attempt.session_id());
  if (!repository || repository->epoch() != attempt.epoch() || !record.ok()) return false;
  const v1::Work& work =
      record->work().attempt() == attempt.number() ? record->work() : record->lost_work();
  return work.attempt() == attempt.number() &&
         view.Get(Key(Table::kAgentTokens, work.agent())) == call.caller->hash();
}

}  // namespace weir::master
