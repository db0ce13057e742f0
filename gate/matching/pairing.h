// Pairs things that have no lasting name, in two versions, by how alike they are.
//
// Invariant: of two readings that fit about equally, the one in which nothing changed its state wins.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

#include "gate/matching/tokens.h"

namespace jescape::gate {

struct Candidate {
  /// Equal for things that cannot be told apart.
  Hash look = 0;
  /// What the gate judges. A pair with two states is a change.
  Hash state = 0;
  /// Where there are too many to compare each with each, those that are near in this order are compared.
  std::pair<Hash, Hash> kin = {};
};

struct Pair {
  std::size_t base = 0;
  std::size_t head = 0;
};

/// From 0 to 1, by indexes into the two lists.
using Likeness = llvm::function_ref<double(std::size_t base, std::size_t head)>;

/// The least likeness at which two things can be one.
inline constexpr double alike_enough = 0.5;

/// Each index is in at most one pair.
std::vector<Pair> pair_up(llvm::ArrayRef<Candidate> base, llvm::ArrayRef<Candidate> head, Likeness likeness);

}  // namespace jescape::gate
