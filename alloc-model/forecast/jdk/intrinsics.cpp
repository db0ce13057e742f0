#include "alloc-model/forecast/jdk/intrinsics.h"

#include <bit>

#include "alloc-model/forecast/run/ranges.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::forecasting {
namespace {

namespace op = classfile::opcode;
using analysis::SiteKind;
using jdk::Intrinsic;

Range leading_zeros(Range value, std::int64_t bits) {
  const auto count = [&](std::int64_t number) -> std::int64_t {
    return number < 0 ? 0 : bits - std::bit_width(static_cast<std::uint64_t>(number));
  };
  return {value.low < 0 ? 0 : count(value.high),
          value.high < 0 ? 0 : count(std::max<std::int64_t>(value.low, 0))};
}

Range compute(Intrinsic intrinsic, const Method& method, Range left, Range right) {
  const ir::Type type = method.descriptor.starts_with("(J") ? ir::Type::Long : ir::Type::Int;
  switch (intrinsic) {
    case Intrinsic::Minimum: return {std::min(left.low, right.low), std::min(left.high, right.high)};
    case Intrinsic::Maximum: return {std::max(left.low, right.low), std::max(left.high, right.high)};
    case Intrinsic::Absolute: {
      const Range magnitude = left.hull(evaluate(op::ineg, type, left, left));
      return left.low >= 0 || magnitude.high < 0 ? left : magnitude.within({0, INT64_MAX});
    }
    case Intrinsic::FloorMod:
      if (right.low <= 0) return range_of(method.descriptor.back());
      return left.low >= 0 ? evaluate(op::irem, type, left, right) : Range{0, right.high - 1};
    case Intrinsic::Sum: return evaluate(op::iadd, type, left, right);
    case Intrinsic::Difference: return evaluate(op::isub, type, left, right);
    case Intrinsic::LeadingZeros: return leading_zeros(left, type == ir::Type::Long ? 64 : 32);
    default: return decimal_length(left);
  }
}

Value run_arithmetic(Intrinsic intrinsic, const Method& method, Values arguments) {
  Value result = Value::number(compute(intrinsic, method, arguments.front().range, arguments.back().range),
                               taint_of(arguments));
  result.folded = result.range.is_exact();
  for (const Value& argument : arguments) result.depend_on(argument);
  return result;
}

/// The table goes by name, and the input may hold a class of that name with other methods.
std::size_t least_arguments(Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::ArrayCopy: return 5;
    case Intrinsic::ListAdd: return 4;
    case Intrinsic::CopyOf:
    case Intrinsic::NewEntry: return 3;
    default: return intrinsic <= Intrinsic::ReturnsNull ? 0 : 1;
  }
}

const Class* mirrored_by(const Value& mirror) {
  return mirror.sole_object() ? mirror.sole_object()->mirrored : nullptr;
}

/// Marks a new object as one whose exact class is unknown.
Value guess(const Value& made) {
  for (const Object* object : made.objects())
    if (object->is_fresh()) Lattice::own(*object).is_guess = Lattice::own(*object->summary).is_guess = true;
  return made;
}

}  // namespace

Value Intrinsics::keep_arguments(const Method& method, Values arguments, Obstacle obstacle) {
  c2_.code.pass_safepoint();
  for (const Value& argument : arguments) run_.recorder.obstruct(argument, obstacle, &method);
  if (obstacle != Obstacle::IdentityHash) objects_.heap.forget(arguments);
  const Taint taint = taint_of(arguments);
  return run_.knowledge.unknown_result(method, taint != 0 ? taint : from_input);
}

Value Intrinsics::run_opaque(const Method& method, Values arguments, Obstacle obstacle) {
  c2_.inliner.keep_loop();
  return keep_arguments(method, arguments, obstacle);
}

std::optional<Value> Intrinsics::run_bulk(const Method& method, Values arguments) {
  // An initialiser's tables and constants are worth computing.
  if (run_.job.is_initializer() && !run_.budget.is_tired()) return std::nullopt;
  c2_.code.emit(code_bytes::bulk_operation);
  return keep_arguments(method, arguments,
                        jdk::is_core(*method.owner) ? Obstacle::StringContents : Obstacle::BulkAccess);
}

/// The JDK's own start-up has grown builders, but too seldom for that to be inlined, unless the program does.
bool Intrinsics::append_calls_out(const Method& append) const {
  if (run_.rules.replaces_builders) return false;
  if (!run_.job.is_replay || !append.owner->super) return true;
  const Method* growth =
      append.owner->super->declared_method(jdk::builder_growth.name, jdk::builder_growth.descriptor);
  return !growth || !profile_.has_run(*growth);
}

