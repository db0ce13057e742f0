// A second look at the sites that a summary may have failed.
//
// A summary serves all callers, so it merges objects and gives up on calls where one caller's object need
// not. Such a site is solved again as a stack of one frame, for which the callees that handle its objects are
// read in place. Both answers are sound, so the lower holds. Only NoEscape is taken over, as that needs no
// path.
#pragma once

#include "analysis/summary/summary_table.h"
#include "analysis/verdicts/verdicts.h"

namespace jescape::analysis {

void take_second_look(Environment& environment, SummaryTable& summaries,
                      llvm::MutableArrayRef<MethodVerdicts> methods);

}  // namespace jescape::analysis
