#pragma once

#include <llvm/ADT/StringRef.h>

namespace jescape {

/// Of jescape: `0.1.0`.
llvm::StringRef version();

}  // namespace jescape
