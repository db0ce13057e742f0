// Which gains add to the cost of a hot entry point, and by what calls.
#pragma once

#include "gate/costs/changes.h"

namespace jescape::gate {

struct HotPath {
  const ClassRecord* owner = nullptr;
  const MethodRecord* entry = nullptr;
  /// The calls from the entry point down to the method that gained, the outermost first. Empty where the head
  /// is a baseline.
  std::vector<classfile::Place> calls = {};
  const PlacedGain* gain = nullptr;
};

/// By the method that gained. Only entry points whose cost grew in all are followed, so a fix that trades one
/// allocation for a smaller one elsewhere has none.
llvm::DenseMap<const MethodRecord*, HotPath> find_hot_paths(const Snapshot& head, const CostChanges& changes,
                                                            llvm::ArrayRef<const MethodRecord*> entries);

}  // namespace jescape::gate
