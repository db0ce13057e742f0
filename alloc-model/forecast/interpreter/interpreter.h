// Java's control flow over abstract values. Blocks run in their order, each once with all the paths that have
// come to it joined.
#pragma once

#include "alloc-model/forecast/interpreter/instructions.h"
#include "alloc-model/forecast/interpreter/loops.h"

namespace jescape::alloc_model::forecasting {

class Interpreter {
 public:
  Interpreter(Run& run, C2& c2, Conditions& conditions, Loops& loops, Instructions& instructions)
      : run_(run), c2_(c2), conditions_(conditions), loops_(loops), instructions_(instructions) {}

  /// Goes on with the paths on which it returns, and gives its result.
  Value run_method(const Method& method, const MethodFacts& facts, Values arguments, ScopeId scope);

 private:
  void run_blocks(ir::BlockId first, ir::BlockId last);
  void run_block(ir::BlockId id);
  void terminate(const ir::Instruction& at);
  void jump(ir::BlockId target);
  void doubt_throw();
  void raise(const Value& exception);
  void branch(const ir::Instruction& at);
  void choose(const ir::Instruction& at);
  void begin_fork(Taint taint, bool raises_doubt);
  void take_side(const Side& side, ir::BlockId target);

  Run& run_;
  C2& c2_;
  Conditions& conditions_;
  Loops& loops_;
  Instructions& instructions_;
};

}  // namespace jescape::alloc_model::forecasting
