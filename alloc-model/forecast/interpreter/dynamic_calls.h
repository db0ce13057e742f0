// What `invokedynamic` links to, and the chains of appends that C2 treats like a concatenation.
#pragma once

#include "alloc-model/forecast/interpreter/calls.h"
#include "alloc-model/forecast/interpreter/conditions.h"

namespace jescape::alloc_model::forecasting {

class DynamicCalls {
 public:
  DynamicCalls(Run& run, Objects& objects, Conditions& conditions, Calls& calls)
      : run_(run), objects_(objects), conditions_(conditions), calls_(calls) {}

  Value invoke(const classfile::DynamicCall& call, Values arguments);
  /// How many characters a value adds to a string. For an object or a float, that takes a call.
  Range printed_length(const Value& value, llvm::StringRef descriptor);

 private:
  Value make_lambda(const classfile::DynamicCall& call, Values arguments);
  Value concatenate(const classfile::DynamicCall& call, Values arguments);
  Value run_record_method(const classfile::DynamicCall& call, Values arguments);
  Value switch_on_type(const classfile::DynamicCall& call, Values arguments);

  Run& run_;
  Objects& objects_;
  Conditions& conditions_;
  Calls& calls_;
};

}  // namespace jescape::alloc_model::forecasting
