// How people name methods, on the command line and in jescape.toml: `[CLASS#]NAME[PARAMETERS]`.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

#include "classfile/class.h"

namespace jescape::gate {

/// The pattern may leave out the package and outer classes, and write a dot for a `$` or a slash.
bool class_matches(llvm::StringRef pattern, llvm::StringRef class_name);

/// `(int,Key)`: as in Java with no imports, so with no package for java.lang and the class's own.
std::string parameters_of(const classfile::Method& method);

class MethodPattern {
 public:
  explicit MethodPattern(llvm::StringRef text);

  /// Whether it may match a method of that class.
  bool admits(llvm::StringRef class_name) const;
  /// A lambda answers to the method that it is written in.
  bool matches(const classfile::Method& method) const;
  /// For a method of which only the names are known.
  bool matches(llvm::StringRef class_name, llvm::StringRef name, llvm::StringRef parameters) const;

  bool names_class() const { return text_.find_first_of("#.") < text_.find('('); }
  bool names_parameters() const { return !parameters_.empty(); }

 private:
  bool matches_name(llvm::StringRef class_name, llvm::StringRef name) const;

  std::string text_;
  std::string owner_;
  std::string name_;
  /// A descriptor or its start, or as `parameters_of` spells them.
  std::string parameters_;
  /// `com.acme.*` and `acme.Codec` stand for all that is in them, and `Codec.decode` for a method.
  std::string whole_class_;
};

}  // namespace jescape::gate
