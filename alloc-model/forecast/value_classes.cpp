#include "alloc-model/forecast/value_classes.h"

#include <llvm/ADT/STLExtras.h>

#include "alloc-model/forecast/jdk/classes.h"
#include "alloc-model/forecast/jdk/methods.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// The classes of fields are followed this far, and taken on trust from there.
constexpr unsigned deepest_part = 3;

bool has_instruction(const Method& method, ir::Functions& functions,
                     llvm::function_ref<bool(const ir::Function&, const ir::Instruction&)> fits) {
  const ir::Function* function = functions.of(method);
  return function &&
         llvm::any_of(function->instructions, [&](const ir::Instruction& at) { return fits(*function, at); });
}

bool makes_object(const Method& method) { return method.is_constructor() || method.name == "readObject"; }

bool sets(const Field& field, const Method& method, ir::Functions& functions) {
  return has_instruction(method, functions, [&](const ir::Function&, const ir::Instruction& at) {
    return at.op == ir::Op::PutField && at.member->name == field.name;
  });
}

/// If it sets the field: whether it is a getter that keeps what it has worked out, as `hashCode` often does.
bool caches_in(const Field& field, const Method& method, ir::Functions& functions) {
  const auto tests_it = [&](const ir::Function& function, const ir::Instruction& at) {
    if (at.op != ir::Op::If || at.operand_count != 1) return false;
    const ir::Instruction& tested = function[function.operands(at).front()];
    return tested.op == ir::Op::GetField && tested.member->name == field.name;
  };
  return method.name == jdk::object_hash_code.name ||
         (field.is_reference() && method.descriptor.drop_front(2) == field.descriptor &&
          has_instruction(method, functions, tests_it));
}

/// A base class may have a setter for those of its subclasses that change.
bool may_run_later(const Method& setter, const Class& type, ir::Functions& functions) {
  if (!setter.is_private() && !setter.has(classfile::access::protected_)) return true;
  const auto calls_it = [&](const ir::Function&, const ir::Instruction& at) {
    return at.op == ir::Op::Invoke && at.member->name == setter.name;
  };
  for (const Class* ancestor = &type; ancestor != setter.owner->super; ancestor = ancestor->super) {
    for (const Method& method : ancestor->methods)
      if (!makes_object(method) && has_instruction(method, functions, calls_it)) return true;
  }
  return false;
}

/// In the objects of `type`, which declares or inherits it.
bool is_set_once(const Field& field, const Class& type, ir::Functions& functions) {
  if (field.is_final()) return true;
  const auto changes_it = [&](const Method& method) {
    return !makes_object(method) && sets(field, method, functions) && !caches_in(field, method, functions) &&
           may_run_later(method, type, functions);
  };
  return field.is_private() && llvm::none_of(field.owner->methods, changes_it);
}

bool is_unchanging(const Class& type, ir::Functions& functions, unsigned depth) {
  if (depth > deepest_part || jdk::has(type, jdk::Trait::Immutable)) return true;
  if (type.is_array()) return !type.element || is_unchanging(*type.element, functions, depth + 1);
  if (type.is_interface()) return false;
  const auto stays = [&](const Field& field) {
    const Class* part = field.is_reference() ? functions.program().type_of(field.descriptor) : nullptr;
    return is_set_once(field, type, functions) && (!part || is_unchanging(*part, functions, depth + 1));
  };
  for (const Class* ancestor = &type; ancestor; ancestor = ancestor->super) {
    const auto is_constant = [&](const Field& field) { return field.is_static() || stays(field); };
    if (ancestor->is_missing() || !llvm::all_of(ancestor->fields, is_constant)) return false;
  }
  return true;
}

bool compares_by_value(const Class& type) {
  for (const Class* ancestor = &type; ancestor->super; ancestor = ancestor->super)
    if (ancestor->declared_method(jdk::object_equals.name, jdk::object_equals.descriptor)) return true;
  return false;
}

}  // namespace

bool is_cache(const Field& field, ir::Functions& functions) {
  return field.is_reference() && !field.is_final() && !is_jdk(*field.owner) &&
         llvm::any_of(field.owner->methods, [&](const Method& method) {
           return caches_in(field, method, functions) && sets(field, method, functions);
         });
}

bool is_value_class(const Class& type, ir::Functions& functions) {
  return !type.is_abstract() && compares_by_value(type) && is_unchanging(type, functions, 0);
}

}  // namespace jescape::alloc_model::forecasting
