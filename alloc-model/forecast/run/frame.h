// The state of the interpreter along one path, and within one method or loop.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

#include "alloc-model/forecast/method_facts.h"
#include "alloc-model/forecast/run/value.h"

namespace jescape::alloc_model::forecasting {

/// What a test has shown about a value of the current method.
struct Refinement {
  ir::ValueId id = {};
  Value value = {};
};

/// All the ways to one point, joined. Paths are swapped, not moved, so that their memory is reused.
struct Path {
  bool live = false;
  /// What the last test that could go both ways depended on.
  Taint fork = 0;
  /// It is taken in about one of so many calls of the current method.
  std::uint32_t rarity = 1;
  EventId last_event = EventId::Start;
  DoubtId doubt = DoubtId::None;
  /// The fields and elements of the objects made so far. Unset for one that another path made.
  std::vector<Value> cells;
  std::vector<Refinement> refinements;

  void swap(Path& other) noexcept {
    std::swap(live, other.live);
    std::swap(fork, other.fork);
    std::swap(rarity, other.rarity);
    std::swap(last_event, other.last_event);
    std::swap(doubt, other.doubt);
    cells.swap(other.cells);
    refinements.swap(other.refinements);
  }
};

struct Outcome {
  Path path;
  Value value;
};

struct Frame {
  const Method* method = nullptr;
  const MethodFacts* facts = nullptr;
  const ir::Function* function = nullptr;
  ir::BlockId block = {};
  ir::ValueId instruction = {};
  std::uint32_t bci = 0;
  /// The last event before the block.
  EventId block_start = EventId::Start;
  /// A block to run as the warm-up of a lazy getter.
  ir::BlockId warm_up = none;

  jescape::IdVector<ir::ValueId, Value> values;
  /// For phis and caught exceptions, joined over the edges that have come so far.
  jescape::IdVector<ir::ValueId, Value> incoming;
  /// By block: the paths that wait to enter it.
  jescape::IdVector<ir::BlockId, Path> waiting;
  Outcome returned;
  Outcome thrown;
  /// Room for the path at a fork, and for the caller's refinements.
  Path fork;
  std::vector<Refinement> outer_refinements;

  const ir::Instruction& current() const { return (*function)[instruction]; }
  const ir::Block& current_block() const { return function->blocks[block]; }
  void move_to(ir::ValueId id) {
    instruction = id;
    bci = current().bci;
  }
};

struct Loop {
  Loop* outer = nullptr;
  Frame* frame = nullptr;
  unsigned depth = 0;
  ScopeId scope = ScopeId::Root;
  ir::BlockId header = {};
  ir::BlockId end = {};
  unsigned turns = 0;
  /// Of the path into the loop, to which each turn returns.
  DoubtId doubt = DoubtId::None;
  /// The header's phis and the cells at the start of the turn.
  llvm::SmallVector<Value, 4> phis = {};
  std::vector<Value> cells = {};
  /// BlockFacts::loop_results, joined over all exits.
  llvm::SmallVector<Value, 4> results = {};
  unsigned exits = 0;
  /// MachineCode::traps at the start of the turn.
  std::uint32_t traps = 0;
  /// How many more times a counter lets the loop jump back, as of the start of this turn.
  std::optional<Range> turns_left = {};
  bool counter_is_folded = false;
  /// This turn, or one of a loop around it, is not the first: its code has been counted.
  bool repeats = false;

  bool contains(ir::BlockId block) const { return header <= block && block <= end; }
};

}  // namespace jescape::alloc_model::forecasting
