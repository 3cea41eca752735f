#include "master/server/api/caches.h"

#include <algorithm>
#include <utility>

#include "absl/random/random.h"
#include "master/server/api/inquiry.h"
#include "master/server/api/own_work.h"

namespace weir::master {
namespace {

// A holder may have to read a large file once, to check it, before it sends the first chunk.
constexpr absl::Duration kHolderPatience = absl::Minutes(10);

absl::StatusOr<std::vector<v1::CacheSummary>> Summaries(Backend& backend) {
  return backend.loop.Run([](Round& round) -> absl::StatusOr<std::vector<v1::CacheSummary>> {
    return round.core.ListCaches();
  });
}

// False if this holder turns out to be unable, so that the next may be asked.
absl::StatusOr<bool> RelayFrom(Backend& backend, const Call& call, const PlacedQuestion& holder,
                               Reply<v1::FetchCacheResponse> reply) {
  Inquiry inquiry(backend, call);
  WEIR_ASSIGN_OR_RETURN(const bool sent,
                        backend.loop.Run([&](Round& round) -> absl::StatusOr<bool> {
                          return inquiry.Send(round, holder);
                        }));
  if (!sent) return false;

  uint64_t relayed = 0;
  const absl::Status end = inquiry.Receive(
      [&](v1::Rows piece) {
        v1::FetchCacheResponse chunk;
        chunk.set_offset(std::exchange(relayed, relayed + piece.cells().size()));
        chunk.set_data(std::move(*piece.mutable_cells()));
        return call.Send(reply, chunk);
      },
      kHolderPatience);
  if (end == AgentWentAway()) return false;
  WEIR_RETURN_IF_ERROR(Within(absl::StrCat("from agent '", holder.agent, "'"), end));
  const v1::CacheVersion& version = holder.assignment.question().cache();
  if (relayed == version.bytes()) return true;
  return backend.loop.Run([&](Round& round) -> absl::StatusOr<bool> {
    round.core.DropCacheHolder(version.id(), holder.agent);
    return false;
  });
}

}  // namespace

absl::StatusOr<v1::ListCachesResponse> ListCaches(Backend& backend, const Call& call,
                                                  const v1::ListCachesRequest& /*request*/) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_VIEWER));
  WEIR_ASSIGN_OR_RETURN(const auto caches, Summaries(backend));
  v1::ListCachesResponse response;
  response.mutable_caches()->Add(caches.begin(), caches.end());
  return response;
}

absl::StatusOr<v1::ListCachesInUseResponse> ListCachesInUse(
    Backend& backend, const Call& call, const v1::ListCachesInUseRequest& /*request*/) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_AGENT));
  WEIR_ASSIGN_OR_RETURN(const auto caches, Summaries(backend));
  v1::ListCachesInUseResponse response;
  for (const v1::CacheSummary& cache : caches) {
    if (cache.in_use()) response.add_ids(cache.id());
  }
  return response;
}

absl::Status FetchCache(Backend& backend, const Call& call, const v1::FetchCacheRequest& request,
                        Reply<v1::FetchCacheResponse> reply) {
  WEIR_RETURN_IF_ERROR(call.Require(v1::ROLE_AGENT));
  if (!IsOwnWork(*backend.store.repository().Latest(), call, request.attempt())) {
    return Refused("only the agent that runs a load may fetch its caches");
  }
  WEIR_ASSIGN_OR_RETURN(
      auto holders,
      backend.loop.Run([&](Round& round) -> absl::StatusOr<std::vector<PlacedQuestion>> {
        return round.core.AskForCache(request.id());
      }));
  // Spreads the work of a fleet that wants one file.
  std::ranges::shuffle(holders, absl::BitGen());
  for (const PlacedQuestion& holder : holders) {
    WEIR_ASSIGN_OR_RETURN(const bool whole, RelayFrom(backend, call, holder, reply));
    if (whole) return absl::OkStatus();
  }
  return NotFound("no agent that is connected has its file");
}

}  // namespace weir::master
