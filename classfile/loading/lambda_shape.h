// What a call of LambdaMetafactory asks for.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>

#include "classfile/class.h"

namespace jescape::classfile {

struct LambdaShape {
  Lambda lambda;
  /// The functional interface, then the markers.
  llvm::SmallVector<llvm::StringRef, 2> interfaces;
  /// The descriptor of the interface's method, then those of the bridges.
  llvm::SmallVector<llvm::StringRef, 2> descriptors;
};

/// Nothing if the bootstrap method is another one, or would refuse these arguments.
std::optional<LambdaShape> lambda_shape(const DynamicCall& call);

}  // namespace jescape::classfile
