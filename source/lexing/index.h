// Where each word of a source file stands, and which words a compiler uses unasked.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include <optional>
#include <vector>

#include "classfile/class.h"
#include "source/lexing/lexer.h"

namespace jescape::source {

struct LineRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// Compilers join names with `$`, so only what follows the last one can be looked for.
llvm::StringRef last_part(llvm::StringRef name);
/// Members and classes that javac and ecj use without their being written.
bool is_implicit(llvm::StringRef name);
inline bool is_record(const classfile::Class& type) {
  return type.super && type.super->name == "java/lang/Record";
}

class SourceIndex {
 public:
  explicit SourceIndex(llvm::ArrayRef<Token> code);

  bool has_code(std::uint32_t line) const {
    return line < statements_.size() && statements_[line].first != 0;
  }
  /// The lines of the Java statements that have a token on a line with code.
  LineRange statements_at(std::uint32_t line) const { return statements_[line]; }
  /// Where the name of a call on that line may stand.
  LineRange call_at(std::uint32_t line) const {
    return {names_above_.contains(line) ? names_above_.at(line) : line, line};
  }

  llvm::ArrayRef<std::uint32_t> lines_with(llvm::StringRef word, LineRange range) const;
  bool has(llvm::StringRef word, LineRange range) const {
    return !lines_with(word, range).empty() || !lines_with(escaped, range).empty();
  }

  /// Whether an annotation processor may have pinned code of the method to that line: that of something
  /// annotated, or of a field that the method serves.
  bool may_be_generated(const classfile::Method& method, std::uint32_t line) const;

 private:
  /// The key of all words with a Unicode escape, which may be any name.
  static constexpr llvm::StringRef escaped = "\\";

  bool is_in_field(std::uint32_t line) const;

  llvm::ArrayRef<Token> code_;
  mutable std::optional<llvm::DenseSet<std::uint32_t>> field_lines_;
  std::vector<LineRange> statements_;
  /// For a line that starts with a bracket, the line of code before it.
  llvm::DenseMap<std::uint32_t, std::uint32_t> names_above_;
  llvm::StringMap<std::vector<std::uint32_t>> lines_;
};

}  // namespace jescape::source
