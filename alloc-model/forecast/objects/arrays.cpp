#include "alloc-model/forecast/objects/arrays.h"

#include "alloc-model/forecast/run/ranges.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// Longer arrays have one cell for all their elements.
constexpr std::int64_t most_elements = 64, most_initializer_elements = 256;
/// MultiArrayExpandLimit.
constexpr std::int64_t expanded_arrays = 6;
constexpr std::size_t elements_per_step = 4;

Value zero_of(const Class& array) { return array.element ? Value::null() : Value::constant(0); }

}  // namespace

Value Arrays::make(const Class& type, const Value& wanted, analysis::SiteKind kind) {
  Value length = wanted;
  length.range = length.range.within(any_length);
  if (length.range.is_empty() || !type.is_array()) return run_.abandon();
  const Layout& layout = run_.knowledge.layout;
  const Range bytes{static_cast<std::int64_t>(layout.array_bytes(type, length.range.low)),
                    static_cast<std::int64_t>(layout.array_bytes(type, length.range.high))};
  // Text and buffers are not worth a cell for each element.
  const std::int64_t most = run_.job.is_initializer()        ? most_initializer_elements
                            : layout.element_bytes(type) > 2 ? most_elements
                                                             : 0;
  const bool is_joint = !length.range.is_exact() || length.range.high > most;
  Object& array = heap_.allocate(type, kind, bytes, is_joint ? 1 : length.range.high);
  array.has_joint_cell = is_joint;
  array.length = length;
  std::ranges::fill(heap_.cells_of(array), zero_of(type));
  if (array.is_fresh()) {
    run_.trace.nodes[array.node].length |= length.taint;
    c2_.replacement.allocate_array(array);
  }
  return Value::of(array);
}

Value Arrays::make_matrix(const Class& type, Values lengths) {
  const Value outer = make(type, lengths.front());
  if (lengths.size() == 1 || !type.element || !run_.path.live) return outer;
  const Range rows = lengths.front().range.within(any_length);
  if (lengths.size() == 2 && lengths.front().folded && rows.high < expanded_arrays) {
    for (std::int64_t row = 0; row < rows.high && run_.path.live; ++row)
      write(outer, Range::of(row), make(*type.element, lengths.back()));
    return outer;
  }
  if (rows.high == 0) return outer;
  // The runtime makes the rest. One row stands for all, and is repeated.
  const EventId repeat = run_.recorder.record({.kind = Event::Kind::Repeat, .amount = rows});
  const Value row = make_matrix(*type.element, lengths.drop_front());
  if (!run_.path.live) return {};
  run_.recorder.obstruct(outer, Obstacle::BulkAccess);
  c2_.replacement.store(outer, row);
  run_.trace.events[repeat].other = std::exchange(run_.path.last_event, repeat);
  std::ranges::fill(heap_.cells_of(*outer.sole_object()), Value::of(*row.sole_object()->summary));
  return outer;
}

Value Arrays::length_of(const Value& array) {
  if (!array.may_be_object()) return run_.contradict();
  c2_.replacement.check_null(array);
  Value length = array.bound() ? Value::number(any_length, array.taint) : Value();
  for (const Object* object : array.objects()) {
    Value own = object->length.is_set() ? object->length : Value::number(any_length);
    if (!object->is_fresh()) own.folded = own.range.is_exact();
    if (!own.range.is_exact()) own.taint |= array.taint;
    run_.lattice.join(length, own, array.taint);
  }
  length.depend_on(array);
  return length;
}

Value Arrays::read(const Value& array, Range indexes) {
  Lattice& lattice = run_.lattice;
  Value result = array.bound() ? run_.knowledge.unknown_element(*array.bound(), array.taint) : Value();
  for (const Object* object : array.objects()) {
    const Range valid =
        indexes.within({0, (object->length.is_set() ? object->length.range.high : INT32_MAX) - 1});
    if (valid.is_empty()) continue;
    Values cells = object->frozen && !array.settled ? Values() : heap_.readable_cells(*object);
    if (object->is_literal && std::cmp_equal(object->text.size(), object->length.range.low)) {
      const auto [low, high] = std::ranges::minmax(object->text.substr(valid.low, valid.width() + 1));
      lattice.join(result, Value::number({low, high}), array.taint);
    } else if (cells.empty() || !cells.front().is_set() || !object->type->is_array()) {
      const Taint taint = object->is_literal ? 0 : object->is_fresh() ? from_input : from_state;
      lattice.join(result, run_.knowledge.unknown_element(*object->type, array.taint | taint));
    } else {
      if (!object->has_joint_cell) cells = cells.slice(valid.low, valid.width() + 1);
      run_.budget.charge(cells.size() / elements_per_step);
      Value element;
      for (const Value& cell : cells) lattice.join(element, cell);
      element.settled = array.settled && jdk::holds_nodes(*object->type);
      element.folded = element.folded && object->is_fresh();
      lattice.join(result, c2_.replacement.load(*object, element), array.taint);
    }
  }
  return result;
}

