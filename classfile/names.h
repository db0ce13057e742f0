// Names as people and JSON spell them, in UTF-8.
#pragma once

#include <string>

#include "classfile/class.h"

namespace jescape::classfile {

/// Modified UTF-8 to UTF-8. What does not decode becomes U+FFFD.
std::string to_utf8(llvm::StringRef text);

/// `java.util.Map$Entry[]`. A lambda's class is spelled as its functional interface.
std::string java_name(const Class& type);
/// `Map$Entry[]`.
std::string simple_name(const Class& type);
/// A field descriptor as in Java: `int[]`.
std::string java_type(llvm::StringRef descriptor);
/// `com.acme.Checkout#total`.
std::string qualified_name(const Member& member);
/// `com/acme/Checkout.java`, from the package and the SourceFile attribute; empty without that.
std::string source_path(const Class& type);

/// By class name, then name, then descriptor: the order of all output.
bool name_less(const Member& left, const Member& right);

}  // namespace jescape::classfile
