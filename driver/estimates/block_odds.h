// How likely each call and allocation of a method is to run, guessed from the shape of the code alone.
// Safe to use from any thread.
#pragma once

#include "ir/functions.h"

namespace jescape::driver {

class BlockOdds {
 public:
  explicit BlockOdds(ir::Functions& functions) : functions_(functions) {}

  struct Odds {
    /// That a call, or a turn of each loop around it, comes to the instruction.
    double chance = 1;
    unsigned loop_depth = 0;
  };
  Odds at(classfile::Place place);

 private:
  ir::Functions& functions_;
  Arena arena_;
  /// Of each method's calls and allocations, sorted by offset.
  SideTable<const llvm::ArrayRef<std::pair<std::uint32_t, Odds>>> known_;
};

}  // namespace jescape::driver
