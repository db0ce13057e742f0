// Which methods name a field or a method.
#pragma once

#include <vector>

#include "classfile/hierarchy.h"
#include "classfile/program.h"
#include "ir/functions.h"

namespace jescape::analysis {

/// A method's name; for a constructor, that of its class.
llvm::StringRef indexed_name(const classfile::Method& method);

/// The method that a call names, or that a lambda is made of; else null.
const classfile::MemberRef* called_by(const ir::Instruction& instruction);
/// Whether a call of `ref` can run `method`.
bool may_call(classfile::Program& program, const classfile::MemberRef& ref, const classfile::Method& method);

/// The methods of the input that may call one of `callees`.
std::vector<const classfile::Method*> callers_in_input(ir::Functions& functions,
                                                       llvm::ArrayRef<const classfile::Method*> callees);

/// An index of the bytecode of some classes, by the names that it uses.
class MemberUses {
 public:
  explicit MemberUses(llvm::ArrayRef<const classfile::Class*> classes, bool with_calls = true);

  /// Those that store a reference in a field of this name, call a method of it, or make a lambda of one.
  /// In the JDK, also those that read a static array of that name. In the order of the classes.
  llvm::SmallVector<const classfile::Method*, 8> users_of(llvm::StringRef name) const;
  /// The name is in a string or a method handle, by which the member may be used unseen.
  bool is_named_indirectly(llvm::StringRef name) const;

 private:
  struct Use {
    /// A hash, whose collisions only add candidates.
    std::uint64_t name;
    /// Null where it is named indirectly.
    const classfile::Method* user;
  };

  llvm::ArrayRef<Use> uses_of(llvm::StringRef name) const;
  void index(const classfile::Method& method, bool with_calls);
  void index_use(const classfile::MemberRef* ref, const classfile::Method& user);
  void index_indirect(const classfile::Constant& constant);

  /// Sorted by name.
  std::vector<Use> uses_;
};

}  // namespace jescape::analysis
