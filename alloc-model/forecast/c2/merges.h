// An object that meets another value in one variable stays on the heap, unless C2 can split the merge again.
#pragma once

#include "alloc-model/forecast/c2/machine_code.h"
#include "alloc-model/forecast/run/run.h"

namespace jescape::alloc_model::forecasting {

/// How a reference is used, which decides whether C2 can see through a merge.
enum class Use : std::uint8_t { Read, Write, ClassTest, Dispatch };

class Merges {
 public:
  Merges(Run& run, const MachineCode& code) : run_(run), code_(code) {}
  void start() {
    last_.reset();
    first_turn_.clear();
  }
  void add_node() { last_.add({}); }

  /// The value comes of a phi or of a call's returns, at the current instruction.
  void note(const Value& value);
  /// As `note`, for a phi. In a loop it may stop being a constant.
  void note_phi(Value& value);
  /// What one turn of a loop hands to the next, in a variable or a cell that held `previous`.
  void carry(const Loop& loop, Value& next, const Value& previous) {
    if (previous.is_set() && !same_contents(next, previous)) carry_changed(loop, next, previous);
  }

  void use(const Value& value, Use kind) {
    if (value.object_count > 0 && !value.sole_object()) use_several(value, kind);
  }
  /// With `==`, to another value that may be an object.
  void compare(const Value& value, const Value& other);
  /// For a test that can go both ways.
  void test_for_null(const Value& value);

 private:
  struct Merge {
    Place place = {};
    /// How many tests the run had passed by then.
    std::uint32_t tests = none;
  };

  void carry_changed(const Loop& loop, Value& next, const Value& previous);
  void use_several(const Value& value, Use kind);
  void obstruct_merged(const Object& object);
  void obstruct_unless_unrolled(const Value& value, const Cause& cause, const Loop& loop);
  bool is_boxing(const Object& object) const {
    return run_.trace.nodes[object.node].kind == analysis::SiteKind::Box;
  }

  Run& run_;
  const MachineCode& code_;
  IdVector<NodeId, Merge> last_;
  /// What each phi within a loop held when the run first came to it.
  llvm::DenseMap<Position, Value> first_turn_;
};

}  // namespace jescape::alloc_model::forecasting
