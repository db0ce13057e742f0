#include "classfile/loading/members.h"

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/xxhash.h>

namespace jescape::classfile {
namespace {

template <typename M>
llvm::ArrayRef<std::uint16_t> make_table(const Class& owner, llvm::MutableArrayRef<M> members,
                                         const Member*& repeated, Arena& arena) {
  if (members.empty()) return {};
  const auto table = arena.make_array<std::uint16_t>(llvm::PowerOf2Ceil(2 * members.size()));
  const std::size_t mask = table.size() - 1;
  for (std::size_t index = 0; index < members.size(); ++index) {
    M& member = members[index];
    const Signature signature(member.name, member.descriptor);
    member.owner = &owner;
    member.signature_hash = signature.hash;
    if (find_member<M>(members, table, signature)) {
      repeated = &member;
      continue;
    }
    std::size_t at = signature.hash & mask;
    while (table[at] != 0) at = (at + 1) & mask;
    table[at] = index + 1;
  }
  return table;
}

}  // namespace

Signature::Signature(llvm::StringRef member_name, llvm::StringRef member_descriptor)
    : name(member_name),
      descriptor(member_descriptor),
      hash(llvm::xxh3_64bits(member_name) * 31 + llvm::xxh3_64bits(member_descriptor)) {}

const Member* adopt_members(Class& type, NewMembers members, Arena& arena) {
  const Member* repeated = nullptr;
  type.fields = members.fields;
  type.methods = members.methods;
  type.shortcuts.field_table = make_table(type, members.fields, repeated, arena);
  type.shortcuts.method_table = make_table(type, members.methods, repeated, arena);
  return repeated;
}

const Method* Class::declared_method(llvm::StringRef method_name, llvm::StringRef descriptor) const {
  return classfile::declared_method(*this, Signature(method_name, descriptor));
}

const Field* Class::declared_field(llvm::StringRef field_name, llvm::StringRef descriptor) const {
  return classfile::declared_field(*this, Signature(field_name, descriptor));
}

}  // namespace jescape::classfile
