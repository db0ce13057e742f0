#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "driver/file_findings.h"

namespace jescape::cli {

/// Names the first few files of each kind of problem, and counts the rest. The lists are parallel.
void warn_of_sources(llvm::ArrayRef<driver::FileFindings> files,
                     llvm::ArrayRef<driver::SourceProblem> problems);

}  // namespace jescape::cli
