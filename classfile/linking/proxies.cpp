#include "classfile/linking/proxies.h"

#include <llvm/ADT/STLExtras.h>

#include "classfile/attributes.h"
#include "classfile/constant_pool.h"
#include "classfile/descriptor.h"
#include "classfile/loading/byte_reader.h"
#include "classfile/opcodes.h"

namespace jescape::classfile {
namespace {

/// Whether `holds` for the offset that follows some `new`, or some `ldc`, of the class.
bool any_use(const Method& method, const Class& type, bool by_new,
             llvm::function_ref<bool(std::uint32_t)> holds) {
  std::uint32_t bci = 0;
  while (const auto length = instruction_length(method.bytecode, bci)) {
    ByteReader code(method.bytecode, bci);
    bci += *length;
    const std::uint8_t op = code.u8();
    if (by_new ? op != opcode::new_ : op != opcode::ldc && op != opcode::ldc_w) continue;
    const std::uint16_t index = op == opcode::ldc ? code.u8() : code.u16();
    if (method.owner->pool->class_name(index) == type.name && holds(bci)) return true;
  }
  return false;
}

/// Whether the instruction at `bci` only asks the Class on top of the stack something, such as its name.
bool only_inspects_class(const Method& method, std::uint32_t bci) {
  ByteReader code(method.bytecode, bci);
  if (code.u8() != opcode::invokevirtual) return false;
  const MemberRef* called = method.owner->pool->method_ref(code.u16());
  return called && called->owner == "java/lang/Class" &&
         (called->descriptor == "()Ljava/lang/String;" || called->descriptor == "()Z");
}

bool is_annotated(const Member& member) { return has_foreign_annotation(*member.owner, member.attributes); }

bool finds_types(const MemberRef& called) {
  const bool is_reflection =
      called.owner.starts_with("java/lang/Class") || called.owner.starts_with("java/lang/reflect/");
  return is_reflection &&
         llvm::is_contained({"forName", "loadClass", "getInterfaces", "getGenericInterfaces",
                             "getDeclaredClasses", "getType", "getParameterTypes", "getReturnType"},
                            called.name);
}

}  // namespace

bool is_marked_for_framework(const Class& type) {
  return has_foreign_annotation(type, type.attributes) ||
         llvm::any_of(type.methods, [](const Method& method) {
           return !method.has(access::private_ | access::static_) && is_annotated(method);
         });
}

bool hands_over(const Class& host, const Class& interface) {
  const auto in_field = [&](const Field& field) {
    return annotation_names(host, field.attributes, interface) ||
           (class_in_descriptor(field.descriptor) == interface.name && is_annotated(field));
  };
  const auto in_method = [&](const Method& method) {
    return annotation_names(host, method.attributes, interface) ||
           any_use(method, interface, false,
                   [&](std::uint32_t next) { return !only_inspects_class(method, next); });
  };
  return annotation_names(host, host.attributes, interface) || llvm::any_of(host.fields, in_field) ||
         llvm::any_of(host.methods, in_method);
}

bool proxies_any_interface(const Class& host) {
  bool makes = false;
  bool finds = false;
  for (std::uint16_t index = 1; index < host.pool->size(); ++index) {
    const MemberRef* called = host.pool->method_ref(index);
    if (!called) continue;
    const bool only_asks = called->descriptor.ends_with(")Z") || called->name == "getInvocationHandler";
    makes |= llvm::is_contained(proxy_makers, called->owner) && !only_asks;
    finds |= finds_types(*called);
  }
  return makes && finds;
}

bool instantiates(const Class& host, const Class& type) {
  return llvm::any_of(host.methods, [&](const Method& method) {
    return any_use(method, type, true, [](std::uint32_t) { return true; }) && !is_annotated(method);
  });
}

}  // namespace jescape::classfile
