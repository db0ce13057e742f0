// The names that the classes of one source file declare, and those that their bytecode uses on each line.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <array>
#include <optional>
#include <set>
#include <vector>

#include "source/lexing/index.h"

namespace jescape::source {

class CompiledNames {
 public:
  enum class Use : std::uint8_t { Call, Create, Read, Write, Number };

  /// A field that is set, or a variable or `null` that is stored, returned or passed last.
  struct Operand {
    const classfile::Method* method = nullptr;
    std::uint32_t line = 0;
    llvm::StringRef word;
  };

  explicit CompiledNames(llvm::ArrayRef<const classfile::Class*> classes);

  bool has_lines() const { return !lines_.empty(); }
  bool has_code(LineRange range) const { return has_any(lines_, range); }
  /// An array is created under the name `[`, and an anonymous class under the empty one. Whole numbers
  /// are in decimal.
  bool uses(Use use, llvm::StringRef name, LineRange range) const;
  /// Whether those lines call an accessor or an advice, which can stand for any use.
  bool hides_uses(LineRange range) const { return has_any(indirect_, range); }
  llvm::ArrayRef<Operand> operands() const { return operands_; }

  /// By their simple names.
  llvm::StringMap<std::vector<const classfile::Class*>> classes;
  llvm::StringMap<std::vector<const classfile::Field*>> fields;
  llvm::StringMap<std::vector<const classfile::Method*>> methods;

 private:
  using Lines = std::set<std::uint32_t>;

  static bool has_any(const Lines& lines, LineRange range) {
    const auto first = lines.lower_bound(range.first);
    return first != lines.end() && *first <= range.last;
  }
  void add_instruction(classfile::Place place, std::optional<std::uint32_t> previous);
  void add_use(Use use, llvm::StringRef name, std::uint32_t line) {
    uses_[static_cast<int>(use)][name].insert(line);
  }

  Lines lines_;
  Lines indirect_;
  std::array<llvm::StringMap<Lines>, 5> uses_;
  std::vector<Operand> operands_;
};

}  // namespace jescape::source
