#include "alloc-model/forecast/objects/heap.h"

#include <llvm/ADT/SetVector.h>

#include "classfile/attributes.h"

namespace jescape::alloc_model::forecasting {
namespace {

using analysis::SiteKind;

/// Beyond this many cells, the contents of new objects are not followed.
constexpr std::uint32_t most_cells = 2048, most_initializer_cells = 16384, most_interpreted_cells = 256;

std::size_t index_in(const ClassFacts& facts, const Field& field) {
  return llvm::find(facts.fields, &field) - facts.fields.begin();
}

Value zero_of(const Field& field) { return field.is_reference() ? Value::null() : Value::constant(0); }

}  // namespace

void Heap::start() {
  if (run_.job.is_initializer()) {
    for (const Field& field : run_.job.root->owner->fields) {
      const bool is_preset = field.is_static() && classfile::constant_value(field);
      run_.path.cells.push_back(is_preset ? run_.knowledge.unknown(field, 0) : zero_of(field));
    }
  }
  next_cell_ = run_.path.cells.size();
}

void Heap::give_cells(Object& object, std::size_t count) {
  const std::uint32_t most = run_.job.is_initializer()          ? most_initializer_cells
                             : c2_.inliner.refusal_to_compile() ? most_interpreted_cells
                                                                : most_cells;
  if (next_cell_ + count > most) {
    object = *object.summary;
    return;
  }
  object.first_cell = next_cell_;
  object.cell_count = count;
  // Even an object without fields takes a cell, since the order of cells tells the age of objects.
  next_cell_ += std::max<std::size_t>(count, 1);
  run_.path.cells.resize(next_cell_);
}

Object& Heap::long_lived(const Class& type, std::size_t cell_count) {
  Object& object = run_.lattice.make({.type = &type, .summary = &run_.knowledge.facts(type).any});
  give_cells(object, cell_count);
  return object;
}

Object& Heap::allocate(const Class& type, SiteKind kind, Range bytes, std::size_t cell_count) {
  if (run_.cursor.is_warming_up) return long_lived(type, cell_count);
  const auto [id, is_new] = run_.recorder.find_node(type, kind);
  Node& node = run_.trace.nodes[id];
  if (is_new) {
    Object& summary =
        run_.lattice.make({.type = &type, .node = id, .is_many = true, .length = Value::number(any_length)});
    node.summary = summary.summary = &summary;
    c2_.replacement.add_node();
  }
  c2_.code.pass_safepoint();
  Object& object = run_.lattice.make(
      {.type = &type, .node = id, .safepoints = c2_.code.safepoints(), .summary = node.summary});
  give_cells(object, cell_count);
  run_.recorder.record({.kind = Event::Kind::Allocate, .node = id, .amount = bytes});
  c2_.replacement.allocate(object, kind);
  return object;
}

Object& Heap::new_instance(const Class& type, SiteKind kind, bool may_be_cached) {
  const ClassFacts& facts = run_.knowledge.facts(type);
  const std::optional<std::uint64_t> size = run_.knowledge.layout.instance_bytes(type);
  Range bytes = size ? Range::of(static_cast<std::int64_t>(*size)) : Range{1, INT64_MAX};
  if (may_be_cached) bytes.low = 0;
  Object& object = allocate(type, kind, bytes, facts.fields.size());
  for (auto [cell, field] : llvm::zip(cells_of(object), facts.fields)) cell = zero_of(*field);
  c2_.replacement.allocate_instance(object, facts);
  if (may_be_cached) c2_.replacement.allocate_or_share(object);
  return object;
}

Value Heap::read_field(const Value& base, const Object& object, const Field& field) {
  Knowledge& knowledge = run_.knowledge;
  if (object.contents && &field == knowledge.string_value) {
    Value contents = Value::of(*object.contents);
    contents.folded = base.folded;
    return contents;
  }
  const Values cells = readable_cells(object);
  const std::size_t index = cells.empty() ? 0 : index_in(knowledge.facts(*object.type), field);
  const bool is_known = index < cells.size() && cells[index].is_set() && !object.is_fused &&
                        (!object.frozen || field.is_final() || (base.settled && is_jdk(*field.owner)));
  if (!is_known) {
    c2_.replacement.touch(object);
    return knowledge.unknown(field, base.taint | (object.is_fresh() ? from_input : from_state));
  }
  Value value = c2_.replacement.load(object, cells[index]);
  if (object.frozen) {
    value.settled =
        (base.settled || knowledge.facts(*object.type).is_immutable) && !jdk::holds_users_object(field);
    value.folded = base.folded && field.is_final() && knowledge.facts(*field.owner).has_trusted_finals &&
                   (value.is_reference() ? value.sole_object() != nullptr : value.range.is_exact());
    if (!field.is_final() && value.is_reference()) value.source = &field;
  }
  return value;
}

Value Heap::get_field(const Value& base, const Field& field) {
  if (!base.may_be_object()) return run_.contradict();
  c2_.merges.use(base, Use::Read);
  c2_.replacement.read_field(base, field);
  Value result = base.bound() ? run_.knowledge.unknown(field, base.taint) : Value();
  for (const Object* object : base.objects())
    run_.lattice.join(result, read_field(base, *object, field), base.taint);
  result.depend_on(base.loop);
  return result;
}

void Heap::put_field(const Value& base, const Field& field, const Value& value) {
  if (!base.may_be_object()) run_.contradict();
  c2_.replacement.store(base, value);
  for (const Object* object : base.objects()) {
    const llvm::MutableArrayRef<Value> cells = cells_of(*object);
    const std::size_t index = index_in(run_.knowledge.facts(*object->type), field);
    if (index >= cells.size() || object->is_fused) continue;
    if (base.sole_object())
      cells[index] = value;
    else
      run_.lattice.join(cells[index], value, base.taint);
  }
}

Value* Heap::static_cell(const Field& field) {
  if (!run_.job.is_initializer() || field.owner != run_.job.root->owner) return nullptr;
  return &run_.path.cells[&field - field.owner->fields.data()];
}

Value Heap::get_static(const Field& field) {
  // The Vector API's initialisers are too intricate to follow, and all that matters is that it is a constant.
  if (field.is_final() && field.descriptor.drop_front().starts_with(jdk::vector_api)) {
    Value constant = Value::of(run_.knowledge.facts(*run_.knowledge.unknown(field, 0).bound()).any);
    constant.folded = true;
    return constant;
  }
  const Value* cell = static_cell(field);
  return cell && !jdk::assumed_value(field) ? *cell : statics_.value_of(field, run_.job.level);
}

void Heap::put_static(const Field& field, const Value& value) {
  if (Value* cell = static_cell(field))
    *cell = value;
  else
    c2_.replacement.store(Value::instance_of(&run_.knowledge.object_class, 0), value);
}

void Heap::forget(Values values, bool by_constructor) {
  llvm::SmallSetVector<const Object*, 16> reached;
  const auto reach = [&](const Value& value) {
    for (const Object* object : value.objects())
      if (object->first_cell != none) reached.insert(object);
  };
  llvm::for_each(values, reach);
  const Taint taint = taint_of(values) | from_input;
  for (std::size_t next = 0; next < reached.size() && run_.budget.spend(1 + reached.size() / 8); ++next) {
    const Object& object = *reached[next];
    const ClassFacts& facts = run_.knowledge.facts(*object.type);
    const bool is_unborn = by_constructor && llvm::is_contained(values.front().objects(), &object);
    if (object.is_fused || (!is_unborn && facts.is_immutable)) continue;
    for (auto [index, cell] : llvm::enumerate(cells_of(object))) {
      reach(cell);
      if (object.type->is_array())
        cell = run_.knowledge.unknown_element(*object.type, taint);
      else if (is_unborn || !facts.fields[index]->is_final())
        cell = run_.knowledge.unknown(*facts.fields[index], taint);
      // An exception is its own cause until it is given one, and no unknown value stands for a new object.
      if (facts.is_throwable && cell.bound() && jdk::has(*cell.bound(), jdk::Trait::Throwable))
        run_.lattice.join(cell, Value::of(object));
    }
  }
}

}  // namespace jescape::alloc_model::forecasting
