// Refuses an input of which the gate would judge only a part.
//
// Invariant: a class file of the input is judged, or is an error, or is recorded so that a change to it is
// one.
#pragma once

#include <llvm/Support/Error.h>

#include "classfile/program.h"
#include "gate/snapshot.h"

namespace jescape::gate {

/// Fails on classes that are newer than the JDK, and on what a broken build leaves. With `only_promises`,
/// also on a promise in a class file that another one hides.
llvm::Error check_input(const classfile::Program& program, llvm::ArrayRef<const classfile::Class*> loaded,
                        bool only_promises);

/// Adds the class files that were not read.
void record_unread(const classfile::Program& program, llvm::ArrayRef<const classfile::Class*> loaded,
                   Snapshot& snapshot);

/// Fails if a class of one version could not be read in the other, or if a hidden class file changed.
llvm::Error check_same_coverage(const Snapshot& base, const Snapshot& head);

/// `a/b/C` as a snapshot spells it.
std::string dotted(llvm::StringRef class_name);

}  // namespace jescape::gate
