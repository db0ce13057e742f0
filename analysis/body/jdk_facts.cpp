#include "analysis/body/jdk_facts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "classfile/descriptor.h"
#include "classfile/nest.h"
#include "ir/boxes.h"

namespace jescape::analysis::jdk {
namespace {

bool extends(const classfile::Class& type, llvm::StringRef ancestor) {
  const classfile::Class* at = &type;
  while (at && at->name != ancestor) at = at->super;
  return at != nullptr;
}

/// Or primitives.
bool takes_only_text(llvm::StringRef descriptor) {
  return llvm::all_of(classfile::parameter_types(descriptor),
                      [](llvm::StringRef type) { return type.size() == 1 || type == "Ljava/lang/String;"; });
}

}  // namespace

bool is_boxing(const classfile::MemberRef& called) {
  const ir::Box* box = called.name == "valueOf" ? ir::find_box(called.owner) : nullptr;
  return box && called.owner == box->class_name && called.descriptor == box->value_of_descriptor;
}

bool clones_own_class(const classfile::Method& clone) {
  const classfile::Class& owner = *clone.owner;
  return owner.name == object_class || (owner.package() == "java/util" && owner.name.ends_with("Map"));
}

const classfile::Field* contents_of(const classfile::Class& string) {
  const auto* found =
      llvm::find_if(string.fields, [](const classfile::Field& field) { return field.name == "value"; });
  return found == string.fields.end() ? nullptr : found;
}

bool may_reuse_contents(const classfile::DynamicCall& concatenation) {
  // In a recipe, these two characters stand for the parts. Any other is text.
  return concatenation.arguments.empty() ||
         concatenation.arguments.front().text.find_first_not_of("\1\2") == llvm::StringRef::npos;
}

bool is_set_natively(const classfile::Field& field) { return field.owner->name == "java/lang/System"; }

bool is_trusted(const classfile::Class& type) {
  return type.name.starts_with("sun/") || type.name.starts_with("java/util/stream/");
}

bool adapts_container(const classfile::Class& type) {
  return extends(type, "java/util/HashMap") || extends(type, "java/io/ByteArrayOutputStream") ||
         extends(type, "java/io/ByteArrayInputStream");
}

bool names_own_charset(const classfile::Constant& constant) {
  static constexpr llvm::StringLiteral names[] = {"UTF-8",  "UTF8",     "US-ASCII", "ISO-8859-1",
                                                  "UTF-16", "UTF-16BE", "UTF-16LE"};
  return constant.kind == classfile::Constant::Kind::String &&
         llvm::any_of(names, [&](llvm::StringRef name) { return constant.text.equals_insensitive(name); });
}

bool is_foreign_exception(const classfile::Class& type) {
  return !is_jdk(type) && !type.incomplete && extends(type, "java/lang/Exception");
}

bool overrides_stack_trace(const classfile::Class& type) {
  for (const classfile::Class* at = &type; at && !is_java_api(*at); at = at->super) {
    if (at->is_missing() || at->declared_method("fillInStackTrace", "()Ljava/lang/Throwable;")) return true;
  }
  return false;
}

bool calls_nothing_back(const classfile::Method& method) {
  const classfile::Class& owner = *method.owner;
  if (!takes_only_text(method.descriptor)) return false;
  // These ask the providers of charsets and of locale data.
  if (owner.name == string_class)
    return !llvm::is_contained({"getBytes", "toLowerCase", "toUpperCase"}, method.name);
  // `Integer.getInteger` and its siblings read a property, and so ask a security manager.
  if (ir::find_box(owner.name)) return !method.name.starts_with("get");
  return owner.name == "java/lang/StringBuilder" || owner.name == "java/lang/Math" ||
         (method.is_constructor() &&
          llvm::is_contained({"java/lang/Throwable", "java/lang/Exception", "java/lang/RuntimeException",
                              "java/lang/IllegalArgumentException", "java/lang/IllegalStateException"},
                             owner.name));
}

bool calls_nothing_back(const classfile::DynamicCall& call) {
  return call.kind == classfile::DynamicCall::Kind::Concat && takes_only_text(call.descriptor);
}

const classfile::Class* sole_implementation(classfile::Program& program, const classfile::Class& interface) {
  llvm::StringRef name = interface.name;
  if (!name.consume_front("jdk/internal/access/")) return nullptr;
  const llvm::StringRef host = llvm::StringSwitch<llvm::StringRef>(name)
                                   .Case("JavaLangAccess", "java/lang/System")
                                   .Case("JavaNioAccess", "java/nio/Buffer")
                                   .Case("JavaUtilCollectionAccess", "java/util/ImmutableCollections")
                                   .Default({});
  if (host.empty()) return nullptr;
  for (const classfile::Class* member : classfile::nest_of(program, program.find(host))) {
    if (llvm::is_contained(member->interfaces, &interface)) return member;
  }
  return nullptr;
}

std::optional<std::size_t> values_of_plain_access(const classfile::Method& caller,
                                                  const classfile::Method& access) {
  if (access.owner->name != "java/lang/invoke/VarHandle" || !caller.owner->package().starts_with("java/util"))
    return std::nullopt;
  if (access.name.contains("ompareAnd")) return 2;
  return access.name.starts_with("get") && !access.name.starts_with("getAnd") ? 0 : 1;
}

}  // namespace jescape::analysis::jdk
