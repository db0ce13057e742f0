#include "classfile/linking/resolution.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "classfile/linking/inheritance.h"

namespace jescape::classfile {
namespace {

/// JVMS 2.9.3.
const Method* signature_polymorphic_method(const Class& type, llvm::StringRef name) {
  if (type.name != "java/lang/invoke/MethodHandle" && type.name != "java/lang/invoke/VarHandle")
    return nullptr;
  for (const Method& method : type.methods) {
    if (method.is_native() && method.has(access::varargs) && method.name == name) return &method;
  }
  return nullptr;
}

}  // namespace

const Field* look_up_field(const Class& owner, const Signature& signature) {
  if (const Field* field = declared_field(owner, signature)) return field;
  llvm::SmallVector<const Class*, 16> pending = {&owner};
  llvm::SmallPtrSet<const Class*, 16> seen;
  bool passed_missing = false;
  while (!pending.empty()) {
    const Class* type = pending.pop_back_val();
    if (!seen.insert(type).second) continue;
    // What was missing is an interface, which has only static fields: it cannot stand in for an instance
    // field.
    if (const Field* field = declared_field(*type, signature))
      return passed_missing && field->is_static() ? nullptr : field;
    passed_missing |= type->is_missing();
    if (type->super && !type->is_interface()) pending.push_back(type->super);
    llvm::append_range(pending, llvm::reverse(type->interfaces));
  }
  return nullptr;
}

const Method* look_up_method(const Class& owner, const Signature& signature) {
  for (const Class* at = &owner; at; at = at->super) {
    const Method* method = declared_method(*at, signature);
    if (!method) method = signature_polymorphic_method(*at, signature.name);
    const bool is_objects_for_interface = owner.is_interface() && at != &owner;
    if (method && (!is_objects_for_interface || (method->is_public() && !method->is_static()))) return method;
  }
  return interface_method(owner, signature);
}

}  // namespace jescape::classfile
