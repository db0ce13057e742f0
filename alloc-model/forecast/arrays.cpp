// Arrays: their allocation, their elements, and copies.
#include "alloc-model/forecast/interpreter.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::c2 {
namespace {

/// Longer arrays have one cell for all their elements.
constexpr std::int64_t most_elements = 64, most_initializer_elements = 256;
/// TrackedInitializationLimit, in bytes; ArrayCopyLoadStoreMaxElem; MultiArrayExpandLimit.
constexpr std::int64_t tracked_bytes = 400, unrolled_copy = 8, expanded_arrays = 6;

Value zero_of(const Class& array) { return array.element ? Value::null() : Value::constant(0); }

Range shifted(Range range, Range by) { return evaluate(classfile::opcode::iadd, ir::Type::Int, range, by); }

}  // namespace

Value Interpreter::new_array(const Class& type, const Value& wanted, SiteKind kind) {
  Value length = wanted;
  length.range = length.range.within(any_length);
  if (length.range.is_empty() || !type.is_array()) return abandon();
  const Layout& layout = knowledge_->layout;
  const Range bytes{static_cast<std::int64_t>(layout.array_bytes(type, length.range.low)),
                    static_cast<std::int64_t>(layout.array_bytes(type, length.range.high))};
  // Text and buffers are not worth a cell for each element.
  const std::int64_t most = initialized_                     ? most_initializer_elements
                            : layout.element_bytes(type) > 2 ? most_elements
                                                             : 0;
  const bool is_joint = !length.range.is_exact() || length.range.high > most;
  Object& array = allocate(type, kind, bytes, is_joint ? 1 : length.range.high);
  array.has_joint_cell = is_joint;
  array.length = length;
  std::ranges::fill(cells_of(array), zero_of(type));
  if (!array.is_fresh()) return Value::of(array);

  Cause& latent = trace_.nodes[array.node].unless_unused;
  if (!length.folded)
    latent = {Obstacle::VariableLength, here()};
  else if (length.range.high > rules().array_length)
    latent = {Obstacle::ArrayTooLong, here(), nullptr, static_cast<std::uint32_t>(length.range.high),
              rules().array_length};
  else if (length.loop != 0)
    obstruct(array, {Obstacle::VariableLength, here()}, length.loop);
  return Value::of(array);
}

Value Interpreter::new_matrix(const Class& type, Values lengths) {
  const Value outer = new_array(type, lengths.front());
  if (lengths.size() == 1 || !type.element || !path_.live) return outer;
  const Range rows = lengths.front().range.within(any_length);
  if (lengths.size() == 2 && lengths.front().folded && rows.high < expanded_arrays) {
    for (std::int64_t row = 0; row < rows.high && path_.live; ++row)
      write_elements(outer, Range::of(row), new_array(*type.element, lengths.back()));
    return outer;
  }
  if (rows.high == 0) return outer;
  // The runtime makes the rest. One row stands for all, and is repeated.
  const EventId repeat = record({.kind = Event::Kind::Repeat, .amount = rows});
  const Value row = new_matrix(*type.element, lengths.drop_front());
  if (!path_.live) return {};
  obstruct(outer, Obstacle::BulkAccess);
  store_into(outer, row);
  trace_.events[repeat].other = std::exchange(path_.last_event, repeat);
  std::ranges::fill(cells_of(*outer.sole_object()), Value::of(*row.sole_object()->summary));
  return outer;
}

Value Interpreter::array_length(const Value& array) {
  if (!array.may_be_object()) return contradict();
  Value length = array.bound() ? Value::number(any_length, array.taint) : Value();
  for (const Object* object : array.objects()) {
    Value own = object->length.is_set() ? object->length : Value::number(any_length);
    if (!object->is_fresh()) own.folded = own.range.is_exact();
    if (!own.range.is_exact()) own.taint |= array.taint;
    lattice_.join(length, own, array.taint);
  }
  length.depend_on(array);
  return length;
}

Value Interpreter::unknown_element(const Class* type, Taint taint) {
  if (!type->is_array()) return Value::instance_of(&knowledge_->object_class, taint);
  return type->element ? Value::instance_of(type->element, taint)
                       : Value::number(range_of(type->name.back()), taint);
}

