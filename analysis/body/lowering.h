// From a method's SSA to its flows. Flows that cannot bear on the goal are left out.
#pragma once

#include "analysis/body/flow.h"

namespace jescape::analysis {

struct Environment;

enum class Goal : std::uint8_t {
  Summary,   ///< What happens to the arguments and the result.
  Verdicts,  ///< What happens to the objects that are made.
};

/// Branches on the `constants` are decided. The instruction `wanted` and its result are kept, whatever the
/// goal. The Body lives in `memory`.
Body lower(Environment& environment, const ir::Function& function, Goal goal, Constants constants,
           Scratch& memory, ir::ValueId wanted = none);

/// The parameters whose constant value could decide a branch, a bit for each.
std::uint16_t find_tested_parameters(const ir::Function& function);

}  // namespace jescape::analysis
