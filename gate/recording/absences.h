// The classes and members that a method depends on, and that are not there.
#pragma once

#include "gate/snapshot.h"

namespace jescape::gate {

/// Those that it names come first. A baseline knows nothing of them.
std::vector<Absence> absences_of(const Snapshot& snapshot, const MethodRecord& method);
/// Fills in `live_absences`.
void remember_absences(Snapshot& snapshot);

}  // namespace jescape::gate
