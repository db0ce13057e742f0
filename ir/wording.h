// The words of an exception's message, which decide nothing: the forecast does not read them, and so the gate
// need not analyse a change of them.
#pragma once

#include "ir/function.h"

namespace jescape::ir {

/// The string constant, or the recipe of the concatenation, if it is made on the way to a throw and has a
/// space, as the names of members and charsets have not. Else null.
inline const classfile::Constant* wording_of(const Function& function, const Instruction& at) {
  const bool is_concat = at.op == Op::InvokeDynamic &&
                         at.dynamic->kind == classfile::DynamicCall::Kind::Concat &&
                         !at.dynamic->arguments.empty();
  const classfile::Constant* text = is_concat               ? &at.dynamic->arguments.front()
                                    : at.op == Op::Constant ? at.constant
                                                            : nullptr;
  return text && text->kind == classfile::Constant::Kind::String && function.blocks[at.block].ends_in_throw &&
                 text->text.contains(' ')
             ? text
             : nullptr;
}

}  // namespace jescape::ir
