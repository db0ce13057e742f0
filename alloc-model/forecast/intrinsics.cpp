// What the methods in alloc-model/forecast/jdk_table.cpp do.
#include <bit>

#include "alloc-model/forecast/interpreter.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::c2 {
namespace {

namespace op = classfile::opcode;

constexpr std::uint32_t bulk_bytes = 150;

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

Range cached_range(const Class& box, const C2Rules& rules) {
  if (box.name.ends_with("Float") || box.name.ends_with("Double")) return {1, 0};
  return {INT8_MIN, box.name.ends_with("Integer") ? rules.largest_cached_integer : INT8_MAX};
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

std::optional<Value> hash_of_literal(const Value& string) {
  const Object* object = string.sole_object();
  if (!object || !object->contents ||
      std::cmp_not_equal(object->text.size(), object->contents->length.range.low))
    return std::nullopt;
  std::uint32_t hash = 0;
  for (const unsigned char letter : object->text) hash = hash * 31 + letter;
  return Value::number(Range::of(static_cast<std::int32_t>(hash)));
}

}  // namespace

Value Interpreter::keep_arguments(const Method& method, Values arguments, Obstacle obstacle) {
  ++safepoints_;
  // A hash is a loop or a call, and a loop that holds one is not unrolled.
  if (loop_ && (obstacle != Obstacle::BulkAccess || method.name.contains("ashCode")))
    trace_.scopes[loop_->scope].dissolved = false;
  for (const Value& argument : arguments) {
    for (const Object* object : argument.objects()) {
      const bool is_text = method.owner->package() == "java/lang" && obstacle == Obstacle::BulkAccess;
      obstruct(*object, {is_text ? Obstacle::StringContents : obstacle, here(), &method});
    }
  }
  if (obstacle != Obstacle::IdentityHash) forget(arguments);
  const Taint taint = taint_of(arguments);
  return knowledge_->unknown_result(method, taint != 0 ? taint : from_input);
}

Value Interpreter::box(const Method& method, const Value& value) {
  const Class& type = *method.owner;
  const Range cached = cached_range(type, rules());
  const bool is_cached = cached.contains(value.range) || type.name.ends_with("Byte");
  Object& object = is_cached ? long_lived(type, 1)
                             : new_instance(type, SiteKind::Box, !cached.within(value.range).is_empty());
  if (is_cached) object.is_many = true;
  std::ranges::fill(cells_of(object), value);
  Value result = Value::of(object);
  result.folded = true;
  result.taint = value.taint;
  return result;
}

Value Interpreter::class_of(const Value& value) {
  use(value, Use::Dispatch);
  Value result;
  for (const Object* object : value.objects()) {
    const Object& mirror = knowledge_->facts(*object->type).mirror;
    lattice_.join(result, Value::of(object->is_guess ? *mirror.summary : mirror), value.taint);
  }
  if (const Class* bound = value.bound()) {
    const Object& mirror = knowledge_->facts(*bound).mirror;
    lattice_.join(result, Value::of(bound->is_final() ? mirror : *mirror.summary));
  }
  result.depend_on(value);
  result.taint |= value.taint;
  return result;
}

/// Marks a new object as one whose exact class is unknown.
Value Interpreter::guess(const Value& made) {
  for (const Object* object : made.objects())
    if (object->is_fresh()) lattice_.own(*object).is_guess = lattice_.own(*object->summary).is_guess = true;
  return made;
}

Value Interpreter::copy_as(const Value& mirror, Values arguments) {
  const Class* type = mirrored_by(mirror);
  const Value from = arguments.size() > 2 ? arguments[1] : Value::constant(0);
  Value length = arguments.back();
  length.range = evaluate(op::isub, ir::Type::Int, length.range, from.range);
  length.depend_on(from);
  if (type && type->is_array()) return copy_of(*type, arguments.front(), from, length, false);
  return guess(copy_of(knowledge_->program.array_of(knowledge_->object_class), arguments.front(), from,
                       length, false));
}

Value Interpreter::new_array_of(const Value& element, const Value& length) {
  if (const Class* type = mirrored_by(element)) return new_array(knowledge_->program.array_of(*type), length);
  if (const Object* primitive = element.sole_object();
      primitive && primitive->contents && primitive->contents->mirrored)
    return new_array(*primitive->contents->mirrored, length);
  // The size of an element is unknown too.
  record({.kind = Event::Kind::Unknown, .doubt = make_doubt(Doubt::Kind::UnknownCode)});
  const Value array = guess(new_array(knowledge_->program.array_of(knowledge_->object_class), length));
  obstruct(array, Obstacle::BulkAccess);
  return array;
}

Value Interpreter::component_type(const Method& method, const Value& mirror) {
  const Class* array = mirrored_by(mirror);
  if (!array || !array->is_array()) return knowledge_->unknown_result(method, mirror.taint);
  if (array->element) return Value::of(knowledge_->facts(*array->element).mirror);
  const Object& of_array = *mirror.sole_object();
  return Value::of(lattice_.make(
      {.type = of_array.type, .is_many = true, .contents = &of_array, .summary = of_array.summary}));
}

Value Interpreter::enum_constants(const Method& method, const Value& mirror) {
  if (const Class* type = mirrored_by(mirror)) {
    for (const Field& field : type->fields) {
      if (!field.is_static() || !field.has(classfile::access::synthetic) || !field.name.ends_with("$VALUES"))
        continue;
      if (const Value values = get_static(field); values.may_be_object()) return values;
    }
  }
  return knowledge_->unknown_result(method, mirror.taint);
}

/// The arguments are the map, the hash and the key.
std::optional<Value> Interpreter::new_entry(const Method& method, Values arguments) {
  if (arguments[0].has_fresh_object() || arguments[2].has_fresh_object() || !skips_new_entries_)
    return std::nullopt;
  skipped_entry_ = true;
  if (!arguments[2].bound()) return abandon();
  record({.kind = Event::Kind::Unknown, .doubt = make_doubt(Doubt::Kind::LongLivedState)});
  return knowledge_->unknown_result(method, from_state);
}

Value Interpreter::clone(const Value& original) {
  if (!original.may_be_object()) return contradict();
  const Class* type = original.bound() ? original.bound() : original.objects().front()->type;
  const bool is_known = original.sole_object() ? !original.sole_object()->is_guess
                                               : original.object_count == 0 && type->is_final();
  if (type->is_array()) {
    const Value copy = copy_of(*type, original, Value::constant(0), array_length(original), true);
    return is_known ? copy : guess(copy);
  }
  llvm::SmallVector<Value, 8> values;
  const llvm::ArrayRef<const Field*> fields = knowledge_->facts(*type).fields;
  for (const Field* field : fields) values.push_back(get_field(original, *field));
  const Value copy = Value::of(new_instance(*type, SiteKind::New));
  for (const auto [field, value] : llvm::zip(fields, values)) put_field(copy, *field, value);
  return is_known ? copy : guess(copy);
}

/// The arrays that hold up to 32 frames (classfile/javaClasses.cpp, BacktraceBuilder).
void Interpreter::capture_stack_trace(const Value& exception) {
  constexpr int frames = 32;
  const std::array<std::pair<llvm::StringRef, int>, 5> arrays{
      {{"[Ljava/lang/Object;", rules().backtrace_slots},
       {"[S", frames},
       {"[I", frames},
       {"[Ljava/lang/Class;", frames},
       {"[J", frames}}};
  for (const auto& [name, length] : arrays) {
    const Class& type = knowledge_->program.find(name);
    const auto bytes = static_cast<std::int64_t>(knowledge_->layout.array_bytes(type, length));
    store_into(exception, Value::of(allocate(type, SiteKind::Array, Range::of(bytes), 0)));
  }
}

/// Nothing if the method's bytecode is to run after all.
std::optional<Value> Interpreter::run_intrinsic(const Method& method, Intrinsic intrinsic, Values arguments) {
  if (arguments.size() < least_arguments(intrinsic)) return std::nullopt;
  const bool is_on_temporary = !arguments.empty() && arguments.front().has_fresh_object();
  switch (intrinsic) {
    using enum Intrinsic;
    case Growth:
      if (is_on_temporary) return std::nullopt;
      [[fallthrough]];
    case Rare:
      if (!skips_rare_paths_) return std::nullopt;
      skipped_rare_path_ = true;
      return abandon();
    case CapacityCheck: return is_on_temporary ? std::nullopt : std::optional(Value());
    case Pure: return knowledge_->unknown_result(method, taint_of(arguments));
    case Opaque: return keep_arguments(method, arguments, Obstacle::NotInlinable);
    case Bulk:
      // An initialiser's tables and constants are worth computing.
      if (initialized_ && !is_tired()) return std::nullopt;
      code_bytes_ += !loop_ || !loop_->repeats ? bulk_bytes : 0;
      return keep_arguments(method, arguments, Obstacle::BulkAccess);
    case Raw: return keep_arguments(method, arguments, Obstacle::RawAccess);
    case ReturnsNull: return Value::null();
    case IdentityHash: return keep_arguments(method, arguments, Obstacle::IdentityHash);
    case GetClass: return class_of(arguments.front());
    case Clone: return clone(arguments.front());
    case CopyOf: return copy_as(arguments.back(), arguments.drop_back());
    case ArrayCopy:
      copy_elements(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
      return Value();
    case NewArray: return new_array_of(arguments.front(), arguments.back());
    case NewBytes: return new_array(knowledge_->program.find("[B"), arguments.back());
    case ComponentType: return component_type(method, arguments.front());
    case EnumConstants: return enum_constants(method, arguments.front());
    case Superclass: {
      const Class* type = mirrored_by(arguments.front());
      if (!type || !type->super || type->is_interface())
        return knowledge_->unknown_result(method, taint_of(arguments));
      return Value::of(knowledge_->facts(*type->super).mirror);
    }
    case NewEntry: return new_entry(method, arguments);
    case Removal: saw_removal_ |= !is_on_temporary; return std::nullopt;
    case ListAdd:
      // The JDK's start-up has called `grow`, but too seldom for it to be inlined, unless this list calls it
      // too.
      for (const Object* array : arguments[2].objects())
        if (array->is_fresh() && trace_.nodes[array->node].place.method->is_constructor() &&
            arguments[3].range.high < array->length.range.low)
          for (const Object* list : arguments.front().objects())
            obstruct(*list, {Obstacle::NotInlinable, here(),
                             method.owner->declared_method("grow", "()[Ljava/lang/Object;")});
      return std::nullopt;
    case Box: return box(method, arguments.front());
    case StringHash: return hash_of_literal(arguments.front());
    case BuilderMethod: return run_builder_method(method, arguments);
    case StackTrace:
      capture_stack_trace(arguments.front());
      for (const Object* object : arguments.front().objects())
        obstruct(*object, {Obstacle::NotInlinable, here(), &method});
      return arguments.front();
    default: {
      Value result = Value::number(
          compute(intrinsic, method, arguments.front().range, arguments.back().range), taint_of(arguments));
      result.folded = result.range.is_exact();
      for (const Value& argument : arguments) result.depend_on(argument);
      return result;
    }
  }
}

}  // namespace jescape::alloc_model::c2
