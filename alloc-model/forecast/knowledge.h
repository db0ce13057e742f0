// What all runs of the interpreter share: the program, and what has been worked out about it.
//
// Invariant: each answer depends on its question alone. Safe to use from any thread.
#pragma once

#include "alloc-model/forecast/c2/rules.h"
#include "alloc-model/forecast/method_facts.h"

namespace jescape::alloc_model::forecasting {

struct ClassFacts {
  /// The fields of an instance, inherited ones first: the order of its cells.
  llvm::ArrayRef<const Field*> fields = {};
  /// Any long-lived instance.
  Object any = {};
  /// Its java.lang.Class object.
  Object mirror = {};
  bool is_throwable = false;
  /// HotSpot never removes an instance.
  bool is_special = false;
  bool is_box = false;
  /// A vector, mask or shuffle of the Vector API.
  bool is_vector = false;
  /// As in jdk/classes.h.
  bool is_immutable = false;
  bool keeps_keys = false;
  /// C2 takes its final fields for constants (ci/ciField.cpp).
  bool has_trusted_finals = false;
};

class Knowledge {
 public:
  Knowledge(ir::Functions& its_functions, const C2Rules& c2_rules);

  const MethodFacts& facts(const Method& method) {
    return *methods_.get_or_make(method.id, [&] { return make_facts(method); });
  }
  const ClassFacts& facts(const Class& type) {
    return *classes_.get_or_make(type.id, [&] { return make_facts(type); });
  }

  /// See value_classes.h.
  bool is_value(const Class& type);

  /// Any value of a field descriptor.
  Value unknown(llvm::StringRef descriptor, Taint taint);
  /// What a field holds when nothing is known of its object.
  Value unknown(const Field& field, Taint taint);
  Value unknown_result(const Method& method, Taint taint);
  Value unknown_element(const Class& array, Taint taint) const;
  const Class& object_array() { return program.array_of(object_class); }

  ir::Functions& functions;
  classfile::Program& program;
  const C2Rules rules;
  Layout layout;
  Arena arena;
  const Class& object_class;
  const Class& string_class;
  /// Null if the JDK is damaged.
  const Field* const string_value;

 private:
  const MethodFacts* make_facts(const Method& method);
  const ClassFacts* make_facts(const Class& type);

  const Class& class_class_;
  SideTable<const MethodFacts> methods_;
  SideTable<const ClassFacts> classes_;
  SideTable<const bool> value_classes_;
  SideTable<const Value> field_values_;
  SideTable<const Value> results_;
};

}  // namespace jescape::alloc_model::forecasting
