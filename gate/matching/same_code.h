// Whether a change can reach any answer at all.
//
// Invariant: it names what may differ, and takes all else for a change. So it errs only towards analysing.
#pragma once

#include "ir/functions.h"

namespace jescape::gate {

/// Whether two programs on one JDK differ at most in their line numbers, and in the words of exceptions. Then
/// each verdict, forecast and cost is the same in both.
bool have_same_code(ir::Functions& base, ir::Functions& head);

}  // namespace jescape::gate
