// Which parts of a function the analysis has to look at.
#pragma once

#include "analysis/body/lowering.h"

namespace jescape::analysis {

/// For a test of one operand against zero or null: whether it jumps when the operand is that.
std::optional<bool> jumps_on_zero(const ir::Instruction& instruction);

/// Values that never meet in an instruction cannot exchange objects. So a group of values that has
/// no part in the goal, such as the making of an error message, is dropped whole.
class Relevance {
 public:
  Relevance(const ir::Function& function, Goal goal, Constants constants, ir::ValueId wanted);

  bool is_live(ir::BlockId block) const { return live_[block]; }
  /// The instruction is live, and handles references that bear on the goal.
  bool is_relevant(ir::ValueId value) const { return relevant_[value]; }
  /// The value is an operand of some instruction.
  bool is_used(ir::ValueId value) const { return (uses_[value] & used) != 0; }
  /// The value is stored, returned or merged.
  bool is_kept(ir::ValueId value) const { return (uses_[value] & kept) != 0; }
  /// Whether a value is known to be null or zero (true), or one of Constants::one (false).
  std::optional<bool> is_zero(ir::ValueId value) const;

 private:
  static constexpr std::uint8_t used = 1, kept = 2;

  void find_live_blocks();
  void connect(ir::ValueId value, const ir::Block& block);
  bool bears_on(Goal goal, const ir::Instruction& instruction) const;
  ir::ValueId group_of(ir::ValueId value);
  void join(ir::ValueId left, ir::ValueId right) { groups_[group_of(left)] = group_of(right); }

  const ir::Function& function_;
  Constants constants_;
  IdVector<ir::BlockId, bool, 64> live_;
  IdVector<ir::ValueId, bool, 256> relevant_;
  IdVector<ir::ValueId, std::uint8_t, 256> uses_;
  IdVector<ir::ValueId, ir::ValueId, 256> groups_;
};

}  // namespace jescape::analysis
