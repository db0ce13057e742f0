// Which methods write a field or call a method, among the classes that are allowed to.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <memory>
#include <mutex>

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
  /// Sorted.
  llvm::SmallVector<const classfile::Method*, 8> users_of(llvm::StringRef name) const;
  /// The name is in a string or a method handle, by which the member may be used unseen.
  bool is_named_indirectly(llvm::StringRef name) const;

 private:
  void index(const classfile::Method& method, bool with_calls);
  void index_indirect(const classfile::Constant& constant);

  struct Use {
    /// Of the name. A collision only adds a candidate.
    std::uint64_t hash;
    /// Null for an indirect use.
    const classfile::Method* user;
  };
  llvm::ArrayRef<Use> find(llvm::StringRef name) const;

  std::vector<Use> uses_;
};

/// Safe to use from any thread.
class Scopes {
 public:
  Scopes(classfile::Program& program, classfile::Hierarchy& hierarchy)
      : program_(program), hierarchy_(hierarchy) {}

  /// Null if code out of sight may write the field, or call the method.
  const MemberUses* writers_of(const classfile::Field& field);
  const MemberUses* callers_of(const classfile::Method& method);

 private:
  struct Scope {
    std::once_flag built;
    std::unique_ptr<MemberUses> uses;
  };

  const MemberUses* of_member(const classfile::Member& member, bool is_package_wide);
  const MemberUses& index(llvm::StringRef key,
                          llvm::function_ref<std::vector<const classfile::Class*>()> classes,
                          bool with_calls = true);
  bool is_called_by_jdk(const classfile::Method& method);

  classfile::Program& program_;
  classfile::Hierarchy& hierarchy_;
  std::mutex mutex_;
  llvm::StringMap<Scope> scopes_;
};

}  // namespace jescape::analysis
