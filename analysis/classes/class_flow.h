// The classes that a field or a parameter can hold, where all the code that sets it is in sight.
//
// Invariant: an answer depends on the question alone. It may list a class that never comes; one that is
// `proven` never omits one that can. Safe to use from any thread.
#pragma once

#include <memory>

#include "classfile/hierarchy.h"
#include "ir/functions.h"

namespace jescape::analysis {

struct ClassSet {
  /// These are all that the code in sight gives it, which is enough for a prediction. If not, any subtype of
  /// the declared type may come.
  bool known = false;
  /// Nor can a framework give it another; see analysis/classes/injection.h.
  bool proven = false;
  /// Every object is an array of length 0, in which nothing can be stored.
  bool only_empty_arrays = false;
  /// Exact classes, sorted by name; lambdas' among them.
  llvm::ArrayRef<const classfile::Class*> classes;
};

class ClassFlow {
 public:
  ClassFlow(ir::Functions& functions, classfile::Hierarchy& hierarchy);
  ~ClassFlow();

  const ClassSet& of_field(const classfile::Field& field);
  /// Of a table; see analysis/classes/tables.h. It has no classes unless they are `proven`.
  const ClassSet& of_elements(const classfile::Field& table);
  /// `this` is parameter 0.
  const ClassSet& of_parameter(const classfile::Method& method, unsigned index);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace jescape::analysis
