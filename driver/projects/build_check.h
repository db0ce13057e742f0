// Whether the classes that the gate is given are those of the sources beside them.
//
// Invariant: a timestamp alone refuses nothing, since checkouts and caches renew those. It only decides how
// closely a source is compared with its classes.
#pragma once

#include <llvm/Support/Chrono.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

#include "classfile/files/catalog.h"
#include "driver/session.h"
#include "gate/snapshot.h"

namespace jescape::driver {

/// What may be left out on purpose.
struct BuildGaps {
  std::vector<gate::AbsentClass> absent;
  std::vector<std::string> warnings;
};

/// When the class file was written, or the archive around it.
llvm::sys::TimePoint<> build_time_of(const classfile::Entry& entry);

/// Fails on a module that is not built or cannot be found, and on a source that was edited after its build.
llvm::Expected<BuildGaps> check_build(Session& session);

}  // namespace jescape::driver
