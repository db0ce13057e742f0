// Members and places as people name them in messages.
#pragma once

#include <string>

#include "classfile/class.h"

namespace jescape::source {

/// `Checkout.total`, `Audit.RECENT`; a constructor is `new Order`.
std::string member_label(const classfile::Member& member);
/// `Checkout.java:41`, or without debug information `Checkout.total@17`.
std::string place_label(classfile::Place place);
/// "12 classes not found: a.B, c.D and 10 more".
std::string missing_text(llvm::ArrayRef<const classfile::Class*> missing);

}  // namespace jescape::source
