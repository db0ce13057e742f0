#include "alloc-model/forecast/knowledge.h"

#include <llvm/ADT/STLExtras.h>

#include "alloc-model/forecast/jdk/classes.h"
#include "alloc-model/forecast/run/ranges.h"
#include "alloc-model/forecast/value_classes.h"
#include "classfile/descriptor.h"
#include "ir/boxes.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// EliminateAllocationFieldsLimit.
constexpr std::size_t most_fields = 512;

Value tainted(Value value, Taint taint) {
  if (value.is_reference() || !value.range.is_exact()) value.taint |= taint;
  return value;
}

}  // namespace

Knowledge::Knowledge(ir::Functions& its_functions, const C2Rules& c2_rules)
    : functions(its_functions),
      program(functions.program()),
      rules(c2_rules),
      layout(rules.layout),
      object_class(program.find(jdk::object_class)),
      string_class(program.find(jdk::string_class)),
      string_value(jdk::text_of(string_class)),
      class_class_(program.find(jdk::class_class)) {}

const MethodFacts* Knowledge::make_facts(const Method& method) {
  MethodFacts* made = find_facts(method, functions, arena);
  made->is_of_throwable = facts(*method.owner).is_throwable;
  return made;
}

const ClassFacts* Knowledge::make_facts(const Class& type) {
  ClassFacts& made = *arena.make<ClassFacts>();
  llvm::SmallVector<const Field*, 16> fields;
  for (const Class* ancestor = &type; ancestor && fields.size() <= most_fields; ancestor = ancestor->super) {
    for (const Field& field : llvm::reverse(ancestor->fields))
      if (!field.is_static()) fields.push_back(&field);
    made.is_throwable |= jdk::has(*ancestor, jdk::Trait::Throwable);
    made.is_special |= jdk::has(*ancestor, jdk::Trait::NeverRemoved);
  }
  std::ranges::reverse(fields);
  made.fields = arena.copy(fields);
  made.is_special |= type.has_finalizer || fields.size() > most_fields;
  made.is_box = jdk::is_core(type) && ir::find_box(type.name);
  made.is_vector = jdk::is_vector_api(type) && jdk::has(type, jdk::Trait::Vector);
  made.is_immutable = jdk::has(type, jdk::Trait::Immutable);
  made.keeps_keys = jdk::has(type, jdk::Trait::KeepsKeys);
  made.has_trusted_finals = type.lambda || jdk::is_core(type) || made.is_immutable ||
                            (type.super && jdk::has(*type.super, jdk::Trait::Record));
  made.any = {.type = &type,
              .is_many = true,
              .length = Value::number(any_length),
              .summary = &made.any,
              .self = &made.any};
  const Object* any_class = &type == &class_class_ ? &made.any : &facts(class_class_).any;
  made.mirror = {.type = &class_class_, .mirrored = &type, .summary = any_class, .self = &made.mirror};
  return &made;
}

bool Knowledge::is_value(const Class& type) {
  return *value_classes_.get_or_make(type.id,
                                     [&] { return arena.make<bool>(is_value_class(type, functions)); });
}

Value Knowledge::unknown(llvm::StringRef descriptor, Taint taint) {
  if (classfile::is_reference_type(descriptor)) return Value::instance_of(program.type_of(descriptor), taint);
  return Value::number(range_of(descriptor.front()), taint);
}

Value Knowledge::unknown(const Field& field, Taint taint) {
  const auto make = [&] {
    const std::optional<int> assumed = jdk::assumed_value(field);
    Value value = assumed ? Value::number(Range::of(*assumed)) : unknown(field.descriptor, 0);
    value.folded = assumed && field.is_static();
    value.source = &field;
    // Whose object it is does not matter: an earlier call may have filled it.
    if (is_cache(field, functions)) value.taint = from_state;
    return arena.make<Value>(value);
  };
  return tainted(*field_values_.get_or_make(field.id, make), taint);
}

Value Knowledge::unknown_result(const Method& method, Taint taint) {
  const auto make = [&] { return arena.make<Value>(unknown(classfile::return_type(method.descriptor), 0)); };
  return tainted(*results_.get_or_make(method.id, make), taint);
}

Value Knowledge::unknown_element(const Class& array, Taint taint) const {
  if (!array.is_array()) return Value::instance_of(&object_class, taint);
  return array.element ? Value::instance_of(array.element, taint)
                       : Value::number(range_of(array.name.back()), taint);
}

}  // namespace jescape::alloc_model::forecasting
