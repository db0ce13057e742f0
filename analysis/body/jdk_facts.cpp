#include "analysis/body/jdk_facts.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/boxes.h"

namespace jescape::analysis::jdk {

bool is_boxing(const classfile::MemberRef& called) {
  const ir::Box* box = called.name == "valueOf" ? ir::find_box(called.owner) : nullptr;
  return box && called.owner == box->class_name && called.descriptor == box->value_of_descriptor;
}

bool clones_own_class(const classfile::Method& clone) {
  const classfile::Class& owner = *clone.owner;
  return owner.name == object_class || (owner.package() == "java/util" && owner.name.ends_with("Map"));
}

const classfile::Field* contents_of(const classfile::Class& string) {
  const auto* found =
      llvm::find_if(string.fields, [](const classfile::Field& field) { return field.name == "value"; });
  return found == string.fields.end() ? nullptr : found;
}

bool may_reuse_contents(const classfile::DynamicCall& concatenation) {
  // In a recipe, these two characters stand for the parts. Any other is text.
  return concatenation.arguments.empty() ||
         concatenation.arguments.front().text.find_first_not_of("\1\2") == llvm::StringRef::npos;
}

bool is_set_natively(const classfile::Field& field) { return field.owner->name == "java/lang/System"; }

bool is_own_charset(const classfile::Class& type) { return type.name.starts_with("sun/"); }

std::optional<std::size_t> values_of_plain_access(const classfile::Method& caller,
                                                  const classfile::Method& access) {
  if (access.owner->name != "java/lang/invoke/VarHandle" || !caller.owner->package().starts_with("java/util"))
    return std::nullopt;
  if (access.name.contains("ompareAnd")) return 2;
  return access.name.starts_with("get") && !access.name.starts_with("getAnd") ? 0 : 1;
}

}  // namespace jescape::analysis::jdk
