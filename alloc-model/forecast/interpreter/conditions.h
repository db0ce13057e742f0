// What the tests of the JVM can give, and what each outcome shows about the values.
#pragma once

#include "alloc-model/forecast/c2/c2.h"
#include "alloc-model/forecast/profile.h"
#include "alloc-model/forecast/run/ranges.h"

namespace jescape::alloc_model::forecasting {

/// One way out of an `if`.
struct Side {
  bool possible = true;
  std::uint32_t rarity = 1;
  bool is_guarded = false;
  llvm::SmallVector<Refinement, 2> refinements = {};
};

/// The numbers that an `if` compares. Without `right`, that is zero.
struct Comparison {
  ir::ValueId left = none;
  Relation taken_if = Relation::Equal;
  ir::ValueId right = none;
  bool of_longs = false;
};

struct Test {
  /// Taken, and not taken.
  std::array<Side, 2> sides = {};
  Taint taint = 0;
  bool folded = false;
  bool rests_on_state = false;
  /// Though both sides are possible, a run is expected to take only one, so that the other is a trap.
  bool is_lopsided = false;
  std::optional<Comparison> comparison = {};

  bool has_guard() const { return sides[0].is_guarded || sides[1].is_guarded; }
};

class Conditions {
 public:
  Conditions(Run& run, C2& c2, const Profile& profile) : run_(run), c2_(c2), profile_(profile) {}

  /// For the current instruction, which is an `if`.
  Test test(const ir::Instruction& at) {
    return run_.operand(at, 0).is_reference() ? test_references(at) : test_numbers(at);
  }
  /// For the current instruction, which is a `switch`.
  bool rests_on_state(const Value& key) const {
    return profile_.odds({run_.cursor.frame(), key, Value::constant(0)}).rests_on_state;
  }

  Value cast(const Value& value, const Class& type);
  Value instance_of(const Value& value, const Class& type);

 private:
  Test test_numbers(const ir::Instruction& at);
  Test test_references(const ir::Instruction& at);
  void apply_odds(Test& test, const Branch& branch);

  Run& run_;
  C2& c2_;
  const Profile& profile_;
};

}  // namespace jescape::alloc_model::forecasting
