// The classes that share their private members (JVMS 5.4.4).
#pragma once

#include <vector>

#include "classfile/program.h"

namespace jescape::classfile {

/// It may be Missing.
const Class& nest_host_of(Program& program, const Class& type);
/// The host of the nest of `type`, and then its members.
std::vector<const Class*> nest_of(Program& program, const Class& type);

}  // namespace jescape::classfile
