#include "alloc-model/forecast/objects/strings.h"

namespace jescape::alloc_model::forecasting {

Range text_length(llvm::StringRef text) {
  return Range::of(llvm::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

Value Strings::literal(llvm::StringRef text) {
  const Object*& known = literals_[text];
  if (known) return Value::of(*known);
  const auto make_constant = [&](const Class& type) -> Object& {
    return run_.lattice.make(
        {.type = &type, .is_literal = true, .text = text, .summary = &run_.knowledge.facts(type).any});
  };
  Object& string = make_constant(run_.knowledge.string_class);
  if (run_.knowledge.string_value) {
    Object& contents = make_constant(contents_class());
    contents.length = Value::constant(text_length(text).low);
    string.contents = &contents;
  }
  return Value::of(*(known = &string));
}

Value Strings::make(Range length, Taint taint) {
  if (!run_.path.live || !run_.knowledge.string_value) return run_.abandon();
  const Value contents =
      arrays_.make(contents_class(), Value::number(length, taint | from_input), analysis::SiteKind::Concat);
  if (!run_.path.live) return {};
  run_.recorder.obstruct(contents, Obstacle::StringContents);
  heap_.forget(contents);
  const Value string = Value::of(heap_.new_instance(run_.knowledge.string_class, analysis::SiteKind::Concat));
  heap_.put_field(string, *run_.knowledge.string_value, contents);
  return string;
}

std::optional<Range> Strings::consume(const Value& string) {
  if (!run_.path.live || !string.may_be_object() || !run_.knowledge.string_value) return std::nullopt;
  const Value contents = heap_.get_field(string, *run_.knowledge.string_value);
  if (!contents.may_be_object()) return std::nullopt;
  run_.recorder.obstruct(contents, Obstacle::StringContents);
  return arrays_.length_of(contents).range;
}

std::optional<Value> Strings::hash_of(const Value& string) {
  const Object* object = string.sole_object();
  if (!object || !object->contents ||
      std::cmp_not_equal(object->text.size(), object->contents->length.range.low))
    return std::nullopt;
  std::uint32_t hash = 0;
  for (const unsigned char letter : object->text) hash = hash * 31 + letter;
  return Value::number(Range::of(static_cast<std::int32_t>(hash)));
}

}  // namespace jescape::alloc_model::forecasting
