#include "alloc-model/forecast/value_classes.h"

#include <llvm/ADT/STLExtras.h>

#include "alloc-model/forecast/jdk/classes.h"
#include "alloc-model/forecast/jdk/methods.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// The classes of fields are followed this far, and taken on trust from there.
constexpr unsigned deepest_part = 3;

/// Such a method may set a field that is not final: it makes the object, or keeps what it has worked out.
bool may_set_fields(const Method& method) {
  return method.is_constructor() || llvm::is_contained({"readObject", "hashCode", "toString"}, method.name);
}

bool is_set_once(const Field& field, ir::Functions& functions) {
  if (field.is_final()) return true;
  const auto sets_it = [&](const Method& method) {
    const ir::Function* function = may_set_fields(method) ? nullptr : functions.of(method);
    return function && llvm::any_of(function->instructions, [&](const ir::Instruction& at) {
             return at.op == ir::Op::PutField && at.member->name == field.name;
           });
  };
  return field.is_private() && llvm::none_of(field.owner->methods, sets_it);
}

bool is_unchanging(const Class& type, ir::Functions& functions, unsigned depth) {
  if (depth > deepest_part || jdk::has(type, jdk::Trait::Immutable)) return true;
  if (type.is_array()) return !type.element || is_unchanging(*type.element, functions, depth + 1);
  if (type.is_missing() || type.is_interface()) return false;
  const auto stays = [&](const Field& field) {
    const Class* part = field.is_reference() ? functions.program().type_of(field.descriptor) : nullptr;
    return is_set_once(field, functions) && (!part || is_unchanging(*part, functions, depth + 1));
  };
  return llvm::all_of(type.fields, [&](const Field& field) { return field.is_static() || stays(field); }) &&
         (!type.super || is_unchanging(*type.super, functions, depth));
}

bool compares_by_value(const Class& type) {
  for (const Class* ancestor = &type; ancestor->super; ancestor = ancestor->super)
    if (ancestor->declared_method(jdk::object_equals.name, jdk::object_equals.descriptor)) return true;
  return false;
}

}  // namespace

bool is_value_class(const Class& type, ir::Functions& functions) {
  return !type.is_abstract() && compares_by_value(type) && is_unchanging(type, functions, 0);
}

}  // namespace jescape::alloc_model::forecasting
