// How often some instructions of a method run in one call, for want of a profile.
//
// They count by the mean of the path that runs the fewest of them and the path that runs the most, and a loop
// makes eight turns. Unlike odds for each branch, that stays the same when tests are reordered or added, and
// when the two sides of a test come to share an instruction.
#pragma once

#include "ir/function.h"

namespace jescape::gate {

/// What an instruction in so many loops weighs.
double turns_at(unsigned loop_depth);

/// `blocks` has the block of each instruction. At least a half.
double frequency_of(const ir::Function& function, llvm::ArrayRef<ir::BlockId> blocks);

}  // namespace jescape::gate
