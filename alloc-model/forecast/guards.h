// Which side of a test is off the steady path: a log level, a lazy initialisation, a cache miss, the growth
// of a buffer. Any other test of long-lived state is the program's ordinary work, and takes both sides.
//
// Invariant: an answer depends on its question alone. Safe to use from any thread.
#pragma once

#include "alloc-model/forecast/knowledge.h"
#include "alloc-model/forecast/profile.h"
#include "classfile/hierarchy.h"

namespace jescape::alloc_model::forecasting {

class Guards {
 public:
  Guards(Knowledge& knowledge, classfile::Hierarchy& in_sight) : knowledge_(knowledge), in_sight_(in_sight) {}

  /// For an `if`. `rests_on_state` tells that the arguments have no say in it.
  std::optional<std::size_t> guarded_side(const Branch& branch, bool rests_on_state);

 private:
  /// What a method's code alone tells about the `if` that ends a block.
  struct TestFacts {
    /// The side that is taken while a logger, or something else that only a run can tell, says yes.
    std::optional<std::uint8_t> when_enabled;
    std::optional<std::uint8_t> when_told_from_outside;
    /// The side that renews what the test looked at, so that the next test takes the other.
    std::optional<std::uint8_t> renewing;
  };

  const TestFacts& facts_of(const Frame& frame);
  TestFacts find_facts(const Frame& frame, const ir::Block& block);
  bool is_told_from_outside(const Frame& frame, const ir::Instruction& call);
  std::optional<std::size_t> side_of_setting(const Branch& branch);
  bool is_setting(const Field& field);

  Knowledge& knowledge_;
  classfile::Hierarchy& in_sight_;
  /// By method, and then by block.
  SideTable<const TestFacts> tests_;
  SideTable<const bool> settings_;
};

}  // namespace jescape::alloc_model::forecasting
