// A function as text, for people and for tests.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "ir/function.h"

namespace jescape::ir {

void print(const Function& function, llvm::raw_ostream& out);

}  // namespace jescape::ir