std::optional<Value> Intrinsics::run_builder_method(const Method& method, Intrinsic intrinsic,
                                                    Values arguments) {
  const Object* builder = arguments.front().sole_object();
  if (!builder || !builder->is_fused) {
    if (intrinsic == Intrinsic::BuilderAppend && append_calls_out(method))
      run_.recorder.obstruct(arguments.front(), Obstacle::StringContents);
    return std::nullopt;
  }
  Heap& heap = objects_.heap;
  if (heap.cells_of(*builder).empty()) return run_.knowledge.unknown_result(method, from_input);
  if (intrinsic == Intrinsic::BuilderText) {
    const Value length = heap.cells_of(*builder).front();
    return objects_.strings.make(length.range, length.taint);
  }
  if (arguments.size() > 1 && intrinsic != Intrinsic::BuilderWithCapacity) {
    const Range added = print_(arguments.back(), classfile::parameter_types(method.descriptor).back());
    if (!run_.path.live) return Value();
    Value& length = heap.cells_of(*builder).front();
    length = Value::number(plus(length.range, added), length.taint | arguments.back().taint);
  }
  return arguments.front();
}

std::optional<Value> Intrinsics::new_entry(const Method& method, Values arguments) {
  const Value &map = arguments[0], &key = arguments[2];
  if (map.has_fresh_object() || key.has_fresh_object() || !run_.rare_paths.skip_new_entry())
    return std::nullopt;
  if (!key.bound()) return run_.abandon();
  run_.recorder.record_unknown(Doubt::Kind::LongLivedState);
  return run_.knowledge.unknown_result(method, from_state);
}

/// The JDK's start-up has grown lists, but too seldom for that to be inlined, unless this list grows too.
void Intrinsics::add_to_list(const Method& method, Values arguments) {
  const Value &list = arguments[0], &elements = arguments[2], &size = arguments[3];
  for (const Object* array : elements.objects()) {
    if (array->is_fresh() && run_.trace.nodes[array->node].place.method->is_constructor() &&
        size.range.high < array->length.range.low)
      run_.recorder.obstruct(
          list, Obstacle::NotInlinable,
          method.owner->declared_method(jdk::list_growth.name, jdk::list_growth.descriptor));
  }
}

Value Intrinsics::box(const Class& type, const Value& value) {
  const Range cached = jdk::cached_boxes(type, run_.rules);
  const bool is_cached = cached.contains(value.range);
  Heap& heap = objects_.heap;
  Object& object = is_cached ? heap.long_lived(type, 1)
                             : heap.new_instance(type, SiteKind::Box, !cached.within(value.range).is_empty());
  if (is_cached) object.is_many = true;
  std::ranges::fill(heap.cells_of(object), value);
  Value result = Value::of(object);
  result.folded = true;
  result.taint = value.taint;
  return result;
}

Value Intrinsics::class_of(const Value& value) {
  c2_.merges.use(value, Use::Dispatch);
  Value result;
  for (const Object* object : value.objects()) {
    const Object& mirror = run_.knowledge.facts(*object->type).mirror;
    run_.lattice.join(result, Value::of(object->is_guess ? *mirror.summary : mirror), value.taint);
  }
  if (const Class* bound = value.bound()) {
    const Object& mirror = run_.knowledge.facts(*bound).mirror;
    run_.lattice.join(result, Value::of(bound->is_final() ? mirror : *mirror.summary));
  }
  result.depend_on(value);
  result.taint |= value.taint;
  return result;
}

Value Intrinsics::clone(const Value& original) {
  if (!original.may_be_object()) return run_.contradict();
  const Class& type = original.bound() ? *original.bound() : *original.objects().front()->type;
  const bool is_known = original.sole_object() ? !original.sole_object()->is_guess
                                               : original.object_count == 0 && type.is_final();
  Value copy;
  if (type.is_array()) {
    copy = objects_.arrays.clone(type, original);
  } else {
    llvm::SmallVector<Value, 8> values;
    const llvm::ArrayRef<const Field*> fields = run_.knowledge.facts(type).fields;
    for (const Field* field : fields) values.push_back(objects_.heap.get_field(original, *field));
    copy = Value::of(objects_.heap.new_instance(type, SiteKind::New));
    for (const auto [field, value] : llvm::zip(fields, values)) objects_.heap.put_field(copy, *field, value);
  }
  return is_known ? copy : guess(copy);
}

Value Intrinsics::copy_as(const Value& mirror, Values arguments) {
  const Class* type = mirrored_by(mirror);
  const Value from = arguments.size() > 2 ? arguments[1] : Value::constant(0);
  Value length = arguments.back();
  length.range = evaluate(op::isub, ir::Type::Int, length.range, from.range);
  length.depend_on(from);
  if (type && type->is_array()) return objects_.arrays.copy_of(*type, arguments.front(), from, length);
  return guess(objects_.arrays.copy_of(run_.knowledge.object_array(), arguments.front(), from, length));
}

