// What the methods in alloc-model/forecast/jdk_table.cpp do.
#include <bit>

#include "alloc-model/forecast/interpreter.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::c2 {
namespace {

namespace op = classfile::opcode;

constexpr std::uint32_t bulk_bytes = 150;

Range leading_zeros(Range value, std::int64_t bits) {
  const auto count = [&](std::int64_t number) -> std::int64_t { return number < 0 ? 0 : bits - std::bit_width(static_cast<std::uint64_t>(number)); };
  return {value.low < 0 ? 0 : count(value.high), value.high < 0 ? 0 : count(std::max<std::int64_t>(value.low, 0))};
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

std::optional<Value> hash_of_literal(const Value& string) {
  const Object* object = string.sole_object();
  if (!object || !object->contents || std::cmp_not_equal(object->text.size(), object->contents->length.range.low))
    return std::nullopt;
  std::uint32_t hash = 0;
  for (const unsigned char letter : object->text) hash = hash * 31 + letter;
  return Value::number(Range::of(static_cast<std::int32_t>(hash)));
}

}  // namespace

Value Interpreter::keep_arguments(const Method& method, Values arguments, Obstacle obstacle) {
  ++safepoints_;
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
  Object& object = is_cached ? long_lived(type, 1) : new_instance(type, SiteKind::Box, !cached.within(value.range).is_empty());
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
  for (const Object* object : value.objects())
    lattice_.join(result, Value::of(knowledge_->facts(*object->type).mirror), value.taint);
  if (const Class* bound = value.bound()) {
    const Object& mirror = knowledge_->facts(*bound).mirror;
    lattice_.join(result, Value::of(bound->is_final() ? mirror : *mirror.summary));
  }
  result.depend_on(value);
  result.taint |= value.taint;
  return result;
}

/// The array class that a java.lang.Class stands for, or whose elements it stands for. All arrays of
/// references have one layout, so `Object[]` serves where it is unknown.
const Class& Interpreter::array_class(const Value& mirror, bool of_elements) {
  const Class* type = mirror.sole_object() ? mirror.sole_object()->mirrored : nullptr;
  if (type && !of_elements && type->is_array()) return *type;
  return knowledge_->program.array_of(type && of_elements ? *type : knowledge_->object_class);
}

Value Interpreter::clone(const Value& original) {
  const Class* type = original.bound() ? original.bound() : original.objects().front()->type;
  if (type->is_array()) return copy_of(*type, original, Value::constant(0), array_length(original), true);
  llvm::SmallVector<Value, 8> values;
  const llvm::ArrayRef<const Field*> fields = knowledge_->facts(*type).fields;
  for (const Field* field : fields) values.push_back(get_field(original, *field));
  const Value copy = Value::of(new_instance(*type, SiteKind::New));
  for (const auto [field, value] : llvm::zip(fields, values)) put_field(copy, *field, value);
  return copy;
}

/// The arrays that hold up to 32 frames (classfile/javaClasses.cpp, BacktraceBuilder).
void Interpreter::capture_stack_trace(const Value& exception) {
  constexpr int frames = 32;
  const std::array<std::pair<llvm::StringRef, int>, 5> arrays{
      {{"[Ljava/lang/Object;", rules().backtrace_slots}, {"[S", frames}, {"[I", frames}, {"[Ljava/lang/Class;", frames}, {"[J", frames}}};
  for (const auto& [name, length] : arrays) {
    const Class& type = knowledge_->program.find(name);
    const auto bytes = static_cast<std::int64_t>(knowledge_->layout.array_bytes(type, length));
    store_into(exception, Value::of(allocate(type, SiteKind::Array, Range::of(bytes), 0)));
  }
}

/// Nothing if the method's bytecode is to run after all.
std::optional<Value> Interpreter::run_intrinsic(const Method& method, Intrinsic intrinsic, Values arguments) {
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
    case CopyOf: {
      const Value from = arguments.size() > 3 ? arguments[1] : Value::constant(0);
      Value length = arguments[arguments.size() - 2];
      length.range = evaluate(op::isub, ir::Type::Int, length.range, from.range);
      length.depend_on(from);
      return copy_of(array_class(arguments.back(), false), arguments.front(), from, length, false);
    }
    case ArrayCopy:
      copy_elements(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]);
      return Value();
    case NewArray: return new_array(array_class(arguments.front(), true), arguments.back());
    case NewBytes: return new_array(knowledge_->program.find("[B"), arguments.back());
    case ComponentType: {
      const Class* element = arguments.front().sole_object() && arguments.front().sole_object()->mirrored
                                 ? arguments.front().sole_object()->mirrored->element : nullptr;
      return element ? Value::of(knowledge_->facts(*element).mirror) : knowledge_->unknown_result(method, taint_of(arguments));
    }
    case Box: return box(method, arguments.front());
    case StringHash: return hash_of_literal(arguments.front());
    case BuilderMethod: return run_builder_method(method, arguments);
    case StackTrace:
      capture_stack_trace(arguments.front());
      for (const Object* object : arguments.front().objects()) obstruct(*object, {Obstacle::NotInlinable, here(), &method});
      return arguments.front();
    default: {
      Value result = Value::number(compute(intrinsic, method, arguments.front().range, arguments.back().range), taint_of(arguments));
      result.folded = result.range.is_exact();
      for (const Value& argument : arguments) result.depend_on(argument);
      return result;
    }
  }
}

}  // namespace jescape::alloc_model::c2
