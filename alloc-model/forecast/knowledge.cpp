#include "alloc-model/forecast/knowledge.h"

#include <llvm/ADT/STLExtras.h>

#include "alloc-model/forecast/ranges.h"
#include "alloc-model/forecast/statics.h"
#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "ir/boxes.h"

namespace jescape::alloc_model::c2 {
namespace {

/// EliminateAllocationFieldsLimit.
constexpr std::size_t most_fields = 512;
constexpr std::size_t most_targets = 12;

Value tainted(Value value, Taint taint) {
  if (value.is_reference() || !value.range.is_exact()) value.taint = taint;
  return value;
}

}  // namespace

Knowledge::Knowledge(analysis::Analysis& its_analysis, const C2Rules& c2_rules)
    : analysis(its_analysis),
      program(analysis.functions().program()),
      rules(c2_rules),
      layout(rules.layout),
      object_class(program.find("java/lang/Object")),
      string_class(program.find("java/lang/String")),
      in_sight_(program, classfile::World::Closed),
      class_class_(program.find("java/lang/Class")) {
  for (const Field& field : string_class.fields)
    if (field.name == "value" && field.descriptor.starts_with("[")) string_value = &field;
}

const ClassFacts* Knowledge::make_facts(const Class& type) {
  ClassFacts& made = *arena.make<ClassFacts>();
  llvm::SmallVector<const Field*, 16> fields;
  for (const Class* ancestor = &type; ancestor && fields.size() <= most_fields; ancestor = ancestor->super) {
    for (const Field& field : llvm::reverse(ancestor->fields))
      if (!field.is_static()) fields.push_back(&field);
    made.is_throwable |= ancestor->name == "java/lang/Throwable";
    made.is_special |= ancestor->name == "java/lang/Thread" || ancestor->name == "java/lang/ref/Reference";
  }
  std::ranges::reverse(fields);
  made.fields = arena.copy(fields);
  made.is_special |= type.has_finalizer || fields.size() > most_fields;
  made.is_box = type.name.starts_with("java/lang/") && ir::find_box(type.name);
  made.any = {.type = &type,
              .is_many = true,
              .length = Value::number(any_length),
              .summary = &made.any,
              .self = &made.any};
  const Object* any_class = &type == &class_class_ ? &made.any : &facts(class_class_).any;
  made.mirror = {.type = &class_class_, .mirrored = &type, .summary = any_class, .self = &made.mirror};
  return &made;
}

Value Knowledge::unknown(llvm::StringRef descriptor, Taint taint) {
  if (classfile::is_reference_type(descriptor)) return Value::instance_of(program.type_of(descriptor), taint);
  return Value::number(range_of(descriptor.front()), taint);
}

Value Knowledge::unknown(const Field& field, Taint taint) {
  const auto make = [&] {
    const std::optional<int> assumed = assumed_value(field);
    Value value = assumed ? Value::number(Range::of(*assumed)) : unknown(field.descriptor, 0);
    value.folded = assumed && field.is_static();
    value.source = &field;
    return arena.make<Value>(value);
  };
  return tainted(*field_values_.get_or_make(field.id, make), taint);
}

Value Knowledge::unknown_result(const Method& method, Taint taint) {
  const auto make = [&] { return arena.make<Value>(unknown(classfile::return_type(method.descriptor), 0)); };
  return tainted(*results_.get_or_make(method.id, make), taint);
}

Value Knowledge::static_value(const Field& field, unsigned level) {
  const Value otherwise = unknown(field, from_state);
  if (level == 0 || !field.is_static() || !field.is_final() || otherwise.folded) return otherwise;
  const Class& owner = *field.owner;
  const Value* values =
      statics_[level - 1].get_or_make(owner.id, [&] { return evaluate_statics(*this, owner, level); });
  const Value& value = values[&field - owner.fields.data()];
  return value.is_set() ? value : otherwise;
}

llvm::SmallVector<const Method*, 4> Knowledge::targets(const Class& bound, const Method& resolved) {
  // The JDK reaches into java.lang through one anonymous class of System.
  if (bound.name.ends_with("/JavaLangAccess") && is_jdk(bound)) {
    for (const llvm::StringRef name : classfile::nest_members(program.find("java/lang/System")))
      if (classfile::is_subtype(program.find(name), bound))
        return {classfile::select_method(program.find(name), resolved)};
  }
  const classfile::Targets* found = &analysis.hierarchy().targets(bound, resolved);
  // A class that others could extend is taken for what is in sight. An interface or an abstract method
  // is there to be implemented elsewhere.
  const auto is_open = [&] { return found->open && !found->by_proxy; };
  if (is_open() && !found->missing && !bound.is_interface() && &bound != &object_class) {
    const Method* own = classfile::select_method(bound, resolved);
    if (!own || own->is_abstract()) return {nullptr};
    if (bound.origin == classfile::Origin::Jdk) return {bound.is_abstract() ? nullptr : own};
    found = &in_sight_.targets(bound, resolved);
    if (found->methods.empty()) return {own};
  }
  if (is_open() || found->methods.empty() || found->methods.size() > most_targets) return {nullptr};
  return {found->methods.begin(), found->methods.end()};
}

}  // namespace jescape::alloc_model::c2
