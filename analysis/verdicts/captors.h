// The calls under which an ArgEscape object dies.
//
// Invariant: a captor accounts for every run of the site under it. So each call on the way down that may lead
// to the site must deliver its objects, and none of those may get out.
#pragma once

#include "analysis/verdicts/verdicts.h"

namespace jescape::analysis {

/// Fills in `Site::captured_by` from the deliveries of all the methods.
void find_captors(Environment& environment, llvm::MutableArrayRef<MethodVerdicts> methods);

}  // namespace jescape::analysis
