// How likely each call and allocation of a method is to run, guessed from the shape of the code alone.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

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
  /// By block.
  llvm::DenseMap<const classfile::Method*, std::vector<double>> chances_;
  llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>, Odds> known_;
};

}  // namespace jescape::driver
