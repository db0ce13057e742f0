// How often some instructions of a method run in one call, for want of a profile.
//
// It is a range, from the path that runs the fewest of them to the path that runs the most, and a loop makes
// eight turns. Unlike odds for each branch, that stays the same when tests are reordered or added, when the
// two sides of a test come to share an instruction, and when a part of the method moves into another.
#pragma once

#include <algorithm>

#include "ir/function.h"

namespace jescape::gate {

/// Of times or of bytes.
struct Range {
  double least = 0;
  double most = 0;

  static constexpr Range of(double amount) { return {amount, amount}; }
  double mean() const { return (least + most) / 2; }
  Range hull(Range other) const { return {std::min(least, other.least), std::max(most, other.most)}; }
  Range operator+(Range other) const { return {least + other.least, most + other.most}; }
  Range operator*(Range other) const { return {least * other.least, most * other.most}; }
  bool operator==(const Range&) const = default;
};

inline constexpr Range once = Range::of(1);

/// Of an instruction that no test avoids, in so many loops.
Range turns_at(unsigned loop_depth);

/// `blocks` has the block of each instruction.
Range frequency_of(const ir::Function& function, llvm::ArrayRef<ir::BlockId> blocks);

/// The ways round some instructions that do not end in a throw. A fast path that is deleted takes one of each
/// with it, while tests that are merged, or moved into a helper, leave one of the two counts as it was.
struct Bypasses {
  std::uint32_t tests = 0;
  /// The blocks that those lead to.
  std::uint32_t ends = 0;

  Bypasses operator+(Bypasses other) const { return {tests + other.tests, ends + other.ends}; }
  bool are_fewer_than(Bypasses other) const { return tests < other.tests && ends < other.ends; }
};

Bypasses bypasses_of(const ir::Function& function, llvm::ArrayRef<ir::BlockId> blocks);

}  // namespace jescape::gate
