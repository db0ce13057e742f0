// Which methods of the input a call may lead to, whether or not the solver had reason to follow it.
//
// Making a lambda or an anonymous object counts as calling its code. What a library calls back in any other
// way, and a method of the JDK's that many classes override, count as code out of sight. Safe to use from any
// thread.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <mutex>

#include "ir/functions.h"

namespace jescape::analysis {

class InputCalls {
 public:
  using Methods = llvm::SmallVector<const classfile::Method*, 8>;

  explicit InputCalls(ir::Functions& functions) : functions_(functions), program_(functions.program()) {}

  void add_callees(const ir::Instruction& instruction, Methods& callees);
  /// Whether one of `starts` is `goal` or leads to it. True also where there are too many methods to search.
  bool may_reach(llvm::ArrayRef<const classfile::Method*> starts, const classfile::Method& goal);

 private:
  void add_targets(const classfile::MemberRef& ref, bool is_virtual, Methods& callees);
  llvm::ArrayRef<const classfile::Method*> callees_of(const classfile::Method& method);
  bool search(llvm::ArrayRef<const classfile::Method*> starts, const classfile::Method* goal);
  void index_input();

  ir::Functions& functions_;
  classfile::Program& program_;
  Arena arena_;
  SideTable<const llvm::ArrayRef<const classfile::Method*>> callees_;
  /// Whether a search from that method alone gives up. So does any other that comes to it.
  SideTable<const bool> too_far_;
  std::once_flag indexed_;
  /// The instance methods of the input and of its lambdas, by name.
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<const classfile::Method*, 1>> by_name_;
};

}  // namespace jescape::analysis
