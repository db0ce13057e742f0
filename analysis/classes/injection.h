// The members through which an ordinary framework may bring in objects that no code in sight passes: an
// injector, a deserialiser or a test library.
#pragma once

#include "classfile/program.h"

namespace jescape::analysis {

bool may_be_injected(const classfile::Field& field);
/// Whether it may be called by reflection.
bool may_be_injected(const classfile::Method& method);

/// Whether the field is part of a serial form.
bool is_serialized(const classfile::Field& field, classfile::Program& program);
/// Whether an object of this class may come back from its serial form as one of another.
bool changes_when_serialized(const classfile::Class& type);

}  // namespace jescape::analysis
