// Class files (JVMS 4.1) to unlinked classes.
//
// Invariant: what is parsed points into the file's bytes, which must outlive it. The structure is
// checked here; bytecode is checked by whoever decodes it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

#include "classfile/constant_pool.h"
#include "classfile/loading/members.h"

namespace jescape::classfile {

/// Whether it starts as a class file does, however short it is.
bool has_class_magic(Bytes file);

/// 17 for 61.
inline unsigned java_release(unsigned major_version) { return major_version - 44; }

/// What a class file holds before its members.
struct ClassHeader {
  std::uint16_t major_version = 0;
  std::uint16_t flags = 0;
  llvm::StringRef name;
  /// The superclass, then the interfaces. Empty only for Object and for a module.
  llvm::SmallVector<llvm::StringRef, 4> supertypes;
};

/// Reads no further than the header, and keeps nothing: the pool serves only during the call, for names.
llvm::Error visit_class_header(Bytes file,
                               llvm::function_ref<void(const ClassHeader&, const ConstantPool&)> visit);

struct ParsedClass {
  ClassHeader header;
  NewMembers members;
};

/// Fills in `type`, but for its name, ids and supertypes.
llvm::Expected<ParsedClass> parse_class(Bytes file, Class& type, Arena& arena);

}  // namespace jescape::classfile
