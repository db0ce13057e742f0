// What a class gets from its supertypes.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "classfile/loading/members.h"

namespace jescape::classfile {

/// Links `type` to its supertypes, the superclass first. They must be linked, and the array must last.
void inherit(Class& type, llvm::ArrayRef<const Class*> supertypes, Arena& arena);

/// Makes an unlinked class Missing. Its name and id stay.
void make_placeholder(Class& type);

/// Every superinterface of `type`, direct or not, once. `storage` is used if they are not listed already.
llvm::ArrayRef<const Class*> all_interfaces(const Class& type, llvm::SmallVectorImpl<const Class*>& storage);

/// Among the maximally specific superinterface methods (JVMS 5.4.3.3), the first that is not abstract, else
/// the first. Null if there is none, or a missing class may hide it.
const Method* interface_method(const Class& type, const Signature& signature);

inline bool is_object(const Class& type) { return !type.super && !type.is_missing(); }

}  // namespace jescape::classfile
