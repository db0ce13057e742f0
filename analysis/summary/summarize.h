// From a solved graph to the Body that callers apply in place of the method.
#pragma once

#include "analysis/solver/solution.h"

namespace jescape::analysis {

/// Each merges more nodes than the one before. Merging only adds flows, so it is sound.
enum class Grain : std::uint8_t {
  Fine,          ///< Fresh strings and primitive arrays, by class.
  FreshByClass,  ///< All fresh objects, by class.
  FewClasses,    ///< All fresh objects but the result, if they are of more than a few classes.
  OneLoadDeep,   ///< All that lies below a field of a parameter.
  Coarse,        ///< All that lies below a parameter, and all fresh objects but the result.
  Coarsest,      ///< Likewise, and the fields of a parameter are not told apart.
};

/// A summary that would be large is coarsened, by merging nodes, until it is small.
const Body& summarize(const Solution& solution, Arena& arena);
/// The same for a member of a cycle, which may not last.
const Body& summarize(const Solution& solution, Grain finest, Scratch& memory);

}  // namespace jescape::analysis
