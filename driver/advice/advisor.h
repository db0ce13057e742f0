// Finds, for each stack, the line to edit and the edit.
#pragma once

#include "driver/advice/idioms.h"

namespace jescape::driver {

struct Blame {
  /// Among the stack's frames; past them if none is in the input.
  std::size_t position = SIZE_MAX;
  /// With what it saves of this stack.
  std::optional<Advice> advice;
};

/// Its member functions are safe to use from any thread.
class Advisor {
 public:
  Advisor(const alloc_model::Stacks& stacks, ir::Functions& functions);

  Blame blame(const alloc_model::StackBytes& stack) const;
  bool concatenates(std::uint32_t frame) const { return readings_[frame].concatenates; }

 private:
  void trust_logs_that_are_written();
  std::size_t position_to_edit(const alloc_model::StackBytes& stack) const;

  const alloc_model::Stacks& stacks_;
  /// By frame.
  std::vector<Reading> readings_;
};

}  // namespace jescape::driver