Value Interpreter::read_elements(const Value& array, Range indexes) {
  Value result = array.bound() ? unknown_element(array.bound(), array.taint) : Value();
  for (const Object* object : array.objects()) {
    const Range valid =
        indexes.within({0, (object->length.is_set() ? object->length.range.high : INT32_MAX) - 1});
    if (valid.is_empty()) continue;
    Values cells = object->frozen && !array.settled ? Values() : readable_cells(*object);
    if (object->is_literal && std::cmp_equal(object->text.size(), object->length.range.low)) {
      const auto [low, high] = std::ranges::minmax(object->text.substr(valid.low, valid.width() + 1));
      lattice_.join(result, Value::number({low, high}), array.taint);
    } else if (cells.empty() || !cells.front().is_set() || !object->type->is_array()) {
      const Taint taint = object->is_literal ? 0 : object->is_fresh() ? from_input : from_state;
      lattice_.join(result, unknown_element(object->type, array.taint | taint));
    } else {
      if (!object->has_joint_cell) cells = cells.slice(valid.low, valid.width() + 1);
      steps_ += cells.size() / 4;
      Value element;
      for (const Value& cell : cells) lattice_.join(element, cell);
      // Only the nodes of the JDK's collections are as settled as their table.
      element.settled = array.settled && object->type->element && object->type->name.contains('$');
      element.folded = element.folded && object->is_fresh();
      lattice_.join(result, loaded(*object, element), array.taint);
    }
  }
  return result;
}

void Interpreter::write_elements(const Value& array, Range indexes, const Value& value) {
  store_into(array, value);
  for (const Object* object : array.objects()) {
    if (!object->type->is_array() || value.is_reference() != (object->type->element != nullptr)) continue;
    const llvm::MutableArrayRef<Value> cells = cells_of(*object);
    const Range valid = (object->has_joint_cell ? Range::of(0) : indexes).within({0, std::ssize(cells) - 1});
    for (std::int64_t index = valid.low; index <= valid.high; ++index) {
      if (array.sole_object() && indexes.is_exact() && !object->has_joint_cell)
        cells[index] = value;
      else
        lattice_.join(cells[index], value, from_input);
    }
    if (!valid.is_empty()) steps_ += valid.width() / 4;
  }
}

void Interpreter::index_into(const Value& array, const Value& index, bool is_store) {
  if (!array.has_fresh_object() || !index.folded) ++safepoints_;
  use(array, Use::Write);
  for (const Object* object : array.objects()) {
    if (!object->is_fresh() || !object->type->is_array()) continue;
    const Cause latent = trace_.nodes[object->node].unless_unused;
    const bool is_far =
        is_store &&
        std::cmp_greater(knowledge_->layout.array_bytes(*object->type, index.range.high), tracked_bytes);
    if (latent.obstacle == Obstacle::VariableLength ||
        (latent.obstacle != Obstacle::None && (is_far || !index.folded)))
      obstruct(*object, latent);
    else if (!index.folded || index.loop != 0)
      obstruct(*object, {Obstacle::VariableIndex, here()}, index.folded ? index.loop : 0);
    touch(*object);
  }
}

void Interpreter::copy_elements(const Value& source, const Value& from, const Value& target, const Value& to,
                                const Value& count) {
  if (count.range.high <= 0) return;
  const bool is_fixed = from.folded && to.folded && count.folded;
  if (!is_fixed || count.range.high > unrolled_copy) obstruct(source, Obstacle::BulkAccess);
  for (const Object* object : target.objects()) {
    const Cause latent = object->is_fresh() ? trace_.nodes[object->node].unless_unused : Cause();
    if (latent.obstacle != Obstacle::None)
      obstruct(*object, latent);
    else if (!is_fixed)
      obstruct(*object, {Obstacle::BulkAccess, here()});
  }
  const bool has_cells =
      llvm::any_of(target.objects(), [](const Object* object) { return !object->has_joint_cell; });
  const bool one_by_one = has_cells && from.range.is_exact() && to.range.is_exact() &&
                          count.range.is_exact() && count.range.high <= most_initializer_elements;
  const Range all{0, count.range.high - 1};
  llvm::SmallVector<Value, 16> elements;
  for (std::int64_t index = 0; index < (one_by_one ? count.range.high : 1); ++index)
    elements.push_back(read_elements(source, shifted(from.range, one_by_one ? Range::of(index) : all)));
  steps_ += elements.size();
  for (const auto [index, element] : llvm::enumerate(elements)) {
    const Range offset = one_by_one ? Range::of(static_cast<std::int64_t>(index)) : all;
    if (element.is_set()) write_elements(target, shifted(to.range, offset), element);
  }
}

Value Interpreter::copy_of(const Class& type, const Value& source, const Value& from, const Value& length,
                           bool is_clone) {
  const Value available = array_length(source);
  const Value copy = path_.live ? new_array(type, length) : Value();
  if (!path_.live) return {};
  const Range left = evaluate(classfile::opcode::isub, ir::Type::Int, available.range, from.range);
  Value count = Value::number({std::min(left.low, length.range.low), std::min(left.high, length.range.high)});
  count.folded = length.folded && available.folded;
  copy_elements(source, from, copy, Value::constant(0), count);
  // No element of a clone keeps its zero.
  const llvm::MutableArrayRef<Value> cells = cells_of(*copy.sole_object());
  if (is_clone && copy.sole_object()->has_joint_cell && !cells.empty() && length.range.high > 0)
    cells.front() = read_elements(source, any_length);
  return copy;
}

}  // namespace jescape::alloc_model::c2
