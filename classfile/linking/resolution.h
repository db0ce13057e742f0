// Resolution of fields and methods (JVMS 5.4.3.2 to 5.4.3.4). Access is not checked.
#pragma once

#include "classfile/loading/members.h"

namespace jescape::classfile {

/// Null if there is no such member, or a missing class may hide the one that would be found.
const Field* look_up_field(const Class& owner, const Signature& signature);
const Method* look_up_method(const Class& owner, const Signature& signature);

}  // namespace jescape::classfile
