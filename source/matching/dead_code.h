// The code of a Java member that a compiler may leave out.
#pragma once

#include <vector>

#include "source/lexing/members.h"
#include "source/matching/compiled.h"

namespace jescape::source {

/// For each token. It errs towards true: all that follows a condition that may be constant, the update of a
/// `for` and the test of a `do`, which a body that always leaves never reaches, and what follows an empty
/// `try`.
std::vector<bool> may_be_dead(const SourceMember& member, const SourceIndex& index,
                              const CompiledNames& compiled);

}  // namespace jescape::source
