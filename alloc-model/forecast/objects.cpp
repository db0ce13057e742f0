// Allocation, fields, casts and locks.
#include <llvm/ADT/SetVector.h>

#include "alloc-model/forecast/interpreter.h"
#include "classfile/hierarchy.h"

namespace jescape::alloc_model::c2 {
namespace {

/// Beyond this many cells, the contents of new objects are not followed.
constexpr std::uint32_t most_cells = 2048, most_initializer_cells = 16384, most_interpreted_cells = 256;
constexpr std::uint32_t barrier_bytes = 130;

std::size_t index_in(const ClassFacts& facts, const Field& field) {
  return llvm::find(facts.fields, &field) - facts.fields.begin();
}

/// Whether it is a phi for C2: objects of several allocations, or one and something long-lived.
bool is_merged(const Value& value) {
  if (value.object_count == 0 || value.sole_object()) return false;
  return value.bound() || llvm::any_of(value.objects(), [&](const Object* object) {
           return object->node != value.objects().front()->node;
         });
}

bool has_one_class(const Value& value) {
  return llvm::all_of(value.objects(), [&](const Object* object) {
    return object->type == value.objects().front()->type && (!value.bound() || value.bound() == object->type);
  });
}

/// C2 trusts these final fields to be constants (ci/ciField.cpp).
bool is_trusted(const Field& field) {
  const Class& owner = *field.owner;
  return field.is_final() && (owner.lambda || owner.package() == "java/lang" || is_immutable(owner) ||
                              (owner.super && owner.super->name == "java/lang/Record"));
}

}  // namespace

void Interpreter::give_cells(Object& object, std::size_t count) {
  const std::uint32_t most = initialized_           ? most_initializer_cells
                             : refusal_to_compile() ? most_interpreted_cells
                                                    : most_cells;
  if (next_cell_ + count > most) {
    object = *object.summary;
    return;
  }
  object.first_cell = next_cell_;
  object.cell_count = count;
  // Even an object without fields takes a cell, since the order of cells tells the age of objects.
  next_cell_ += std::max<std::size_t>(count, 1);
  path_.cells.resize(next_cell_);
}

Object& Interpreter::long_lived(const Class& type, std::size_t cell_count) {
  Object& object = lattice_.make({.type = &type, .summary = &knowledge_->facts(type).any});
  give_cells(object, cell_count);
  return object;
}

Object& Interpreter::allocate(const Class& type, SiteKind kind, Range bytes, std::size_t cell_count) {
  if (warming_up_) return long_lived(type, cell_count);
  const auto fresh = static_cast<NodeId>(trace_.nodes.size());
  const NodeId id = loop_ ? nodes_.try_emplace(position(&type), fresh).first->second : fresh;
  if (id == fresh) {
    Object& summary =
        lattice_.make({.type = &type, .node = id, .is_many = true, .length = Value::number(any_length)});
    summary.summary = &summary;
    trace_.nodes.push_back(
        {.scope = scope_, .place = here(), .kind = kind, .in_loop = loop_ != nullptr, .summary = &summary});
  }
  Node& node = trace_.nodes[id];
  Object& object =
      lattice_.make({.type = &type, .node = id, .safepoints = ++safepoints_, .summary = node.summary});
  give_cells(object, cell_count);
  record({.kind = Event::Kind::Allocate, .node = id, .amount = bytes});
  const bool is_enabled = rules().escape_analysis && rules().eliminate_allocations;
  if (const std::optional<Cause> refusal = refusal_to_compile())
    obstruct(object, *refusal);
  else if (!rules().compiles || (kind == SiteKind::Box && !(is_enabled && rules().eliminate_boxes)))
    obstruct(object, {Obstacle::Disabled, here()});
  else if (!is_enabled)
    node.unless_unused = {Obstacle::Disabled, here()};
  return object;
}

Object& Interpreter::new_instance(const Class& type, SiteKind kind, bool may_be_cached) {
  const ClassFacts& facts = knowledge_->facts(type);
  const std::optional<std::uint64_t> size = knowledge_->layout.instance_bytes(type);
  Range bytes = size ? Range::of(static_cast<std::int64_t>(*size)) : Range{1, INT64_MAX};
  if (may_be_cached) bytes.low = 0;
  Object& object = allocate(type, kind, bytes, facts.fields.size());
  for (auto [cell, field] : llvm::zip(cells_of(object), facts.fields))
    cell = field->is_reference() ? Value::null() : Value::constant(0);
  // The barrier after a constructor that sets a final field keeps even an unused object, unless it is
  // analysed.
  if (!(rules().escape_analysis && rules().eliminate_allocations) &&
      llvm::any_of(facts.fields, std::mem_fn(&Field::is_final)))
    obstruct(object, {Obstacle::Disabled, here()});
  if (facts.is_special) obstruct(object, {Obstacle::SpecialClass, here()});
  return object;
}

llvm::MutableArrayRef<Value> Interpreter::cells_of(const Object& object) {
  if (object.first_cell == none || object.first_cell + object.cell_count > path_.cells.size()) return {};
  return llvm::MutableArrayRef(path_.cells).slice(object.first_cell, object.cell_count);
}

Interpreter::Values Interpreter::readable_cells(const Object& object) {
  return object.frozen ? Values(object.frozen, object.cell_count) : cells_of(object);
}

void Interpreter::touch(const Object& object) {
  if (!object.is_fresh() || object.safepoints == safepoints_) return;
  if (const Cause cause = trace_.nodes[object.node].unless_unused; cause.obstacle != Obstacle::None)
    obstruct(object, cause);
}

void Interpreter::use(const Value& value, Use kind) {
  if (!is_merged(value)) return;
  const bool one_class = has_one_class(value);
  if (kind >= Use::ClassTest && one_class) return;
  for (const Object* object : value.objects()) {
    if (!object->is_fresh()) continue;
    const Node& node = trace_.nodes[object->node];
    if (node.kind == SiteKind::Box && one_class) continue;
    // Before JDK 22 a merge comes apart only where a test of the class splits it.
    const bool survives =
        rules().reduce_merges ? kind == Use::Read && !object->type->is_array() : kind == Use::ClassTest;
    if (!survives) obstruct(*object, {Obstacle::Merged, node.merge.method ? node.merge : here()});
  }
}

Value Interpreter::loaded(const Object& holder, Value value) {
  if (!holder.is_fresh()) return value;
  touch(holder);
  for (const Object* object : value.objects()) {
    // Past a barrier the load is no longer answered from the store, and one analysis cannot make up for it.
    if (rules().repeats_analysis || !object->is_fresh() || object->node <= holder.node) continue;
    if (const std::uint32_t stored = trace_.nodes[object->node].barriers_at_store;
        stored != none && stored != barriers_)
      obstruct(*object, {Obstacle::NestedTooDeep, here()});
  }
  // The object was made by the caller of a method that is compiled by itself.
  if (trace_.nodes[holder.node].scope < frame_->unit->scope) value.folded = false;
  return value;
}

Value Interpreter::read_field(const Value& base, const Object& object, const Field& field) {
  if (object.contents && &field == knowledge_->string_value) {
    Value contents = Value::of(*object.contents);
    contents.folded = base.folded;
    return contents;
  }
  const Values cells = readable_cells(object);
  const std::size_t index = cells.empty() ? 0 : index_in(knowledge_->facts(*object.type), field);
  const bool is_known = index < cells.size() && cells[index].is_set() && !object.is_fused &&
                        (!object.frozen || field.is_final() || (base.settled && is_jdk(*field.owner)));
  if (!is_known) {
    touch(object);
    return knowledge_->unknown(field, base.taint | (object.is_fresh() ? from_input : from_state));
  }
  Value value = loaded(object, cells[index]);
  if (object.frozen) {
    // What a collection holds for its user, it holds as an Object, and that may change.
    value.settled = (base.settled || is_immutable(*object.type)) && field.descriptor != "Ljava/lang/Object;";
    value.folded = base.folded && is_trusted(field) &&
                   (value.is_reference() ? value.sole_object() != nullptr : value.range.is_exact());
    if (!field.is_final() && value.is_reference()) value.source = &field;
  }
  return value;
}

Value Interpreter::get_field(const Value& base, const Field& field) {
  if (!base.may_be_object()) return contradict();
  use(base, Use::Read);
  Value result = base.bound() ? knowledge_->unknown(field, base.taint) : Value();
  for (const Object* object : base.objects())
    lattice_.join(result, read_field(base, *object, field), base.taint);
  result.depend_on(base.loop);
  return result;
}

void Interpreter::store_into(const Value& base, const Value& value) {
  use(base, Use::Write);
  for (const Object* holder : base.objects()) {
    touch(*holder);
    // A write to a nested temporary hides it from later loads if it is in a loop, or takes the collector's
    // barrier.
    const bool is_nested = holder->is_fresh() && trace_.nodes[holder->node].barriers_at_store != none;
    if (is_nested && (loop_ || (holder->type->is_array() && value.may_be_object()))) ++barriers_;
  }
  if (!value.is_reference() || initialized_) return;
  const bool reaches_heap = base.bound() || !llvm::all_of(base.objects(), std::mem_fn(&Object::is_fresh));
  if (reaches_heap) {
    ++barriers_;
    if (!loop_ || !loop_->repeats) code_bytes_ += barrier_bytes;
    return obstruct(value, Obstacle::Escapes);
  }
  if (!value.has_fresh_object()) return;
  use(value, Use::Write);
  trace_.causes.push_back({.place = here()});
  for (const Object* holder : base.objects()) {
    for (const Object* held : value.objects()) {
      if (!held->is_fresh()) continue;
      touch(*held);
      if (held->node > holder->node) trace_.nodes[held->node].barriers_at_store = barriers_;
      record({.kind = Event::Kind::Hold,
              .node = held->node,
              .other = holder->node,
              .amount = Range::of(std::ssize(trace_.causes) - 1)});
    }
  }
}

void Interpreter::put_field(const Value& base, const Field& field, const Value& value) {
  if (!base.may_be_object()) contradict();
  store_into(base, value);
  for (const Object* object : base.objects()) {
    const llvm::MutableArrayRef<Value> cells = cells_of(*object);
    const std::size_t index = index_in(knowledge_->facts(*object->type), field);
    if (index >= cells.size() || object->is_fused) continue;
    if (base.sole_object())
      cells[index] = value;
    else
      lattice_.join(cells[index], value, base.taint);
  }
}

Value Interpreter::get_static(const Field& field) {
  if (field.owner != initialized_ || assumed_value(field)) return knowledge_->static_value(field, level_);
  return path_.cells[&field - initialized_->fields.data()];
}

void Interpreter::put_static(const Field& field, const Value& value) {
  if (field.owner == initialized_)
    path_.cells[&field - initialized_->fields.data()] = value;
  else
    store_into(Value::instance_of(&knowledge_->object_class, 0), value);
}

/// Code that is not explored may change all that it can reach.
void Interpreter::forget(Values values, bool even_finals) {
  llvm::SmallSetVector<const Object*, 16> reached;
  const auto reach = [&](const Value& value) {
    for (const Object* object : value.objects())
      if (object->first_cell != none) reached.insert(object);
  };
  llvm::for_each(values, reach);
  const Taint taint = taint_of(values) | from_input;
  for (std::size_t next = 0; next < reached.size() && spend(1 + reached.size() / 8); ++next) {
    const Object& object = *reached[next];
    const llvm::ArrayRef<const Field*> fields = knowledge_->facts(*object.type).fields;
    const bool is_unborn = even_finals && llvm::is_contained(values.front().objects(), &object);
    if (object.is_fused || (!is_unborn && is_immutable(*object.type))) continue;
    for (auto [index, cell] : llvm::enumerate(cells_of(object))) {
      reach(cell);
      if (object.type->is_array())
        cell = unknown_element(object.type, taint);
      else if (is_unborn || !fields[index]->is_final())
        cell = knowledge_->unknown(*fields[index], taint);
    }
  }
}

Value Interpreter::cast(const Value& value, const Class& type) {
  Value result = value;
  llvm::SmallVector<const Object*, 8> objects(value.objects());
  llvm::erase_if(objects, [&](const Object* object) {
    return !object->is_guess && !classfile::may_be_instance(*object->type, type);
  });
  lattice_.set_objects(result, objects);
  if (const Class* bound = value.bound(); bound && !classfile::is_subtype(*bound, type)) {
    ++safepoints_;
    // Of a class and an interface that it need not implement, the one that will be called is kept.
    result.referents.bound = classfile::may_overlap(*bound, type) ? &type : nullptr;
  }
  return result.may_be_object() || result.may_be_null ? result : contradict();
}

Value Interpreter::instance_of(const Value& value, const Class& type) {
  bool may_pass = false, may_fail = false;
  for (const Object* object : value.objects()) {
    may_pass |= object->is_guess || classfile::may_be_instance(*object->type, type);
    may_fail |= !classfile::is_subtype(*object->type, type);
  }
  if (const Class* bound = value.bound()) {
    may_pass |= classfile::may_overlap(*bound, type);
    may_fail |= !classfile::is_subtype(*bound, type);
  }
  if (may_pass && may_fail) use(value, Use::ClassTest);
  Value result = Value::number({may_pass && !may_fail && !value.may_be_null, may_pass}, value.taint);
  result.folded = result.range.is_exact() && value.folded;
  return result;
}

void Interpreter::lock(const Value& value, ScopeId held_in) {
  ++safepoints_;
  use(value, Use::Write);
  const auto fresh = static_cast<std::uint32_t>(trace_.locks.size());
  const std::uint32_t site = locks_.try_emplace(position(nullptr), fresh).first->second;
  if (site == fresh) trace_.locks.push_back({scope_, held_in, here()});
  if (value.bound()) record({.kind = Event::Kind::Lock, .other = site});
  for (const Object* object : value.objects()) {
    touch(*object);
    record({.kind = Event::Kind::Lock, .node = object->node, .other = site});
  }
}

}  // namespace jescape::alloc_model::c2
