// The tables by which a class finds its members.
#pragma once

#include "classfile/class.h"
#include "support/arena.h"

namespace jescape::classfile {

/// A name and descriptor, hashed once for look-ups in many classes.
struct Signature {
  Signature(llvm::StringRef member_name, llvm::StringRef member_descriptor);
  explicit Signature(const Member& member)
      : name(member.name), descriptor(member.descriptor), hash(member.signature_hash) {}

  llvm::StringRef name;
  llvm::StringRef descriptor;
  std::uint32_t hash;
};

/// The members of a class that is being built.
struct NewMembers {
  llvm::MutableArrayRef<Field> fields;
  llvm::MutableArrayRef<Method> methods;
};

/// Makes them members of `type`. Returns one that is declared twice, or null.
const Member* adopt_members(Class& type, NewMembers members, Arena& arena);

template <typename M>
const M* find_member(llvm::ArrayRef<M> members, llvm::ArrayRef<std::uint16_t> table,
                     const Signature& wanted) {
  if (table.empty()) return nullptr;
  const std::size_t mask = table.size() - 1;
  for (std::size_t at = wanted.hash & mask; table[at] != 0; at = (at + 1) & mask) {
    const M& member = members[table[at] - 1];
    if (member.signature_hash == wanted.hash && member.name == wanted.name &&
        member.descriptor == wanted.descriptor) {
      return &member;
    }
  }
  return nullptr;
}

inline const Method* declared_method(const Class& type, const Signature& wanted) {
  return find_member(type.methods, type.shortcuts.method_table, wanted);
}

inline const Field* declared_field(const Class& type, const Signature& wanted) {
  return find_member(type.fields, type.shortcuts.field_table, wanted);
}

}  // namespace jescape::classfile
