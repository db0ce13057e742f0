// The classes and methods that a command is asked about. Only these are loaded and scanned.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

#include "driver/session.h"

namespace jescape::driver {

struct Selected {
  std::vector<const classfile::Class*> classes;
  std::vector<const classfile::Method*> methods;
  /// They are the whole input.
  bool is_everything = false;
};

/// Patterns, in which `*` stands for any characters. A method must match one of each list that is not empty.
struct Selection {
  /// With the packages below them.
  std::vector<std::string> packages;
  /// `com.acme.Checkout` or `Checkout`, with the classes inside them.
  std::vector<std::string> classes;
  /// `[CLASS#]NAME[DESCRIPTOR]`, with the lambdas written in them.
  std::vector<std::string> methods;

  bool empty() const { return packages.empty() && classes.empty() && methods.empty(); }

  /// Whether it may choose something of the class of that name, as in a class file.
  bool admits(llvm::StringRef class_name) const;
  /// A pattern that matches nothing is an error that gives the nearest names.
  llvm::Expected<Selected> apply(Session& session) const;
};

/// "nothing matches `wanted`", and the nearest of `names`.
llvm::Error no_match(llvm::StringRef what, llvm::StringRef wanted, llvm::ArrayRef<std::string> names);

}  // namespace jescape::driver
