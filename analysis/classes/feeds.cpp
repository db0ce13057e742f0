#include "analysis/classes/feeds.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallString.h>

#include "analysis/body/jdk_facts.h"
#include "analysis/classes/tables.h"
#include "classfile/attributes.h"
#include "classfile/nest.h"

namespace jescape::analysis {
namespace {

using classfile::Class;
using classfile::Method;
using classfile::Origin;

/// Of the methods that use one name.
constexpr std::size_t max_users = 200;

bool is_annotated(const classfile::Member& member) {
  return classfile::has_foreign_annotation(*member.owner, member.attributes);
}

}  // namespace

llvm::ArrayRef<Feed> Feeds::stores_to(const classfile::Field& field) {
  const auto is_store = [&](const ir::Instruction& instruction) {
    if (instruction.op != ir::Op::PutField && instruction.op != ir::Op::PutStatic) return false;
    if (instruction.member->name != field.name) return false;
    const classfile::Field* written = program_.resolve_field(*instruction.member);
    return !written || written == &field;
  };
  return *stores_.get_or_make(
      field.id, [&] { return list(field.owner->pool ? scope_of(field) : nullptr, field.name, is_store); });
}

llvm::ArrayRef<Feed> Feeds::calls_of(const Method& method) {
  const auto is_call = [&](const ir::Instruction& instruction) {
    const classfile::MemberRef* ref = called_by(instruction);
    return ref && may_call(program_, *ref, method);
  };
  return *calls_.get_or_make(method.id, [&] {
    return list(method.owner->pool ? scope_of(method) : nullptr, indexed_name(method), is_call);
  });
}

llvm::ArrayRef<Feed> Feeds::stores_into(const classfile::Field& table) {
  const auto is_access = [&](const ir::Instruction& instruction) {
    return (instruction.op == ir::Op::GetStatic || instruction.op == ir::Op::PutStatic) &&
           instruction.member->name == table.name && program_.resolve_field(*instruction.member) == &table;
  };
  return *element_stores_.get_or_make(table.id, [&]() -> const llvm::ArrayRef<Feed>* {
    llvm::SmallVector<Feed, 16> stores;
    for (const auto [function, access] : *list(scope_by_access(table, false), table.name, is_access)) {
      const auto found = fillings_through(*function, access);
      if (!found) return &unknown_;
      for (const ir::ValueId store : *found) stores.push_back({function, store});
    }
    return arena_.make<llvm::ArrayRef<Feed>>(arena_.copy(stores));
  });
}

const llvm::ArrayRef<Feed>* Feeds::list(const MemberUses* scope, llvm::StringRef name,
                                        llvm::function_ref<bool(const ir::Instruction&)> feeds) {
  if (!scope || scope->is_named_indirectly(name)) return &unknown_;
  const auto users = scope->users_of(name);
  if (users.size() > max_users) return &unknown_;
  llvm::SmallVector<Feed, 16> found;
  for (const Method* user : users) {
    const ir::Function* function = functions_.of(*user);
    if (!function || function->is_outline) return &unknown_;
    for (const ir::ValueId value : function->instructions.ids()) {
      if (feeds((*function)[value])) found.push_back({function, value});
    }
  }
  return arena_.make<llvm::ArrayRef<Feed>>(arena_.copy(found));
}

const MemberUses& Feeds::index(llvm::StringRef key, llvm::function_ref<std::vector<const Class*>()> classes,
                               bool with_calls) {
  std::unique_lock lock(mutex_);
  Scope& scope = scopes_[key];
  lock.unlock();
  std::call_once(scope.built, [&] { scope.uses = std::make_unique<MemberUses>(classes(), with_calls); });
  return *scope.uses;
}

const MemberUses* Feeds::scope_of(const classfile::Field& field) {
  // Updaters, VarHandles and Unsafe write volatile fields, natives write System's, and frameworks
  // inject into annotated ones. The JDK's code names a private field in its nest before it does that.
  const bool is_hidden = field.is_private() && is_java_api(*field.owner);
  if ((field.has(classfile::access::volatile_) && !is_hidden) || jdk::is_set_natively(field) ||
      is_annotated(field))
    return nullptr;
  if (field.is_final()) return &index(field.owner->name, [&] { return std::vector{field.owner}; });
  return scope_by_access(field, field.is_package_private());
}

const MemberUses* Feeds::scope_of(const Method& method) {
  if (is_annotated(method)) return nullptr;
  const bool is_package_wide =
      method.is_package_private() || (method.is_constructor() && !method.owner->is_public());
  // Reading a whole package of the JDK for its calls costs more than it proves.
  if (method.owner->origin == Origin::Jdk && !method.is_private()) return nullptr;
  const MemberUses* uses = scope_by_access(method, is_package_wide);
  const bool may_override =
      !is_package_wide && !method.is_private() && !method.is_static() && !method.is_constructor();
  return uses && may_override && is_called_by_jdk(method) ? nullptr : uses;
}

const MemberUses* Feeds::scope_by_access(const classfile::Member& member, bool is_package_wide) {
  const Class& owner = *member.owner;
  // No class has a name with a dot, so these keys are distinct.
  if (member.is_private()) {
    const Class& host = classfile::nest_host_of(program_, owner);
    if (host.is_missing()) return nullptr;
    return &index(llvm::SmallString<64>{"nest.", host.name},
                  [&] { return classfile::nest_of(program_, owner); });
  }

  if (is_package_wide) {
    return &index(
        llvm::SmallString<64>{owner.origin == Origin::Jdk ? "jdk." : "package.", owner.package()},
        [&] { return program_.classes_in_package(owner.package()).vec(); }, owner.origin != Origin::Jdk);
  }
  if (hierarchy_.world() == classfile::World::Open || owner.origin == Origin::Jdk) return nullptr;
  return &index("all.", [&] {
    std::vector<const Class*> classes = program_.classes_of(Origin::Input).vec();
    llvm::append_range(classes, program_.classes_of(Origin::Library));
    return classes;
  });
}

/// Whether the method implements one of a type that the JDK, or a missing class, declares.
bool Feeds::is_called_by_jdk(const Method& method) {
  llvm::SmallSetVector<const Class*, 16> types;
  for (const Class* type : hierarchy_.concrete_subtypes(*method.owner)) types.insert(type);
  for (std::size_t next = 0; next < types.size(); ++next) {
    const Class& type = *types[next];
    if (type.is_missing() ||
        (type.origin == Origin::Jdk && type.declared_method(method.name, method.descriptor))) {
      return true;
    }
    if (type.super) types.insert(type.super);
    types.insert(type.interfaces.begin(), type.interfaces.end());
  }
  return false;
}

}  // namespace jescape::analysis
