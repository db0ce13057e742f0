// How often code runs, as far as its shape tells.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "ir/functions.h"

namespace jescape::driver {

/// Where a program starts.
bool is_main(const classfile::Method& method);
/// The loops of its own method around an instruction.
unsigned loop_depth_at(classfile::Place place, ir::Functions& functions);

}  // namespace jescape::driver
