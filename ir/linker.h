// What a call instruction is linked to.
#pragma once

#include "classfile/program.h"
#include "ir/function.h"

namespace jescape::ir {

struct Link {
  enum class Kind : std::uint8_t {
    Broken,   ///< A class is missing, or the JVM would refuse the call. `method` may be null.
    Direct,   ///< It runs `method`.
    Virtual,  ///< It runs what the receiver's class selects for `method`.
    Handle,   ///< `method` is signature polymorphic: one of a MethodHandle or a VarHandle.
  };
  Kind kind;
  const classfile::Method* method;
  /// The class that the instruction names.
  const classfile::Class& named;
};

/// `call` is an Invoke of `caller`.
Link link(classfile::Program& program, const classfile::Method& caller, const Instruction& call);

}  // namespace jescape::ir
