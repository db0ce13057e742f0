// Merges, ranks and selects the sites of an answer.
#pragma once

#include <llvm/Support/Error.h>

#include <vector>

#include "alloc-model/heap/site_bytes.h"

namespace jescape::alloc_model {

/// Sets `left_out` by the globs of `--without`. One matches a stack by its type, or by `Class#method`,
/// `Class` or `File.java:LINE` of any frame. A class or file may go without its package. One that matches
/// nothing is an error.
llvm::Error leave_out(llvm::ArrayRef<std::string> globs, Stacks& stacks);

/// One entry for each line, type and finding: those that are on the heap under C2 first, each by bytes.
std::vector<SiteBytes> rank_sites(llvm::ArrayRef<StackBytes> stacks);

}  // namespace jescape::alloc_model
