// Where methods are declared. A class file knows only the lines of their code.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>
#include <vector>

#include "classfile/class.h"
#include "source/lexing/index.h"

namespace jescape::source {

class Declarations {
 public:
  Declarations(llvm::ArrayRef<Token> code, Language language);

  /// The line of the method's name. Nothing for a lambda, or for a method that is not written.
  std::optional<std::uint32_t> line_of(const classfile::Method& method) const;

 private:
  /// From each name to the end of its body, as far as that is known; in the order of the file.
  llvm::StringMap<std::vector<LineRange>> by_name_;
};

}  // namespace jescape::source
