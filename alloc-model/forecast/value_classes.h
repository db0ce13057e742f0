// Which classes have values for objects, like a date or a decimal. A method of one gets another `this` in
// each call, so a test of its fields is one of an argument, and not of long-lived state.
#pragma once

#include "ir/functions.h"

namespace jescape::alloc_model::forecasting {

/// It has an `equals` of its own, and nothing that its objects hold changes once they are made.
bool is_value_class(const classfile::Class& type, ir::Functions& functions);

/// A getter of the program fills it when it is first asked, and keeps it.
bool is_cache(const classfile::Field& field, ir::Functions& functions);

}  // namespace jescape::alloc_model::forecasting