Value Intrinsics::new_array_of(const Value& element, const Value& length) {
  Arrays& arrays = objects_.arrays;
  if (const Class* type = mirrored_by(element))
    return arrays.make(run_.knowledge.program.array_of(*type), length);
  if (const Object* primitive = element.sole_object();
      primitive && primitive->contents && primitive->contents->mirrored)
    return arrays.make(*primitive->contents->mirrored, length);
  // The size of an element is unknown too.
  run_.recorder.record_unknown(Doubt::Kind::UnknownCode);
  const Value array = guess(arrays.make(run_.knowledge.object_array(), length));
  run_.recorder.obstruct(array, Obstacle::BulkAccess);
  return array;
}

std::optional<Value> Intrinsics::reflect(Intrinsic intrinsic, const Value& mirror) {
  const Class* type = mirrored_by(mirror);
  if (!type) return std::nullopt;
  if (intrinsic == Intrinsic::Superclass && type->super && !type->is_interface())
    return Value::of(run_.knowledge.facts(*type->super).mirror);
  if (intrinsic == Intrinsic::ComponentType && type->is_array()) {
    if (type->element) return Value::of(run_.knowledge.facts(*type->element).mirror);
    const Object& of_array = *mirror.sole_object();
    return Value::of(run_.lattice.make(
        {.type = of_array.type, .is_many = true, .contents = &of_array, .summary = of_array.summary}));
  }
  if (intrinsic == Intrinsic::EnumConstants) {
    for (const Field& field : llvm::make_filter_range(type->fields, jdk::holds_enum_constants))
      if (const Value values = objects_.heap.get_static(field); values.may_be_object()) return values;
  }
  return std::nullopt;
}

Value Intrinsics::capture_stack_trace(const Method& method, const Value& exception) {
  for (const auto& [name, length] : jdk::backtrace_arrays(run_.rules)) {
    const Class& type = run_.knowledge.program.find(name);
    const auto bytes = static_cast<std::int64_t>(run_.knowledge.layout.array_bytes(type, length));
    c2_.replacement.store(exception,
                          Value::of(objects_.heap.allocate(type, SiteKind::Array, Range::of(bytes), 0)));
  }
  run_.recorder.obstruct(exception, Obstacle::NotInlinable, &method);
  return exception;
}

std::optional<Value> Intrinsics::run(const Method& method, Intrinsic intrinsic, Values arguments) {
  if (arguments.size() < least_arguments(intrinsic)) return std::nullopt;
  const bool is_on_temporary = !arguments.empty() && arguments.front().has_fresh_object();
  switch (intrinsic) {
    using enum Intrinsic;
    case Growth:
      if (is_on_temporary) return std::nullopt;
      [[fallthrough]];
    case Rare:
      if (profile_.has_run(method)) return std::nullopt;
      c2_.code.pass_trap();
      return run_.rare_paths.skip_rare_path() ? std::optional(run_.abandon()) : std::nullopt;
    case CapacityCheck: return is_on_temporary ? std::nullopt : std::optional(Value());
    case Pure: return run_.knowledge.unknown_result(method, taint_of(arguments));
    case Opaque: c2_.pass_call(); [[fallthrough]];
    case Leaf: return run_opaque(method, arguments, Obstacle::NotInlinable);
    case Bulk: return run_bulk(method, arguments);
    case BulkLoop: {
      const std::optional<Value> result = run_bulk(method, arguments);
      if (result) c2_.inliner.keep_loop();
      return result;
    }
    case Raw: return run_opaque(method, arguments, Obstacle::RawAccess);
    case ReturnsNull: return Value::null();
    case Lookup:
      return run_.job.is_initializer() ? std::optional(run_.knowledge.unknown_result(method, from_state))
                                       : std::nullopt;
    case IdentityHash: c2_.pass_call(); return run_opaque(method, arguments, Obstacle::IdentityHash);
    case GetClass: return class_of(arguments.front());
    case Clone: return clone(arguments.front());
    case CopyOf: return copy_as(arguments.back(), arguments.drop_back());
    case ArrayCopy:
      objects_.arrays.copy(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
      return Value();
    case NewArray: return new_array_of(arguments.front(), arguments.back());
    case NewBytes:
      return objects_.arrays.make(run_.knowledge.program.find(jdk::byte_array), arguments.back());
    case ComponentType:
    case EnumConstants:
    case Superclass:
      return reflect(intrinsic, arguments.front())
          .value_or(run_.knowledge.unknown_result(method, taint_of(arguments)));
    case NewEntry: return profile_.has_run(method) ? std::nullopt : new_entry(method, arguments);
    case Removal:
      if (!is_on_temporary) run_.rare_paths.note_removal();
      return std::nullopt;
    case ListAdd: add_to_list(method, arguments); return std::nullopt;
    case Box: return box(*method.owner, arguments.front());
    case StringHash: return Strings::hash_of(arguments.front());
    case BuilderStart:
    case BuilderWithCapacity:
    case BuilderAppend:
    case BuilderText: return run_builder_method(method, intrinsic, arguments);
    case StackTrace: return capture_stack_trace(method, arguments.front());
    default: return run_arithmetic(intrinsic, method, arguments);
  }
}

}  // namespace jescape::alloc_model::forecasting
