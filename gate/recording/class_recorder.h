// Turns the results for one class into its record.
//
// Invariant: where a lambda or an anonymous class is written is told from the code that makes it, not from
// names or attributes, on which compilers disagree.
#pragma once

#include <string>
#include <vector>

#include "gate/snapshot.h"

namespace jescape::gate {

/// An object of a class with a numbered name is made here.
struct Creation {
  std::string class_name;
  /// Without traits, which are that class's own.
  Nest nest;
};

struct RecordedClass {
  /// If it is numbered, its nest has its traits, and no home yet.
  ClassRecord record;
  std::vector<Creation> creations;
  std::size_t promise_count = 0;
  std::vector<std::string> warnings;
};

/// Bridges, accessors and the like, which compilers add as they see fit.
bool is_compiler_plumbing(const classfile::Method& method);

/// Parallel lists, for some methods.
struct Answers {
  llvm::ArrayRef<analysis::MethodResult> results;
  llvm::ArrayRef<alloc_model::MethodForecast> forecasts;
  llvm::ArrayRef<alloc_model::MethodFates> fates;
};

/// The answers are for methods of `type`. Safe to call from any thread.
RecordedClass record_class(const classfile::Class& type, const Answers& answers, ir::Functions& functions);

}  // namespace jescape::gate
