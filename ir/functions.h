// The SSA of each method, built once, on first use. Safe to use from any thread.
#pragma once

#include <llvm/Support/Error.h>

#include <vector>

#include "classfile/program.h"
#include "ir/function.h"
#include "support/arena.h"
#include "support/side_table.h"

namespace jescape::ir {

/// An `astore`, which leaves no instruction, with the value that it stores.
struct LocalStore {
  std::uint16_t bci = 0;
  std::uint16_t next_bci = 0;
  std::uint16_t slot = 0;
  ValueId value = {};
};

class Functions {
 public:
  explicit Functions(classfile::Program& program) : program_(program) {}

  classfile::Program& program() const { return program_; }

  /// Null for abstract and native methods and for malformed code. The method of a lambda's class gets
  /// the body that the JVM would generate: load the captures, cast, box or unbox, call.
  const Function* of(const classfile::Method& method);

  /// An error that names the file, the method and the cause if the method's code is malformed.
  llvm::Error check(const classfile::Method& method);

  /// The reachable stores of references, but those of an unused phi or null. It translates the method again.
  std::vector<LocalStore> local_stores(const classfile::Method& method);

 private:
  classfile::Program& program_;
  Arena arena_;
  SideTable<const Function> built_;
};

}  // namespace jescape::ir
