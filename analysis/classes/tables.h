// The JDK's tables of constants, such as that of the small BigIntegers.
//
// A table is an array in a private static final field of a `java.*` class. If its nest only ever indexes it,
// then no other code has the array, and the stores that are found there are all. If they lie in the class
// initialiser, each element is as constant as a static final field.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>

#include "classfile/program.h"
#include "ir/function.h"

namespace jescape::analysis {

/// The table that an ArrayLoad reads, unless its type tells the class of the elements; else null.
const classfile::Field* table_read_by(classfile::Program& program, const ir::Function& function,
                                      const ir::Instruction& load);

/// The stores into the array that a GetStatic or PutStatic of a table handles. Nothing if that array may be
/// written elsewhere, or after its class is initialised.
std::optional<llvm::SmallVector<ir::ValueId, 16>> fillings_through(const ir::Function& function,
                                                                   ir::ValueId access);

}  // namespace jescape::analysis
