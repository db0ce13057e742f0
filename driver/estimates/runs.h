// How often an allocation or a call of a forecast runs. Where the forecast does not know, this is a guess.
#pragma once

#include <llvm/ADT/SetVector.h>

#include "alloc-model/forecast/fates/compilation.h"
#include "driver/estimates/block_odds.h"
#include "driver/estimates/classes_in_use.h"

namespace jescape::driver {

struct Runs {
  double chance = 1;
  /// Of loops whose length is not known.
  double turns = 1;
  /// What the forecast has counted.
  double count = 1;

  double times() const;
  Runs operator*(const Runs& other) const {
    return {chance * other.chance, turns * other.turns, count * other.count};
  }
};

double bytes_of(const alloc_model::Allocation& allocation, const Runs& runs);

/// For the events of one forecast, in one call of its method.
class RunGuesser {
 public:
  using OpenCall = alloc_model::forecasting::OpenCall;

  RunGuesser(BlockOdds& odds, const ClassesInUse& in_use, llvm::ArrayRef<alloc_model::Allocation> allocations,
             llvm::ArrayRef<OpenCall> calls);

  Runs of(const alloc_model::Allocation& allocation);
  Runs of(const OpenCall& call, const classfile::Method& target);
  /// By the code alone, for a call at `stack` that runs one of `targets`.
  Runs of(const alloc_model::CallStack& stack, const classfile::Method& target,
          llvm::ArrayRef<const classfile::Method*> targets);

 private:
  template <typename Event>
  Runs of_event(const Event& event, const classfile::Method* callee);
  Runs along(const alloc_model::CallStack& stack, const classfile::Method* callee);
  double share_of(const classfile::Method& target, llvm::ArrayRef<const classfile::Method*> targets) const;
  void note_callees(const alloc_model::CallStack& stack, const classfile::Method* callee);

  BlockOdds& odds_;
  const ClassesInUse& in_use_;
  /// What the forecast has each call run.
  llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>,
                 llvm::SmallSetVector<const classfile::Method*, 2>>
      callees_;
};

}  // namespace jescape::driver
