// Tells whether two summaries say the same, however their Vars are numbered and their flows ordered.
#pragma once

#include "analysis/body/flow.h"

namespace jescape::analysis {

/// Equal for two Bodies only if their flows are the same but for their traces. It varies from run to run.
std::uint64_t fingerprint(const Body& body);

}  // namespace jescape::analysis
