// Which of many implementations a program is likely to use: a rapid type analysis that stops early.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "analysis/classes/input_calls.h"

namespace jescape::driver {

using ClassesInUse = llvm::DenseSet<const classfile::Class*>;

/// Those that the classes of `entries` make, or the code nearest to them, with their supertypes.
ClassesInUse find_classes_in_use(llvm::ArrayRef<const classfile::Method*> entries, ir::Functions& functions,
                                 analysis::InputCalls& calls);

}  // namespace jescape::driver
