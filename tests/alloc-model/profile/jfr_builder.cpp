#include "tests/alloc-model/profile/jfr_builder.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace jescape::alloc_model {
namespace {

using llvm::StringRef;

/// A name, then `field:type`, where `@` marks a constant and `[]` an array.
constexpr StringRef types[] = {
    "long",
    "java.lang.String",
    "Group name:java.lang.String",
    "Thread group:@Group virtual:long",
    "Class name:java.lang.String",
    "Method type:@Class name:java.lang.String descriptor:java.lang.String",
    "FrameType description:java.lang.String",
    "Frame method:@Method lineNumber:long bytecodeIndex:long type:@FrameType",
    "Stack frames:[]Frame",
    "jdk.ActiveSetting startTime:long id:long name:java.lang.String value:java.lang.String",
    "jdk.JVMInformation startTime:long jvmVersion:java.lang.String jvmArguments:java.lang.String",
    "jdk.CPUInformation startTime:long hwThreads:long",
    "jdk.ThreadAllocationStatistics startTime:long thread:@Thread allocated:long",
    ("jdk.ObjectAllocationSample startTime:long eventThread:@Thread stackTrace:@Stack objectClass:@Class "
     "weight:long"),
    ("jdk.ObjectAllocationInNewTLAB startTime:long eventThread:@Thread stackTrace:@Stack objectClass:@Class "
     "allocationSize:long tlabSize:long"),
};
constexpr std::uint64_t metadata_event = 0, checkpoint_event = 1, first_type = 2;

std::uint64_t id_of(StringRef name) {
  return first_type +
         (llvm::find_if(types, [&](StringRef type) { return type.split(' ').first == name; }) - types);
}

std::string encode(const std::vector<JfrBuilder::Field>& fields) {
  std::string bytes;
  for (const JfrBuilder::Field& field : fields) {
    const std::string* text = std::get_if<std::string>(&field);
    if (text) bytes += '\3';
    std::uint64_t value = text ? text->size() : std::get<std::uint64_t>(field);
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
    if (text) bytes += *text;
  }
  return bytes;
}

/// The size counts itself, so it is written in three bytes whatever its value.
std::string with_size(const std::string& body) {
  const std::size_t size = body.size() + 3;
  return std::string{static_cast<char>(size | 0x80), static_cast<char>(size >> 7 | 0x80),
                     static_cast<char>(size >> 14)} +
         body;
}

std::string metadata() {
  std::vector<JfrBuilder::Field> strings, tree;
  auto element = [&](const std::vector<std::string>& tag_and_attributes, std::uint64_t children) {
    for (const std::string& text : tag_and_attributes) {
      tree.emplace_back(strings.size());
      strings.emplace_back(text);
      if (&text == tag_and_attributes.data()) tree.emplace_back(tag_and_attributes.size() / 2);
    }
    tree.emplace_back(children);
  };
  element({"root"}, std::size(types));
  for (const StringRef type : types) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(type, words);
    element({"class", "name", words[0].str(), "id", std::to_string(id_of(words[0]))}, words.size() - 1);
    for (const StringRef field : llvm::drop_begin(words)) {
      auto [name, target] = field.split(':');
      const bool is_constant = target.consume_front("@"), is_array = target.consume_front("[]");
      element({"field", "name", name.str(), "class", std::to_string(id_of(target)), "constantPool",
               is_constant ? "true" : "false", "dimension", is_array ? "1" : "0"},
              0);
    }
  }
  return with_size(encode({metadata_event, 0U, 0U, 0U, strings.size()}) + encode(strings) + encode(tree));
}

}  // namespace

std::uint64_t JfrBuilder::constant(const std::string& type, const std::vector<Field>& fields) {
  std::vector<std::string>& pool = pools_[id_of(type)];
  pool.push_back(encode({pool.size() + 1}) + encode(fields));
  return pool.size();
}

std::uint64_t JfrBuilder::thread(const std::string& group, bool is_virtual) {
  return constant("Thread", {constant("Group", {group}), is_virtual ? 1U : 0U});
}

std::uint64_t JfrBuilder::class_named(const std::string& name) { return constant("Class", {name}); }

std::uint64_t JfrBuilder::stack(const std::vector<Frame>& innermost_first) {
  std::vector<Field> fields = {innermost_first.size()};
  for (const auto& [class_name, name, descriptor, kind] : innermost_first)
    fields.insert(fields.end(), {constant("Method", {class_named(class_name), name, descriptor}), 0U, 0U,
                                 constant("FrameType", {kind})});
  return constant("Stack", fields);
}

void JfrBuilder::event(const std::string& name, std::uint64_t millisecond, const std::vector<Field>& fields) {
  events_ += with_size(encode({id_of("jdk." + name), millisecond}) + encode(fields));
}

void JfrBuilder::setting(const std::string& event_name, const std::string& name, const std::string& value) {
  event("ActiveSetting", 0, {id_of("jdk." + event_name), name, value});
}

std::string JfrBuilder::bytes() const {
  std::string constants = encode({checkpoint_event, 0U, 0U, 0U, 0U, pools_.size()});
  for (const auto& [type, pool] : pools_) constants += encode({type, pool.size()}) + llvm::join(pool, "");
  const std::string body = metadata() + events_ + with_size(constants);
  constexpr std::uint64_t header_size = 68, nanoseconds = 1'000'000'000, ticks_per_second = 1000;
  std::string header("FLR\0\0\2\0\0", 8);
  for (const std::uint64_t field : std::initializer_list<std::uint64_t>{
           header_size + body.size(), 0, header_size, 0, nanoseconds, 0, ticks_per_second}) {
    for (int shift = 56; shift >= 0; shift -= 8) header += static_cast<char>(field >> shift);
  }
  return header + std::string("\0\0\0\1", 4) + body;
}

}  // namespace jescape::alloc_model
