// An abstract interpreter that goes through a method as a steady state would, and inlines as C2 does.
// This wires its parts together, and runs one job at a time.
//
// Invariant: a run depends on its job and the profile alone, not on the runs before it.
#pragma once

#include "alloc-model/forecast/interpreter/interpreter.h"

namespace jescape::alloc_model::forecasting {

class Machine {
 public:
  Machine(Knowledge& knowledge, const Profile& profile, Statics& statics, Inliner::Measure measure);

  /// The results of these two are valid until the next run.
  Trace& compile(const Method& root);
  /// All cells at the end, the first of which are the fields of the class. Nothing if it never ends.
  std::optional<Values> initialize(const Method& initializer, unsigned level);

  /// The bytes of machine code that it compiles to, counted in full up to the most that C2 inlines.
  std::uint32_t measure(const Method& root);

 private:
  void run_to_end(const Job& job);
  void run_root();

  const Profile& profile_;
  Run run_;
  C2 c2_;
  Objects objects_;
  Conditions conditions_;
  Loops loops_;
  Intrinsics intrinsics_;
  Calls calls_;
  DynamicCalls dynamic_calls_;
  Instructions instructions_;
  Interpreter interpreter_;
};

}  // namespace jescape::alloc_model::forecasting
