// Turns the script of a model into a Body for one method.
#pragma once

#include <llvm/Support/Error.h>

#include "analysis/body/types.h"
#include "analysis/models/script.h"

namespace jescape::analysis {

/// The made-up field that holds the elements of a stream.
const Field& stream_items();

/// Fails if the script does not fit the method, or names something that this JDK lacks.
llvm::Expected<const Body*> compile_model(classfile::Program& program, Types& types, Arena& arena,
                                          const Method& method, llvm::ArrayRef<script::Statement> statements);

}  // namespace jescape::analysis
