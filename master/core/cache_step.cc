// The `cache` step: a tree writes each cache once.
#include <utility>

#include "master/core/cache_build.h"
#include "master/core/cache_recipe.h"
#include "master/core/cache_registry.h"
#include "master/core/frames.h"
#include "master/core/replacement.h"
#include "master/core/verbs.h"
#include "master/core/work.h"

namespace weir::master {
namespace {

bool MayWriteAgain(const State& state, const v1::TreeCacheRecord& first,
                   const v1::TreeCacheRecord& second) {
  if (first.writer() != second.writer()) return FindReplacer(state, first.writer()).has_value();
  return first.writer_step() == second.writer_step() && first.writer_pass() != second.writer_pass();
}

// Ends the step, or begins its build.
MaybeOutcome BeginWrite(State& state, Session& session, const v1::Cache& cache) {
  absl::StatusOr<v1::CacheRecipe> recipe = RecipeOf(state, session, session.step().cache(), cache);
  if (!recipe.ok()) return Failed(recipe.status().message());
  v1::TreeCacheRecord entry = WrittenBy(session, *std::move(recipe));
  const auto first = FindTreeCache(state, session, cache.name());
  const bool building = first && BuilderOf(state, first->builder(), cache.name()) != nullptr;
  const bool written = building || (first && first->has_version());
  if (written && (building || !MayWriteAgain(state, *first, entry))) {
    return Failed("cache '", cache.name(), "' is already written in this tree, for step '",
                  first->writer_step(), "' of session ", first->writer(),
                  "; a tree writes a cache once, before its readers, so move this step or give "
                  "its cache another name");
  }
  if (!written && Reuse(state, session, entry)) {
    MarkStepRunning(state, session);
    return Done();
  }
  BeginBuild(state, session, std::move(entry));
  return std::nullopt;
}

}  // namespace

std::unique_ptr<v1::Result> AwaitCacheStep(State& state, Session& session, const v1::Cache& cache) {
  if (session.frame().building_cache().empty()) {
    if (MaybeOutcome ended = BeginWrite(state, session, cache)) {
      return MakeResult(ended->status(), ended->error());
    }
  }
  return AwaitBuild(state, session, v1::WORK_KIND_STEP);
}

}  // namespace weir::master
