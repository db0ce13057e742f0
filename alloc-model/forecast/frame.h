// The state of the interpreter along one path, and within one method or loop.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <vector>

#include "alloc-model/forecast/method_facts.h"
#include "alloc-model/forecast/ranges.h"
#include "alloc-model/forecast/trace.h"

namespace jescape::alloc_model::c2 {

/// What a test has shown about a value of the current method.
struct Refinement {
  ir::ValueId id = 0;
  Value value = {};
};

/// All the ways to one point, joined. Paths are swapped, not moved, so that their memory is reused.
struct Path {
  bool live = false;
  /// What the last test that could go both ways depended on.
  Taint fork = 0;
  /// It is taken in about one of so many calls of the current method.
  std::uint32_t rarity = 1;
  EventId last_event = 0;
  DoubtId doubt = 0;
  /// The fields and elements of the objects made so far. Unset for one that another path made.
  std::vector<Value> cells;
  std::vector<Refinement> refinements;
};

struct Outcome {
  Path path;
  Value value;
};

/// One way out of an `if`.
struct Side {
  bool possible = true;
  std::uint32_t rarity = 1;
  llvm::SmallVector<Refinement, 2> refinements = {};
};

struct Test {
  /// Taken, and not taken.
  std::array<Side, 2> sides = {};
  Taint taint = 0;
  bool folded = false;
  /// It asks whether something long-lived is there yet, as a cache does.
  bool probes_state = false;
};

struct Frame;

struct Loop {
  Loop* outer = nullptr;
  Frame* frame = nullptr;
  unsigned depth = 0;
  ScopeId scope = 0;
  ir::BlockId header = 0;
  ir::BlockId end = 0;
  unsigned turns = 0;
  /// Of the path into the loop, to which each turn returns.
  DoubtId doubt = 0;
  /// The header's phis and the cells at the start of the turn.
  llvm::SmallVector<Value, 4> phis = {};
  std::vector<Value> cells = {};
  /// BlockFacts::loop_results, joined over all exits.
  llvm::SmallVector<Value, 4> results = {};
  unsigned exits = 0;
  /// How many more times a counter lets the loop jump back, as of the start of this turn.
  std::optional<Range> turns_left = {};
  bool counter_is_folded = false;
  /// This turn, or one of a loop around it, is not the first: its code has been counted.
  bool repeats = false;
};

struct Frame {
  const Method* method = nullptr;
  const MethodFacts* facts = nullptr;
  const ir::Function* function = nullptr;
  ScopeId scope = 0;
  ir::BlockId block = 0;
  ir::ValueId instruction = 0;
  std::uint32_t bci = 0;
  /// The frame that C2 compiles this one into, and how many calls above that is.
  Frame* unit = nullptr;
  std::uint32_t inline_level = 0;
  /// Of a unit: the bytecode inlined so far.
  std::uint32_t inlined_bytes = 0;
  /// A block to run as the warm-up of a lazy getter.
  ir::BlockId warm_up = none;

  std::vector<Value> values;
  /// For phis and caught exceptions, joined over the edges that have come so far.
  std::vector<Value> incoming;
  /// By block: the paths that wait to enter it.
  std::vector<Path> waiting;
  Outcome returned;
  Outcome thrown;
  /// Room for the path at a fork, and for the caller's refinements.
  Path fork;
  std::vector<Refinement> outer_refinements;
};

}  // namespace jescape::alloc_model::c2
