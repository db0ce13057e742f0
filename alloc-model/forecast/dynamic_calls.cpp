// What `invokedynamic` links to, and the chains of appends that C2 treats like a concatenation.
#include "alloc-model/forecast/interpreter.h"
#include "classfile/descriptor.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::c2 {
namespace {

using classfile::Constant;
using classfile::DynamicCall;

/// In the recipe of a concatenation.
constexpr char argument_tag = '\1', constant_tag = '\2';

/// Modified UTF-8 has one leading byte for each UTF-16 unit.
Range length_of(llvm::StringRef text) {
  return Range::of(llvm::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

Range plus(Range left, Range right) { return evaluate(classfile::opcode::iadd, ir::Type::Int, left, right); }

}  // namespace

Value Interpreter::literal(llvm::StringRef text) {
  const Object*& known = literals_[text];
  if (known) return Value::of(*known);
  Object& string = lattice_.make({.type = &knowledge_->string_class,
                                  .is_literal = true,
                                  .text = text,
                                  .summary = &knowledge_->facts(knowledge_->string_class).any});
  if (knowledge_->string_value) {
    const Class& type = *knowledge_->unknown(*knowledge_->string_value, 0).bound();
    string.contents = &lattice_.make({.type = &type,
                                      .is_literal = true,
                                      .length = Value::constant(length_of(text).low),
                                      .text = text,
                                      .summary = &knowledge_->facts(type).any});
  }
  return Value::of(*(known = &string));
}

/// How many characters it adds to a string. For an object or a float, that takes a call.
Range Interpreter::printed_length(const Value& value, llvm::StringRef descriptor) {
  switch (descriptor.front()) {
    case 'Z': return {value.range.high > 0 ? 4 : 5, value.range.low > 0 ? 4 : 5};
    case 'C': return Range::of(1);
    case 'F':
    case 'D':
      record({.kind = Event::Kind::Unknown, .doubt = make_doubt(Doubt::Kind::UnknownCode)});
      return any_length;
    case 'L':
    case '[': break;
    default: return decimal_length(value.range);
  }
  constexpr Range null_length = Range::of(4);
  if (!value.may_be_object() || !knowledge_->string_value) return null_length;

  const Value text = descriptor == "Ljava/lang/String;"
                         ? value
                         : call_by_name("java/lang/Object", "toString", "()Ljava/lang/String;", value);
  if (!path_.live || !text.may_be_object()) return null_length;
  const Value contents = get_field(text, *knowledge_->string_value);
  if (!contents.may_be_object()) return null_length;
  obstruct(contents, Obstacle::StringContents);
  const Range length = array_length(contents).range;
  return value.may_be_null || text.may_be_null ? length.hull(null_length) : length;
}

Value Interpreter::new_string(Range length) {
  if (!path_.live || !knowledge_->string_value) return abandon();
  const Field& field = *knowledge_->string_value;
  const Value contents =
      new_array(*knowledge_->unknown(field, 0).bound(), Value::number(length, from_input), SiteKind::Concat);
  if (!path_.live) return {};
  obstruct(contents, Obstacle::StringContents);
  forget(contents);
  Value string = Value::of(new_instance(knowledge_->string_class, SiteKind::Concat));
  put_field(string, field, contents);
  return string;
}

Value Interpreter::concatenate(const DynamicCall& call, Values arguments) {
  Range length = Range::of(0);
  for (const auto [index, constant] : llvm::enumerate(call.arguments)) {
    const auto tags = index > 0 ? 0 : constant.text.count(argument_tag) + constant.text.count(constant_tag);
    length = plus(length, Range::of(length_of(constant.text).low - static_cast<std::int64_t>(tags)));
  }
  for (const auto [value, type] : llvm::zip(arguments, classfile::parameter_types(call.descriptor)))
    if (path_.live) length = plus(length, printed_length(value, type));
  return new_string(length);
}

std::optional<Value> Interpreter::run_builder_method(const Method& method, Values arguments) {
  const Object* builder = arguments.front().sole_object();
  if (!builder || !builder->is_fused) {
    // The JDK's own start-up has run the growth and the wide paths of `append`, which stay calls.
    if (method.name == "append" && !rules().replaces_builders)
      obstruct(arguments.front(), Obstacle::StringContents);
    return std::nullopt;
  }
  if (cells_of(*builder).empty()) return knowledge_->unknown_result(method, from_input);
  if (method.name == "toString") return new_string(cells_of(*builder).front().range);
  if (arguments.size() > 1 && method.descriptor != "(I)V") {
    const Range added =
        printed_length(arguments.back(), classfile::parameter_types(method.descriptor).back());
    if (!path_.live) return Value();
    Value& length = cells_of(*builder).front();
    length = Value::number(plus(length.range, added));
  }
  return arguments.front();
}

Value Interpreter::run_record_method(const DynamicCall& call, Values arguments) {
  const Value self = arguments.front();
  const bool compares = call.name == "equals" && arguments.size() == 2;
  if (compares && instance_of(arguments.back(), *call.host).range.high == 0) return Value::constant(0);
  const Value other = compares ? cast(arguments.back(), *call.host) : Value();
  // `Name[a=1, b=2]`, where the simple name follows the last `/` or `$`.
  Range length = length_of(call.host->name.substr(call.host->name.find_last_of("/$") + 1));
  Taint taint = taint_of(arguments);
  for (const Field* field : knowledge_->facts(*call.host).fields) {
    if (!path_.live) return {};
    const Value value = get_field(self, *field);
    taint |= value.taint;
    if (call.name == "toString") {
      length = plus(plus(length, Range::of(length_of(field->name).low + 3)),
                    printed_length(value, field->descriptor));
    } else if (compares) {
      const std::array pair{value, get_field(other, *field)};
      taint |= pair.back().taint;
      if (field->is_reference() && path_.live)
        call_by_name("java/util/Objects", "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z", pair);
    } else if (value.may_be_object()) {
      call_by_name("java/lang/Object", "hashCode", "()I", value);
    }
  }
  if (call.name != "toString") return knowledge_->unknown(classfile::return_type(call.descriptor), taint);
  // JDK 17 goes through String.format, whose garbage is not followed.
  if (rules().jdk < 21) record({.kind = Event::Kind::Unknown, .doubt = make_doubt(Doubt::Kind::UnknownCode)});
  return new_string(length);
}

Value Interpreter::switch_on_type(const DynamicCall& call, Values arguments) {
  const Value& subject = arguments.front();
  Range cases{subject.may_be_null ? -1 : INT32_MAX, -1};
  std::int64_t index = std::max<std::int64_t>(arguments.back().range.low, 0);
  for (; index < std::ssize(call.arguments); ++index) {
    const Constant& label = call.arguments[index];
    const Range matches = label.kind == Constant::Kind::Class
                              ? instance_of(subject, knowledge_->program.find(label.text)).range
                              : Range{0, 1};
    if (matches.low == 1 && index >= arguments.back().range.high) break;
    if (matches.high == 1) cases = cases.hull(Range::of(index));
  }
  return Value::number(cases.hull(Range::of(std::min<std::int64_t>(index, INT32_MAX))), subject.taint);
}

Value Interpreter::invoke_dynamic(const DynamicCall& call, Values arguments) {
  const bool gives_object = classfile::is_reference_type(classfile::return_type(call.descriptor));
  const bool takes_object = !arguments.empty() && arguments.front().is_reference();
  if (call.kind == DynamicCall::Kind::Lambda && gives_object) {
    const Class& type = knowledge_->program.lambda_class(call);
    Value lambda =
        Value::of(arguments.empty() ? knowledge_->facts(type).any : new_instance(type, SiteKind::Lambda));
    lambda.folded = true;
    for (const auto [field, value] : llvm::zip(type.fields, arguments)) put_field(lambda, field, value);
    return lambda;
  }
  if (call.kind == DynamicCall::Kind::Concat && gives_object) return concatenate(call, arguments);
  if (call.kind == DynamicCall::Kind::RecordMethod && takes_object &&
      gives_object == (call.name == "toString"))
    return run_record_method(call, arguments);
  if (call.kind == DynamicCall::Kind::PatternSwitch && takes_object && !gives_object &&
      !arguments.back().is_reference())
    return switch_on_type(call, arguments);
  return call_unknown(Doubt::Kind::UnknownCode, knowledge_->program.resolve_method(*call.bootstrap),
                      arguments, call.descriptor);
}

}  // namespace jescape::alloc_model::c2
