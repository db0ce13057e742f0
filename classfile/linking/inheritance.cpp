#include "classfile/linking/inheritance.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include "classfile/hierarchy.h"
#include "classfile/opcodes.h"

namespace jescape::classfile {
namespace {

/// Listing any number would take quadratic memory for a long chain of interfaces.
constexpr std::size_t max_listed_interfaces = 256;

/// Skew-binary jump pointers: Myers, "An applicative random-access stack" (1983).
const Class* jump_below(const Class& super) {
  const Class* first = super.shortcuts.jump;
  const Class* second = first ? first->shortcuts.jump : nullptr;
  const bool equal_spans = second && super.shortcuts.depth - first->shortcuts.depth ==
                                         first->shortcuts.depth - second->shortcuts.depth;
  return equal_spans ? second : &super;
}

void list_interfaces(Class& type, Arena& arena) {
  Class::Shortcuts& own = type.shortcuts;
  own.all_interfaces = type.super->shortcuts.all_interfaces;
  own.too_many_interfaces = type.super->shortcuts.too_many_interfaces;
  if (type.interfaces.empty()) return;
  llvm::SmallVector<const Class*, 32> all(own.all_interfaces);
  for (const Class* direct : type.interfaces) {
    own.too_many_interfaces |=
        direct->shortcuts.too_many_interfaces ||
        std::max(all.size(), direct->shortcuts.all_interfaces.size()) > max_listed_interfaces;
    if (own.too_many_interfaces) return;
    if (llvm::is_contained(all, direct)) continue;
    all.push_back(direct);
    for (const Class* inherited : direct->shortcuts.all_interfaces) {
      if (!llvm::is_contained(all, inherited)) all.push_back(inherited);
    }
  }
  if (all.size() > own.all_interfaces.size()) own.all_interfaces = arena.copy(all);
}

bool has_finalizer(const Class& type) {
  static const Signature finalize("finalize", "()V");
  const Method* own = declared_method(type, finalize);
  const bool inherited = type.super && type.super->has_finalizer;
  if (!own || own->is_static() || type.is_interface()) return inherited;
  const bool does_something =
      own->is_native() || (!own->bytecode.empty() && own->bytecode.front() != opcode::return_);
  return does_something || (own->is_private() && inherited);
}

}  // namespace

void inherit(Class& type, llvm::ArrayRef<const Class*> supertypes, Arena& arena) {
  if (!supertypes.empty()) {
    type.super = supertypes.front();
    type.interfaces = supertypes.drop_front();
    type.incomplete |= llvm::any_of(supertypes, [](const Class* supertype) { return supertype->incomplete; });
    type.shortcuts.missing_superclass = type.super->shortcuts.missing_superclass;
    type.shortcuts.depth = type.super->shortcuts.depth + 1;
    type.shortcuts.jump = jump_below(*type.super);
    list_interfaces(type, arena);
  }
  type.has_finalizer = has_finalizer(type);
}

void make_placeholder(Class& type) {
  type.kind = ClassKind::Missing;
  type.flags = access::public_;
  type.incomplete = true;
  type.source_file = {};
  type.fields = {};
  type.methods = {};
  type.pool = nullptr;
  type.attributes = {};
  type.shortcuts = {};
  type.shortcuts.missing_superclass = true;
}

llvm::ArrayRef<const Class*> all_interfaces(const Class& type, llvm::SmallVectorImpl<const Class*>& storage) {
  if (!type.shortcuts.too_many_interfaces) return type.shortcuts.all_interfaces;
  llvm::SmallPtrSet<const Class*, 32> seen;
  const auto add_direct = [&](const Class& from) {
    for (const Class* direct : from.interfaces) {
      if (seen.insert(direct).second) storage.push_back(direct);
    }
  };
  for (const Class* at = &type; at; at = at->super) add_direct(*at);
  for (std::size_t next = 0; next < storage.size();) add_direct(*storage[next++]);
  return storage;
}

const Method* interface_method(const Class& type, const Signature& signature) {
  if (type.incomplete && !type.is_array()) return nullptr;
  llvm::SmallVector<const Class*, 0> storage;
  llvm::SmallVector<const Method*, 8> specific;
  for (const Class* interface : all_interfaces(type, storage)) {
    const Method* method = declared_method(*interface, signature);
    if (!method || method->has(access::private_ | access::static_)) continue;
    if (llvm::any_of(specific, [&](const Method* other) { return is_subtype(*other->owner, *interface); }))
      continue;
    llvm::erase_if(specific, [&](const Method* other) { return is_subtype(*interface, *other->owner); });
    specific.push_back(method);
  }
  const auto* with_body =
      llvm::find_if(specific, [](const Method* method) { return !method->is_abstract(); });
  if (with_body != specific.end()) return *with_body;
  return specific.empty() ? nullptr : specific.front();
}

}  // namespace jescape::classfile
