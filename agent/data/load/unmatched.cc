#include "agent/data/load/unmatched.h"

#include <algorithm>
#include <utility>

#include "agent/data/load/file_load.h"
#include "agent/data/load/outputs.h"
#include "agent/data/load/table_load.h"
#include "common/text.h"

namespace weir::agent {

Unmatched::Output* Unmatched::Find(const v1::Target& to) {
  const auto found = std::ranges::find_if(
      outputs_, [&](const Output& output) { return SameTarget(job_, output.load.to(), to); });
  return found == outputs_.end() ? nullptr : &*found;
}

absl::Status Unmatched::Open(const std::shared_ptr<arrow::Schema>& source) {
  for (const v1::Lookup& lookup : job_.load.lookups()) {
    const v1::NoMatch& no_match = lookup.no_match();
    if (!no_match.has_to()) continue;
    const v1::Target& to = no_match.to();
    if (const Output* shared = Find(to)) {
      if (shared->load.mode() == no_match.mode()) continue;
      return Invalid("no_match: two lookups write ", TargetName(to), ", so they need one mode");
    }
    Output& output = outputs_.emplace_back();
    *output.load.mutable_to() = to;
    output.load.set_mode(no_match.mode());
    // That every row has matched is no accident.
    output.load.set_allow_empty(true);
    WEIR_ASSIGN_OR_RETURN(output.spool, CreateSpool(job_.context.data_dir(), source));
  }
  return absl::OkStatus();
}

absl::Status Unmatched::Take(const v1::Target& to,
                             const std::shared_ptr<arrow::RecordBatch>& rows) {
  return Find(to)->spool->Write(rows);
}

absl::Status Unmatched::Deliver(Connector* target) {
  for (Output& output : std::exchange(outputs_, {})) {
    const std::string name = TargetName(output.load.to());
    WEIR_RETURN_IF_ERROR(output.spool->Finish());
    LoadJob job(job_.context, output.load, job_.zone);
    job.given_rows = std::move(output.spool);
    WEIR_RETURN_IF_ERROR(Within(absl::StrCat("no_match, to ", name), Load(job, target)));
    job_.Say("sent ", Counted(job.meter.counts().written(), "row", "rows"), " with no match to ",
             name);
  }
  return absl::OkStatus();
}

absl::Status Unmatched::Load(LoadJob& job, Connector* target) const {
  Rejects none(job);
  if (!job.load.to().file().empty()) return LoadFile(job, none);
  return WithDatabase(job_, job.load.to().connection(), target, [&](Connector& database) {
    return LoadTableOn(job, none, database, &database == target);
  });
}

}  // namespace weir::agent
