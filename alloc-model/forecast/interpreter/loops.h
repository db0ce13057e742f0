// A loop runs turn by turn while it has few turns, or while no test can leave it. That keeps sizes and counts
// exact. Otherwise its state is widened until it holds for all further turns.
//
// Whether C2 unrolls the loop is known only at its end, so what varies from turn to turn is marked with the
// loop's scope, and what that obstructs is recorded on condition that the scope does not dissolve.
#pragma once

#include "alloc-model/forecast/interpreter/conditions.h"
#include "alloc-model/forecast/objects/heap.h"

namespace jescape::alloc_model::forecasting {

class Loops {
 public:
  /// Runs the blocks of the loop once.
  using Body = llvm::function_ref<void()>;

  Loops(Run& run, C2& c2, const Heap& heap) : run_(run), c2_(c2), heap_(heap) {}
  void start() { endless_.live = false; }

  void run(ir::BlockId header, Body body);
  /// Learns from a test of a counter how many turns are left.
  void note_test(Comparison comparison);
  /// Whether the current block decides if the innermost loop goes on.
  bool is_at_exit_test() const;
  /// Whether it only decides if the loop after it has a first turn.
  bool is_at_entry_test() const;
  /// The path goes to that block, or returns if it is `none`.
  void leave_for(ir::BlockId target);
  /// Where loops that never end lead.
  Path& endless() { return endless_; }

 private:
  void run_turn(Loop& loop, Body body);
  void run_to_fixpoint(Loop& loop, Body body);
  bool widen(const Loop& loop, Value& into, Value next);

  Run& run_;
  C2& c2_;
  const Heap& heap_;
  Path endless_;
};

}  // namespace jescape::alloc_model::forecasting
