#include "analysis/classes/injection.h"

#include "analysis/body/jdk_facts.h"
#include "classfile/attributes.h"
#include "classfile/hierarchy.h"

namespace jescape::analysis {
namespace {

namespace access = classfile::access;
using classfile::Class;

/// Frameworks make no object of an anonymous or local class, and reflection makes none of an enum.
bool is_made_only_in_sight(const Class& type) {
  return type.has(access::enum_) || classfile::is_local_class(type);
}

bool is_setter(const classfile::Method& method) {
  return !method.is_static() && (method.name.starts_with("set") || method.name.starts_with("with"));
}

}  // namespace

bool may_be_injected(const classfile::Field& field) {
  const Class& owner = *field.owner;
  if (is_jdk(owner) || !owner.pool) return false;
  // Reflection sets a final field too, unless it is static.
  const bool is_capture = field.has(access::synthetic) && is_made_only_in_sight(owner);
  return !field.is_final() || !(field.is_static() || owner.has(access::enum_) || is_capture);
}

bool may_be_injected(const classfile::Method& method) {
  const Class& owner = *method.owner;
  if (is_jdk(owner) || !owner.pool) return false;
  if (method.is_constructor()) return !is_made_only_in_sight(owner);
  const bool is_hidden = method.is_private() || (method.is_package_private() && method.is_static());
  return !is_hidden || is_setter(method) || classfile::has_foreign_annotation(owner, method.attributes);
}

bool is_serialized(const classfile::Field& field, classfile::Program& program) {
  return !field.has(access::static_ | access::transient) && !field.owner->has(access::enum_) &&
         classfile::may_be_instance(*field.owner, program.find(jdk::serializable_class));
}

bool changes_when_serialized(const Class& type) {
  for (const Class* at = &type; at; at = at->super) {
    if (at->is_missing() || at->declared_method("writeReplace", "()Ljava/lang/Object;") ||
        at->declared_method("readResolve", "()Ljava/lang/Object;"))
      return true;
  }
  return false;
}

}  // namespace jescape::analysis