void Arrays::write(const Value& array, Range indexes, const Value& value) {
  c2_.replacement.store(array, value);
  for (const Object* object : array.objects()) {
    if (!object->type->is_array() || value.is_reference() != (object->type->element != nullptr)) continue;
    const llvm::MutableArrayRef<Value> cells = heap_.cells_of(*object);
    const Range valid = (object->has_joint_cell ? Range::of(0) : indexes).within({0, std::ssize(cells) - 1});
    for (std::int64_t index = valid.low; index <= valid.high; ++index) {
      if (array.sole_object() && indexes.is_exact() && !object->has_joint_cell)
        cells[index] = value;
      else
        run_.lattice.join(cells[index], value, from_input);
    }
    if (!valid.is_empty()) run_.budget.charge(valid.width() / elements_per_step);
  }
}

Value Arrays::load(const Value& array, const Value& index, ir::Type type) {
  c2_.replacement.index(array, index, false);
  Value element = read(array, index.range);
  if (!element.is_set()) return run_.contradict();
  // The class of the array was a guess.
  if (element.is_reference() != (type == ir::Type::Reference))
    element = element.is_reference() ? Value::number(any_int, element.taint)
                                     : Value::instance_of(&run_.knowledge.object_class, element.taint);
  if (!element.is_reference()) element.range = element.range.within(range_of(type));
  element.depend_on(index);
  element.taint |= index.taint;
  return element;
}

void Arrays::store(const Value& array, const Value& index, const Value& value) {
  c2_.replacement.index(array, index, true);
  write(array, index.range, value);
}

void Arrays::copy(const Value& source, const Value& from, const Value& target, const Value& to,
                  const Value& count) {
  if (count.range.high <= 0) return;
  c2_.replacement.copy(source, target, from.folded && to.folded && count.folded, count.range.high);
  const bool has_cells =
      llvm::any_of(target.objects(), [](const Object* object) { return !object->has_joint_cell; });
  const bool one_by_one = has_cells && from.range.is_exact() && to.range.is_exact() &&
                          count.range.is_exact() && count.range.high <= most_initializer_elements;
  const auto offset = [&](std::int64_t index) {
    return one_by_one ? Range::of(index) : Range{0, count.range.high - 1};
  };
  llvm::SmallVector<Value, 16> elements;
  for (std::int64_t index = 0; index < (one_by_one ? count.range.high : 1); ++index)
    elements.push_back(read(source, plus(from.range, offset(index))));
  run_.budget.charge(elements.size());
  for (const auto [index, element] : llvm::enumerate(elements))
    if (element.is_set()) write(target, plus(to.range, offset(static_cast<std::int64_t>(index))), element);
}

Value Arrays::copy_of(const Class& type, const Value& source, const Value& from, const Value& length) {
  const Value available = length_of(source);
  const Value made = run_.path.live ? make(type, length) : Value();
  if (!run_.path.live) return {};
  const Range left = evaluate(classfile::opcode::isub, ir::Type::Int, available.range, from.range);
  Value count = Value::number({std::min(left.low, length.range.low), std::min(left.high, length.range.high)});
  count.folded = length.folded && available.folded;
  copy(source, from, made, Value::constant(0), count);
  return made;
}

Value Arrays::clone(const Class& type, const Value& source) {
  const Value length = length_of(source);
  const Value made = copy_of(type, source, Value::constant(0), length);
  const Object* array = made.sole_object();
  // No element of a clone keeps its zero.
  if (array && array->has_joint_cell && !heap_.cells_of(*array).empty() && length.range.high > 0)
    heap_.cells_of(*array).front() = read(source, any_length);
  return made;
}

}  // namespace jescape::alloc_model::forecasting
