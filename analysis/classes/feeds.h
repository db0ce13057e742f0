// The instructions that give a field or a method's parameters their values, where all of them are in sight.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <memory>
#include <mutex>

#include "analysis/classes/member_uses.h"
#include "support/arena.h"
#include "support/side_table.h"

namespace jescape::analysis {

/// A store, a call, or the making of a lambda.
struct Feed {
  const ir::Function* function;
  ir::ValueId instruction;
};

/// Safe to use from any thread.
class Feeds {
 public:
  Feeds(ir::Functions& functions, classfile::Hierarchy& hierarchy, Arena& arena)
      : functions_(functions), program_(functions.program()), hierarchy_(hierarchy), arena_(arena) {}

  /// Empty if code out of sight may write the field, or call the method, or if too many methods do.
  llvm::ArrayRef<Feed> stores_to(const classfile::Field& field);
  llvm::ArrayRef<Feed> calls_of(const classfile::Method& method);
  /// The stores of a table's elements. Empty unless it is filled once; see analysis/classes/tables.h.
  llvm::ArrayRef<Feed> stores_into(const classfile::Field& table);

 private:
  /// The classes that may use some members.
  struct Scope {
    std::once_flag built;
    std::unique_ptr<MemberUses> uses;
  };

  const llvm::ArrayRef<Feed>* list(const MemberUses* scope, llvm::StringRef name,
                                   llvm::function_ref<bool(const ir::Instruction&)> feeds);
  /// Null where the classes are not all in sight.
  const MemberUses* scope_of(const classfile::Field& field);
  const MemberUses* scope_of(const classfile::Method& method);
  const MemberUses* scope_by_access(const classfile::Member& member, bool is_package_wide);
  const MemberUses& index(llvm::StringRef key,
                          llvm::function_ref<std::vector<const classfile::Class*>()> classes,
                          bool with_calls = true);
  bool is_called_by_jdk(const classfile::Method& method);

  ir::Functions& functions_;
  classfile::Program& program_;
  classfile::Hierarchy& hierarchy_;
  Arena& arena_;
  std::mutex mutex_;
  llvm::StringMap<Scope> scopes_;
  const llvm::ArrayRef<Feed> unknown_;
  SideTable<const llvm::ArrayRef<Feed>> stores_;
  SideTable<const llvm::ArrayRef<Feed>> calls_;
  SideTable<const llvm::ArrayRef<Feed>> element_stores_;
};

}  // namespace jescape::analysis
