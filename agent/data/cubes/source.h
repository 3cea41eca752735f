// A table from which a cube's aggregates are computed: the facts, or a rollup that was built.
#pragma once

#include <optional>
#include <string>

#include "agent/data/cubes/model.h"
#include "agent/data/ledger/days.h"

namespace weir::agent {

class CubeSource {
 public:
  explicit CubeSource(const CubeModel& model) : model_(&model), table_(model.facts) {}
  CubeSource(const CubeModel& model, const RollupModel& rollup, Table table)
      : model_(&model), rollup_(&rollup), table_(std::move(table)) {}

  const std::string& name() const { return rollup_ ? rollup_->name : model_->cube->table(); }
  std::string From() const { return model_->dialect->Quote(table_.name); }

  bool Has(const std::string& column) const;
  // Whether it can be grouped by periods of `grain`, and cut at the ends of `days`.
  bool Resolves(v1::Grain grain) const;
  bool Resolves(Days days) const;

  // The first day of a row's period.
  std::string Period(v1::Grain grain) const;
  // A condition on a row's time. An index on that column serves it.
  Statement During(Days days) const;
  // The aggregate over its rows, with the value and type that it has over the facts.
  std::string Combined(const Part& part) const;
  // Nothing if it cannot give the measure exactly.
  std::optional<std::string> Combined(const Measure& measure) const;

 private:
  std::shared_ptr<arrow::Field> Stored(const Part& part) const;
  std::optional<std::string> Combined(const Term& term) const;

  const CubeModel* model_;
  const RollupModel* rollup_ = nullptr;
  Table table_;
};

}  // namespace weir::agent
