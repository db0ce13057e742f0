// What the static final fields of a class hold, found by interpreting its initialiser.
#pragma once

#include "alloc-model/forecast/knowledge.h"

namespace jescape::alloc_model::c2 {

/// A value for each of the class's fields, in the shared arena. Unset where nothing is known.
const Value* evaluate_statics(Knowledge& knowledge, const Class& type, unsigned level);

}  // namespace jescape::alloc_model::c2
