#include "alloc-model/forecast/objects/statics.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringSet.h>

#include "alloc-model/forecast/jdk/classes.h"
#include "classfile/nest.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::forecasting {
namespace {

using ir::Op;

/// Copies objects from a finished run into the shared arena.
class Freezer {
 public:
  Freezer(Knowledge& knowledge, llvm::ArrayRef<Value> cells, unsigned level)
      : knowledge_(knowledge), cells_(cells), level_(level) {}

  Value freeze(Value value, const Field* holder) {
    value.taint =
        (value.is_reference() ? value.bound() != nullptr : !value.range.is_exact()) ? from_state : 0;
    value.loop = ScopeId::Root;
    if (value.object_count == 0) return value;
    llvm::SmallVector<const Object*> copies;
    for (const Object* object : value.objects()) {
      const Object* copy = copy_of(*object, value.sole_object() ? holder : nullptr);
      if (!llvm::is_contained(copies, copy)) copies.push_back(copy);
    }
    value.object_count = copies.size();
    value.referents.objects = knowledge_.arena.copy(copies).data();
    return value;
  }

  void finish() {
    while (!unfilled_.empty()) {
      const auto [original, copy] = unfilled_.pop_back_val();
      if (original->contents) copy->contents = copy_of(*original->contents, nullptr);
      if (original->first_cell == none || original->first_cell + original->cell_count > cells_.size())
        continue;
      const auto frozen = knowledge_.arena.copy(cells_.slice(original->first_cell, original->cell_count));
      for (Value& cell : frozen) cell = freeze(cell, nullptr);
      copy->frozen = frozen.data();
    }
  }

 private:
  const Object* copy_of(const Object& original, const Field* holder) {
    if (original.level != 0 || original.mirrored) return &original;
    const Object& any = knowledge_.facts(*original.type).any;
    if (original.is_fused || (original.is_many && original.first_cell == none)) return &any;
    Object*& copy = copies_[&original];
    if (copy) return copy;
    copy = knowledge_.arena.make<Object>(original);
    copy->node = NodeId::None;
    copy->first_cell = none;
    copy->level = level_;
    copy->length.loop = ScopeId::Root;
    copy->constant = holder;
    copy->summary = &any;
    copy->self = copy;
    unfilled_.emplace_back(&original, copy);
    return copy;
  }

  Knowledge& knowledge_;
  llvm::ArrayRef<Value> cells_;
  unsigned level_;
  llvm::DenseMap<const Object*, Object*> copies_;
  llvm::SmallVector<std::pair<const Object*, Object*>> unfilled_;
};

bool leaves_unchanged(const ir::Instruction& user, std::size_t operand) {
  switch (user.op) {
    case Op::ArrayLoad:
    case Op::ArrayLength:
    case Op::If:
    case Op::InstanceOf:
    case Op::MonitorEnter:
    case Op::MonitorExit: return true;
    case Op::Invoke:
      return jdk::only_reads(*user.member, operand == 0 && user.opcode != classfile::opcode::invokestatic,
                             operand);
    default: return false;
  }
}

/// The statics of `type` whose objects its nest may change, or hand to code that may.
llvm::StringSet<> find_changed_statics(Knowledge& knowledge, const Class& type) {
  llvm::StringSet<> changed;
  for (const Class* member : classfile::nest_of(knowledge.program, type)) {
    for (const Method& method : member->methods) {
      const bool is_initializer = member == &type && method.is_class_initializer();
      if (is_initializer || !llvm::is_contained(method.bytecode, classfile::opcode::getstatic)) continue;
      const ir::Function* function = knowledge.functions.of(method);
      if (!function) continue;
      for (const ir::Instruction& user : function->instructions) {
        for (const auto [index, value] : llvm::enumerate(function->operands(user))) {
          const ir::Instruction& read = (*function)[value];
          if (read.op == Op::GetStatic && read.type == ir::Type::Reference && !leaves_unchanged(user, index))
            changed.insert(read.member->name);
        }
      }
    }
  }
  return changed;
}

/// An array that is full of objects from the start is a table, not a cache or a buffer.
bool is_full_table(const Object& object) {
  return object.type->element && object.frozen &&
         llvm::none_of(llvm::ArrayRef(object.frozen, object.cell_count),
                       [](const Value& cell) { return cell.may_be_null; });
}

void mark_settled(Knowledge& knowledge, const Class& type, llvm::MutableArrayRef<Value> values) {
  std::optional<llvm::StringSet<>> changed;
  for (auto [field, value] : llvm::zip(type.fields, values)) {
    const Object* object = value.sole_object();
    if (!object || knowledge.facts(*object->type).is_immutable ||
        !(object->type->is_array() || is_jdk(*object->type)))
      continue;
    if (is_jdk(type) || field.has(classfile::access::synthetic)) {
      value.settled = is_full_table(*object);
    } else if (field.is_private() || is_full_table(*object)) {
      if (!changed) changed = find_changed_statics(knowledge, type);
      value.settled = !changed->contains(field.name);
    }
  }
}

/// The JVM writes some static finals itself, after the initialiser has cleared them.
bool is_set_by_jvm(const Field& field, const Value& value) {
  return is_jdk(*field.owner) &&
         (jdk::has(*field.owner, jdk::Trait::SetByJvm) || (value.is_reference() && !value.may_be_object()));
}

}  // namespace

const Value* Statics::evaluate(const Class& type, unsigned level) {
  const auto values = knowledge_.arena.make_array<Value>(type.fields.size());
  const Method* initializer = type.declared_method("<clinit>", "()V");
  if (!initializer) return values.data();
  initialize_(*initializer, level - 1, [&](Values cells) {
    if (cells.size() < values.size()) return;
    Freezer freezer(knowledge_, cells, level);
    for (auto [field, cell, value] : llvm::zip(type.fields, cells, values)) {
      if (!field.is_static() || !field.is_final() || is_set_by_jvm(field, cell)) continue;
      value = freezer.freeze(cell, &field);
      value.folded = value.is_reference() || value.range.is_exact();
      value.settled = false;
      if (value.bound()) value.source = &field;
    }
    freezer.finish();
  });
  mark_settled(knowledge_, type, values);
  return values.data();
}

Value Statics::value_of(const Field& field, unsigned level) {
  const Value otherwise = knowledge_.unknown(field, from_state);
  if (level == 0 || !field.is_static() || !field.is_final() || otherwise.folded) return otherwise;
  const Class& owner = *field.owner;
  const Value* values = values_[level - 1].get_or_make(owner.id, [&] { return evaluate(owner, level); });
  const Value& value = values[&field - owner.fields.data()];
  return value.is_set() ? value : otherwise;
}

}  // namespace jescape::alloc_model::forecasting
