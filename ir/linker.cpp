#include "ir/linker.h"

#include "classfile/hierarchy.h"
#include "classfile/opcodes.h"

namespace jescape::ir {

Link link(classfile::Program& program, const classfile::Method& caller, const Instruction& call) {
  namespace op = classfile::opcode;
  const classfile::Method* method = program.resolve_method(*call.member);
  const classfile::Class& named = program.owner_of(*call.member);
  if (method && call.opcode == op::invokespecial && !method->is_constructor())
    method = classfile::select_special(*caller.owner, named, *method);
  if (!method || method->is_static() != (call.opcode == op::invokestatic))
    return {Link::Kind::Broken, method, named};
  if (method->is_native() && method->descriptor != call.member->descriptor)
    return {Link::Kind::Handle, method, named};
  const bool is_virtual =
      (call.opcode == op::invokevirtual || call.opcode == op::invokeinterface) && !method->is_private();
  return {is_virtual ? Link::Kind::Virtual : Link::Kind::Direct, method, named};
}

}  // namespace jescape::ir
