#include "alloc-model/forecast/interpreter/dynamic_calls.h"

#include "classfile/descriptor.h"
#include "ir/wording.h"

namespace jescape::alloc_model::forecasting {
namespace {

using classfile::Constant;
using classfile::DynamicCall;

/// In the recipe of a concatenation.
constexpr char argument_tag = '\1', constant_tag = '\2';

}  // namespace

Range DynamicCalls::printed_length(const Value& value, llvm::StringRef descriptor) {
  switch (descriptor.front()) {
    case 'Z': return {value.range.high > 0 ? 4 : 5, value.range.low > 0 ? 4 : 5};
    case 'C': return Range::of(1);
    case 'F':
    case 'D': run_.recorder.record_unknown(Doubt::Kind::UnknownCode); return any_length;
    case 'L':
    case '[': break;
    default: return decimal_length(value.range);
  }
  constexpr Range null_length = Range::of(4);
  if (!value.may_be_object()) return null_length;
  const Value text =
      descriptor == jdk::string_descriptor ? value : calls_.invoke(jdk::object_to_string, value);
  const std::optional<Range> length = objects_.strings.consume(text);
  if (!length) return null_length;
  return value.may_be_null || text.may_be_null ? length->hull(null_length) : *length;
}

Value DynamicCalls::make_lambda(const DynamicCall& call, Values arguments) {
  const Class& type = run_.knowledge.program.lambda_class(call);
  Value lambda = Value::of(arguments.empty() ? run_.knowledge.facts(type).any
                                             : objects_.heap.new_instance(type, analysis::SiteKind::Lambda));
  lambda.folded = true;
  for (const auto [field, value] : llvm::zip(type.fields, arguments))
    objects_.heap.put_field(lambda, field, value);
  return lambda;
}

Value DynamicCalls::concatenate(const DynamicCall& call, Values arguments) {
  Range length = Range::of(0);
  const Constant* wording = ir::wording_of(*run_.cursor.frame().function, run_.cursor.frame().current());
  for (const auto [index, constant] : llvm::enumerate(call.arguments)) {
    const llvm::StringRef text = &constant == wording ? usual_message : constant.text;
    const auto tags = index > 0 ? 0 : text.count(argument_tag) + text.count(constant_tag);
    length = plus(length, Range::of(text_length(text).low - static_cast<std::int64_t>(tags)));
  }
  for (const auto [value, type] : llvm::zip(arguments, classfile::parameter_types(call.descriptor)))
    if (run_.path.live) length = plus(length, printed_length(value, type));
  return objects_.strings.make(length, taint_of(arguments));
}

Value DynamicCalls::run_record_method(const DynamicCall& call, Values arguments) {
  const Value self = arguments.front();
  const bool prints = call.name == jdk::object_to_string.name;
  const bool compares = call.name == jdk::objects_equals.name && arguments.size() == 2;
  if (compares && conditions_.instance_of(arguments.back(), *call.host).range.high == 0)
    return Value::constant(0);
  const Value other = compares ? conditions_.cast(arguments.back(), *call.host) : Value();
  // `Name[a=1, b=2]`, where the simple name follows the last `/` or `$`.
  Range length = text_length(call.host->name.substr(call.host->name.find_last_of("/$") + 1));
  Taint taint = taint_of(arguments);
  for (const Field* field : run_.knowledge.facts(*call.host).fields) {
    if (!run_.path.live) return {};
    const Value value = objects_.heap.get_field(self, *field);
    taint |= value.taint;
    if (prints) {
      length = plus(plus(length, Range::of(text_length(field->name).low + 3)),
                    printed_length(value, field->descriptor));
    } else if (compares) {
      const std::array pair{value, objects_.heap.get_field(other, *field)};
      taint |= pair.back().taint;
      if (field->is_reference() && run_.path.live) calls_.invoke(jdk::objects_equals, pair);
    } else if (value.may_be_object()) {
      calls_.invoke(jdk::object_hash_code, value);
    }
  }
  if (!prints) return run_.knowledge.unknown(classfile::return_type(call.descriptor), taint);
  if (jdk::formats_records(run_.rules.jdk)) run_.recorder.record_unknown(Doubt::Kind::UnknownCode);
  return objects_.strings.make(length, taint);
}

Value DynamicCalls::switch_on_type(const DynamicCall& call, Values arguments) {
  const Value& subject = arguments.front();
  Range cases{subject.may_be_null ? -1 : INT32_MAX, -1};
  std::int64_t index = std::max<std::int64_t>(arguments.back().range.low, 0);
  for (; index < std::ssize(call.arguments); ++index) {
    const Constant& label = call.arguments[index];
    const Range matches =
        label.kind == Constant::Kind::Class
            ? conditions_.instance_of(subject, run_.knowledge.program.find(label.text)).range
            : Range{0, 1};
    if (matches.low == 1 && index >= arguments.back().range.high) break;
    if (matches.high == 1) cases = cases.hull(Range::of(index));
  }
  return Value::number(cases.hull(Range::of(std::min<std::int64_t>(index, INT32_MAX))), subject.taint);
}

Value DynamicCalls::invoke(const DynamicCall& call, Values arguments) {
  const bool gives_object = classfile::is_reference_type(classfile::return_type(call.descriptor));
  const bool takes_object = !arguments.empty() && arguments.front().is_reference();
  if (call.kind == DynamicCall::Kind::Lambda && gives_object) return make_lambda(call, arguments);
  if (call.kind == DynamicCall::Kind::Concat && gives_object) return concatenate(call, arguments);
  if (call.kind == DynamicCall::Kind::RecordMethod && takes_object &&
      gives_object == (call.name == jdk::object_to_string.name))
    return run_record_method(call, arguments);
  if (call.kind == DynamicCall::Kind::PatternSwitch && takes_object && !gives_object &&
      !arguments.back().is_reference())
    return switch_on_type(call, arguments);
  return calls_.invoke_unknown(Doubt::Kind::UnknownCode,
                               run_.knowledge.program.resolve_method(*call.bootstrap), arguments,
                               call.descriptor);
}

}  // namespace jescape::alloc_model::forecasting
