// Where the lines of the text that was compiled stand in the text that is being edited.
//
// Invariant: a line is mapped only to one with the same code, and only if no other line fits it as well.
// Comments, spaces and the kind of line break do not count. A plain diff would not do, since among equal
// lines it takes any.
#pragma once

#include <optional>
#include <vector>

#include "source/lexing/lexer.h"

namespace jescape::lsp {

/// Lines count from 1.
class LineMap {
 public:
  LineMap(llvm::StringRef compiled, llvm::StringRef edited, source::Language language);

  /// Nothing if the line was changed or deleted, or has no code.
  std::optional<std::uint32_t> edited_line(std::uint32_t compiled) const;
  std::optional<std::uint32_t> compiled_line(std::uint32_t edited) const;

 private:
  /// By compiled line; 0 for none.
  std::vector<std::uint32_t> edited_;
};

}  // namespace jescape::lsp
