#include "gate/matching/same_code.h"

#include <llvm/ADT/DenseSet.h>

#include <atomic>

#include "classfile/attributes.h"
#include "classfile/constant_pool.h"
#include "classfile/files/catalog.h"
#include "classfile/loading/byte_reader.h"
#include "ir/wording.h"
#include "support/parallel.h"

namespace jescape::gate {
namespace {

using classfile::Class;
using classfile::Entry;
using classfile::Member;
using classfile::Method;
using classfile::PoolTag;

bool have_same_heading(const Member& left, const Member& right) {
  return left.flags == right.flags && left.name == right.name && left.descriptor == right.descriptor;
}

bool is_same_field(const Member& left, const Member& right) {
  return have_same_heading(left, right) && left.attributes == right.attributes;
}

bool is_same_method(const Method& left, const Method& right) {
  const auto code_of = [](const Method& method) {
    return std::tuple(method.bytecode, method.exception_table, method.max_stack, method.max_locals,
                      classfile::attributes_except(*method.owner, method.attributes, "Code"),
                      classfile::attributes_except(*method.owner, method.code_attributes, "LineNumberTable"));
  };
  return have_same_heading(left, right) && code_of(left) == code_of(right);
}

/// The texts of its constant pool, each by its address, that the class uses as words of exceptions alone.
llvm::DenseSet<const char*> wording_in(const Class& type, ir::Functions& functions) {
  llvm::DenseSet<const char*> wording;
  std::vector<llvm::StringRef> others;
  for (const Method& method : type.methods) {
    const ir::Function* function = functions.of(method);
    if (function ? function->is_outline : !method.bytecode.empty()) return {};
    if (!function) continue;
    for (const ir::Instruction& at : function->instructions) {
      const classfile::Constant* words = ir::wording_of(*function, at);
      if (words) wording.insert(words->text.begin());
      if (at.op == ir::Op::Constant && !words) others.push_back(at.constant->text);
      if (at.op != ir::Op::InvokeDynamic) continue;
      for (const classfile::Constant& argument : at.dynamic->arguments.drop_front(words ? 1 : 0))
        others.push_back(argument.text);
    }
  }
  // Other languages than Java allow a space in a name.
  for (std::uint16_t index = 1; index < type.pool->size(); ++index) {
    const PoolTag tag = type.pool->tag(index);
    if (tag != PoolTag::Class && tag != PoolTag::NameAndType && tag != PoolTag::MethodType) continue;
    for (classfile::ByteReader names(type.pool->entry(index), 1); names.remaining() > 0;)
      others.push_back(type.pool->utf8(names.u16()).value_or(""));
  }
  for (const llvm::StringRef text : others) wording.erase(text.begin());
  return wording;
}

class Comparer {
 public:
  Comparer(ir::Functions& base, ir::Functions& head) : base_(base), head_(head) {}

  bool have_same(classfile::Origin origin) const {
    const std::vector<const Entry*> before = base_.program().catalog().entries_of(origin);
    if (before.size() != head_.program().catalog().entries_of(origin).size()) return false;
    std::atomic<bool> are_same = true;
    parallel_for(before.size(), [&](std::size_t index) {
      if (are_same && !is_kept(*before[index])) are_same = false;
    });
    return are_same;
  }

 private:
  bool is_kept(const Entry& before) const {
    const Entry* after = head_.program().catalog().find(before.name);
    if (!after || after->origin != before.origin) return false;
    const bool is_library = before.origin == classfile::Origin::Library;
    if (is_library && before.location() == after->location()) return true;
    const auto old_bytes = llvm::expectedToOptional(base_.program().catalog().read(before));
    const auto new_bytes = llvm::expectedToOptional(head_.program().catalog().read(*after));
    if (!old_bytes || !new_bytes) return false;
    return *old_bytes == *new_bytes ||
           is_same_class(base_.program().find(before.name), head_.program().find(before.name));
  }

  bool is_same_class(const Class& left, const Class& right) const {
    const auto header_of = [](const Class& type) {
      return std::tuple(type.flags, type.major_version, type.super ? type.super->name : "", type.attributes,
                        type.pool->size());
    };
    return left.pool && right.pool && header_of(left) == header_of(right) &&
           std::ranges::equal(left.interfaces, right.interfaces, {}, &Class::name, &Class::name) &&
           std::ranges::equal(left.fields, right.fields, is_same_field) &&
           std::ranges::equal(left.methods, right.methods, is_same_method) &&
           have_same_constants(left, right);
  }

  bool have_same_constants(const Class& left, const Class& right) const {
    const auto old_wording = wording_in(left, base_), new_wording = wording_in(right, head_);
    return llvm::all_of(llvm::seq<std::uint16_t>(1, left.pool->size()), [&](std::uint16_t index) {
      const auto old_text = left.pool->utf8(index), new_text = right.pool->utf8(index);
      return left.pool->entry(index) == right.pool->entry(index) ||
             (old_text && new_text && old_wording.contains(old_text->begin()) &&
              new_wording.contains(new_text->begin()));
    });
  }

  ir::Functions& base_;
  ir::Functions& head_;
};

}  // namespace

bool have_same_code(ir::Functions& base, ir::Functions& head) {
  const Comparer comparer(base, head);
  return comparer.have_same(classfile::Origin::Input) && comparer.have_same(classfile::Origin::Library);
}

}  // namespace jescape::gate
