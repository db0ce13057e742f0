// The questions of classfile/hierarchy.h that need only a class and its supertypes.
#include <llvm/ADT/STLExtras.h>

#include "classfile/hierarchy.h"
#include "classfile/linking/inheritance.h"

namespace jescape::classfile {
namespace {

bool has_superclass(const Class& type, const Class& ancestor) {
  const std::uint32_t depth = ancestor.shortcuts.depth;
  const Class* at = &type;
  while (at->shortcuts.depth > depth)
    at = at->shortcuts.jump->shortcuts.depth >= depth ? at->shortcuts.jump : at->super;
  return at == &ancestor;
}

bool has_interface(const Class& type, const Class& ancestor) {
  if (!type.shortcuts.too_many_interfaces)
    return llvm::is_contained(type.shortcuts.all_interfaces, &ancestor);
  llvm::SmallVector<const Class*, 0> storage;
  return llvm::is_contained(all_interfaces(type, storage), &ancestor);
}

/// The elements of two arrays of references, as deep as both go; other types as they are.
std::pair<const Class&, const Class&> elements_of(const Class& left, const Class& right) {
  const Class *first = &left, *second = &right;
  while (first->element && second->element) {
    first = first->element;
    second = second->element;
  }
  return {*first, *second};
}

const Method* overriding_candidate(const Class& type, const Signature& signature) {
  const Method* method = declared_method(type, signature);
  return method && !method->has(access::private_ | access::static_) ? method : nullptr;
}

/// A package-private method is overridden from its own package, or through an override that is public or
/// protected (JVMS 5.4.5).
const Method* select_package_private(const Class& exact, const Method& resolved) {
  const Signature signature(resolved);
  llvm::SmallVector<const Method*, 8> candidates;
  for (const Class* at = &exact; at && at != resolved.owner; at = at->super) {
    if (at->is_missing()) return nullptr;
    if (const Method* method = overriding_candidate(*at, signature)) candidates.push_back(method);
  }
  const Method* selected = &resolved;
  bool exposed = false;
  for (const Method* method : llvm::reverse(candidates)) {
    if (!exposed && method->owner->package() != resolved.owner->package()) continue;
    selected = method;
    exposed |= !method->is_package_private();
  }
  return selected;
}

const Method* select_from(const Class& start, const Method& resolved) {
  const Signature signature(resolved);
  for (const Class* at = &start; at; at = at->super) {
    if (at == resolved.owner) return &resolved;
    const Method* method = overriding_candidate(*at, signature);
    // An interface has only the public methods of Object.
    if (method && (method->is_public() || !start.is_interface())) return method;
  }
  const Method* inherited = interface_method(start, signature);
  return inherited || start.incomplete ? inherited : &resolved;
}

}  // namespace

bool is_subtype(const Class& type, const Class& ancestor) {
  const auto [from, to] = elements_of(type, ancestor);
  if (&from == &to || is_object(to)) return true;
  if (to.is_interface()) return has_interface(from, to);
  return has_superclass(from, to) || (to.is_missing() && has_interface(from, to));
}

bool may_be_instance(const Class& exact, const Class& target) {
  if (is_subtype(exact, target)) return true;
  if (!exact.incomplete) return false;
  const auto [from, to] = elements_of(exact, target);
  if (from.is_array() || to.is_array() || to.is_final()) return false;
  return to.is_interface() || to.is_missing() || from.shortcuts.missing_superclass;
}

bool may_overlap(const Class& left, const Class& right) {
  if (may_be_instance(left, right) || may_be_instance(right, left)) return true;
  const auto [first, second] = elements_of(left, right);
  if (first.is_array() || second.is_array() || first.is_final() || second.is_final()) return false;
  return first.is_interface() || second.is_interface() || first.is_missing() || second.is_missing();
}

const Method* select_method(const Class& exact, const Method& resolved) {
  if (&exact == resolved.owner || resolved.has(access::private_ | access::static_ | access::final_))
    return &resolved;
  return resolved.is_package_private() ? select_package_private(exact, resolved)
                                       : select_from(exact, resolved);
}

const Method* select_special(const Class& caller, const Class& named, const Method& resolved) {
  const bool is_super_call = &named != &caller && !named.is_interface() && !caller.is_interface() &&
                             caller.super && !resolved.is_constructor() && !resolved.is_private();
  return is_super_call && &named != caller.super ? select_from(*caller.super, resolved) : &resolved;
}

}  // namespace jescape::classfile
