// What all runs of the interpreter share: the program, and what has been worked out about it.
//
// Invariant: each answer depends on its question alone. Safe to use from any thread.
#pragma once

#include <array>

#include "alloc-model/forecast/c2_rules.h"
#include "alloc-model/forecast/method_facts.h"
#include "analysis/analysis.h"

namespace jescape::alloc_model::c2 {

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
};

/// A class initialiser is evaluated with the statics of other classes as the level below gives them, and at
/// the lowest level without them. That ends cycles in a way that does not depend on who asks first.
inline constexpr unsigned static_levels = 2;

class Knowledge {
 public:
  Knowledge(analysis::Analysis& analysis, const C2Rules& c2_rules);

  const MethodFacts& facts(const Method& method) {
    return *methods_.get_or_make(method.id, [&] { return find_facts(method, analysis.functions(), arena); });
  }
  const ClassFacts& facts(const Class& type) {
    return *classes_.get_or_make(type.id, [&] { return make_facts(type); });
  }

  /// Any value of a field descriptor.
  Value unknown(llvm::StringRef descriptor, Taint taint);
  /// What a field holds when nothing is known of its object.
  Value unknown(const Field& field, Taint taint);
  Value unknown_result(const Method& method, Taint taint);
  /// What a static field holds once its class is initialised, for code at that level; level 0 knows nothing.
  Value static_value(const Field& field, unsigned level);

  /// The methods that a call on an unknown instance of `bound` may run; one null if they are not known.
  llvm::SmallVector<const Method*, 4> targets(const Class& bound, const Method& resolved);

  analysis::Analysis& analysis;
  classfile::Program& program;
  const C2Rules rules;
  Layout layout;
  Arena arena;
  const Class& object_class;
  const Class& string_class;
  /// The array inside a String: `byte[]`, or `char[]` on JDK 8. Null if the JDK is damaged.
  const Field* string_value = nullptr;

 private:
  const ClassFacts* make_facts(const Class& type);

  /// What C2 sees once all classes are loaded.
  classfile::Hierarchy in_sight_;
  const Class& class_class_;
  SideTable<const MethodFacts> methods_;
  SideTable<const ClassFacts> classes_;
  SideTable<const Value> field_values_;
  SideTable<const Value> results_;
  /// By class: a value for each of its fields.
  std::array<SideTable<const Value>, static_levels> statics_;
};

}  // namespace jescape::alloc_model::c2
