// A load with lookups: it goes to an agent once each of its caches can be had.
#include <utility>

#include "absl/strings/str_join.h"
#include "common/named.h"
#include "common/project/resolve.h"
#include "common/time.h"
#include "master/core/cache_build.h"
#include "master/core/cache_recipe.h"
#include "master/core/cache_registry.h"
#include "master/core/frames.h"
#include "master/core/scope.h"
#include "master/core/verbs.h"
#include "master/core/work.h"
#include "master/records/records.h"

namespace weir::master {
namespace {

// Each function here gives Done if the cache can be had, and nothing if the session now waits for
// it or has begun to build it.

MaybeOutcome AwaitBuilder(Session& session, Session& builder, std::string_view name) {
  builder.cache_waiters.insert(session.id());
  session.mutable_view().set_waiting_for(
      absl::StrCat("cache '", name, "', which ", Describe(builder.view()), " is building"));
  return std::nullopt;
}

MaybeOutcome SecureBuilt(State& state, Session& session, v1::TreeCacheRecord entry) {
  const std::string& name = entry.version().name();
  const v1::CacheRecord record = FindCache(state, entry.version().id()).value_or(v1::CacheRecord());
  if (!HoldersOf(state, record, IsConnected).empty()) return Done();
  if (const auto away = HoldersOf(state, record, IsNotLost); !away.empty()) {
    state.awaiting_agent.insert(session.id());
    session.mutable_view().set_waiting_for(absl::StrCat(
        "agent '", away.front(), "', which holds cache '", name, "', to connect again"));
    return std::nullopt;
  }
  // With no holder at all, every copy was damaged or removed, and nobody can bring one back.
  if (!record.holders().empty() && !entry.replaceable()) {
    return Failed("cache '", name, "' is held only by agent '",
                  absl::StrJoin(record.holders(), "' and '"), "', which is lost; `weir restart ",
                  session.view().root_id(), "` builds it again, unless that agent is back by then");
  }
  BeginBuild(state, session, std::move(entry));
  return std::nullopt;
}

MaybeOutcome SecureDeclared(State& state, Session& session, const v1::Cache& declared) {
  v1::Cache cache = declared;
  const absl::Status expanded =
      ExpandFields(cache, [&](std::string_view name) { return LookUp(state, session, name); });
  absl::StatusOr<v1::CacheRecipe> recipe =
      expanded.ok() ? RecipeOf(state, session, declared, std::move(cache)) : expanded;
  if (!recipe.ok()) return Failed("cache '", declared.name(), "': ", recipe.status().message());
  v1::TreeCacheRecord entry = WrittenBy(session, *std::move(recipe));
  if (Reuse(state, session, entry)) return SecureBuilt(state, session, std::move(entry));

  // What another tree is building will be young enough, too.
  if (declared.has_max_age() && !session.record.full_refresh()) {
    auto& [digest, id] = state.shared_builds[{session.view().context(), declared.name()}];
    Session* builder = BuilderOf(state, id, declared.name());
    if (builder != nullptr && digest == entry.recipe().digest()) {
      return AwaitBuilder(session, *builder, declared.name());
    }
    digest = entry.recipe().digest();
    id = session.id();
  }
  BeginBuild(state, session, std::move(entry));
  return std::nullopt;
}

// A tree with no `cache` step of its own may read what an earlier tree's step left for it.
MaybeOutcome SecureEarlier(State& state, Session& session, std::string_view name) {
  const auto record =
      FindReusable(state, session.view().context(), name, [&](const v1::CacheRecipe& recipe) {
        const bool offered = recipe.cache().has_max_age() && IsStillDefined(session, recipe);
        return offered ? FromProto(recipe.cache().max_age()) : absl::ZeroDuration();
      });
  if (!record) {
    return Failed("nothing has written cache '", name,
                  "' in this session tree; add a `cache` step that ends before this load starts, "
                  "or declare it under `caches` in weir.yaml");
  }
  v1::TreeCacheRecord entry = WrittenBy(session, record->recipe());
  *entry.mutable_version() = record->version();
  entry.set_replaceable(true);
  SaveTreeCache(state, session, entry);
  return SecureBuilt(state, session, std::move(entry));
}

MaybeOutcome Secure(State& state, Session& session, std::string_view name) {
  std::optional<v1::TreeCacheRecord> entry = FindTreeCache(state, session, name);
  if (Session* builder = entry ? BuilderOf(state, entry->builder(), name) : nullptr) {
    return AwaitBuilder(session, *builder, name);
  }
  if (entry && entry->has_version()) return SecureBuilt(state, session, *std::move(entry));
  if (const v1::Cache* declared = FindNamed(session.settings->project().caches(), name)) {
    return SecureDeclared(state, session, *declared);
  }
  if (!entry) return SecureEarlier(state, session, name);
  return Failed("cache '", name, "' was not built: its step '", entry->writer_step(),
                "' in session ", entry->writer(), " did not succeed");
}

MaybeOutcome SecureAll(State& state, Session& session, const v1::Load& load) {
  for (const v1::Lookup& lookup : load.lookups()) {
    MaybeOutcome outcome = Secure(state, session, lookup.cache());
    if (!IsDone(outcome)) return outcome;
  }
  return Done();
}

bool HasAskedForWork(const Session& session) {
  return session.record.has_work() || session.result ||
         session.queued_work != v1::WORK_KIND_UNSPECIFIED;
}

}  // namespace

std::unique_ptr<v1::Result> AwaitLookups(State& state, Session& session, const v1::Load& load) {
  const auto is_building = [&] { return !session.frame().building_cache().empty(); };
  while (true) {
    if (is_building()) {
      std::unique_ptr<v1::Result> built = AwaitBuild(state, session, v1::WORK_KIND_CACHE);
      if (!built || HasFailed(built->status())) return built;
    }
    if (!HasAskedForWork(session) && !IsInterrupted(session)) {
      const MaybeOutcome secured = SecureAll(state, session, load);
      if (is_building()) continue;
      if (!secured) return nullptr;
      if (HasFailed(secured->status())) return MakeResult(secured->status(), secured->error());
    }
    std::unique_ptr<v1::Result> result = AwaitWork(state, session, v1::WORK_KIND_STEP);
    if (result) NoteCacheUse(state, session.frame().run().agent(), *result);
    if (!result || result->missing_cache().empty()) return result;
  }
}

}  // namespace weir::master
