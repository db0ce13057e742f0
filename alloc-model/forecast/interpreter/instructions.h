// What each instruction within a block does to the abstract values.
#pragma once

#include "alloc-model/forecast/interpreter/dynamic_calls.h"

namespace jescape::alloc_model::forecasting {

class Instructions {
 public:
  Instructions(Run& run, C2& c2, const Profile& profile, Objects& objects, Conditions& conditions,
               Calls& calls, DynamicCalls& dynamic_calls)
      : run_(run),
        c2_(c2),
        profile_(profile),
        objects_(objects),
        conditions_(conditions),
        calls_(calls),
        dynamic_calls_(dynamic_calls) {}

  /// All but its terminator, or until the path ends.
  void execute(const ir::Block& block);

 private:
  bool is_never_reached(const ir::Instruction& at);
  Value execute(ir::ValueId id, const ir::Instruction& at);
  Value arithmetic(const ir::Instruction& at);
  Value load_constant(const classfile::Constant& constant, ir::Type type);
  Value new_instance(ir::ValueId id, const Class& type);
  Value load_field(const ir::Instruction& at);
  void store_field(const ir::Instruction& at);

  Run& run_;
  C2& c2_;
  const Profile& profile_;
  Objects& objects_;
  Conditions& conditions_;
  Calls& calls_;
  DynamicCalls& dynamic_calls_;
};

}  // namespace jescape::alloc_model::forecasting
