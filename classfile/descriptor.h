// Field and method descriptors. Those of members and references are checked when they are read.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace jescape::classfile {

inline bool is_reference_type(llvm::StringRef type) { return type.front() == 'L' || type.front() == '['; }

/// The descriptor of each declared parameter of a valid method descriptor.
llvm::SmallVector<llvm::StringRef, 8> parameter_types(llvm::StringRef descriptor);
llvm::StringRef return_type(llvm::StringRef descriptor);

bool is_field_descriptor(llvm::StringRef text);
bool is_method_descriptor(llvm::StringRef text);

/// `java/util/List` for `Ljava/util/List;`; empty for any other text, such as that of an array or a method.
inline llvm::StringRef class_in_descriptor(llvm::StringRef text) {
  return text.consume_front("L") && text.consume_back(";") ? text : "";
}

}  // namespace jescape::classfile
