// The annotations @NoEscape, @NoAllocation and @Benchmark, which count by their simple names, from any
// package.
#pragma once

#include <string>
#include <vector>

#include "classfile/class.h"

namespace jescape::gate {

/// A @NoEscape in a method's code.
struct Mark {
  enum class Kind : std::uint8_t {
    Local,      ///< On the variable in `slot`, which lives from `begin` to `end`.
    New,        ///< On the `new` whose code starts at `begin`.
    Elsewhere,  ///< On a cast, a type argument and the like, where it promises nothing.
  };
  Kind kind = Kind::Elsewhere;
  /// The mark is on an array's elements, as `@NoEscape int[]` has it. People mean the array by that.
  bool is_array = false;
  std::uint16_t slot = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// A variable that lives in several ranges gives a mark for each. A malformed attribute ends the list.
std::vector<Mark> no_escape_marks(const classfile::Method& method);
/// Whether the member itself, its type or a parameter's has a @NoEscape, which promises nothing there.
bool has_no_escape_in_signature(const classfile::Member& member);
bool is_marked_no_allocation(const classfile::Method& method);
/// The patterns in the `except` of its @NoAllocation.
std::vector<std::string> exceptions_of(const classfile::Method& method);
/// A benchmark harness marks what it times with @Benchmark.
bool is_benchmark(const classfile::Method& method);

}  // namespace jescape::gate
