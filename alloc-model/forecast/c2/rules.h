// The limits and switches of HotSpot's C2 compiler that decide which allocations it removes.
#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>

#include "alloc-model/jvm_flags.h"
#include "alloc-model/layout.h"

namespace jescape::alloc_model {

/// A member that stands for a flag names it.
struct C2Rules {
  /// The release that was asked for, and the one whose rules are used for it.
  unsigned jdk = 17;
  unsigned modelled_jdk = 17;
  /// The rules of `jdk` were compared with a real JVM.
  bool measured = true;
  LayoutRules layout = {};

  /// C2 runs at all.
  bool compiles = true;
  bool escape_analysis = true;        ///< DoEscapeAnalysis
  bool eliminate_allocations = true;  ///< EliminateAllocations
  bool eliminate_locks = true;        ///< EliminateLocks
  bool eliminate_boxes = true;        ///< EliminateAutoBox
  bool fuse_string_builders = true;   ///< OptimizeStringConcat
  bool reduce_merges = false;         ///< ReduceAllocationMerges
  bool inlines = true;                ///< Inline
  bool skips_huge_methods = true;     ///< DontCompileHugeMethods
  /// Escape analysis runs again while it removes something, which frees nested objects.
  bool repeats_analysis = false;
  /// A call is hot by its share of its caller's runs, not by its count.
  bool hot_by_frequency = false;
  /// A StringBuilder outside a fused chain can lose its object, though never its array.
  bool replaces_builders = false;
  /// An exception handler that has never run is not compiled.
  bool prunes_handlers = false;

  std::uint32_t hot_inline_size = 325;         ///< FreqInlineSize
  std::uint32_t cold_inline_size = 35;         ///< MaxInlineSize
  std::uint32_t inline_depth = 15;             ///< MaxInlineLevel
  std::uint32_t recursive_inline_depth = 1;    ///< MaxRecursiveInlineLevel
  std::uint32_t compiled_size = 2500;          ///< InlineSmallCode
  std::uint32_t array_length = 64;             ///< EliminateAllocationArraySizeLimit
  std::uint32_t largest_cached_integer = 127;  ///< AutoBoxCacheMax

  /// The length of the array that heads the stack trace of an exception.
  std::uint32_t backtrace_slots = 6;

  /// HugeMethodLimit, which only a debug build of the JVM lets one change.
  static constexpr std::uint32_t huge_method_size = 8000;

  /// It stays in the interpreter however hot it is.
  bool is_too_large(const classfile::Method& method) const {
    return skips_huge_methods && method.bytecode.size() > huge_method_size;
  }
  /// The flags that set these rules apart from those of their JDK, as far as they decide whether something is
  /// allocated. Baselines store this text.
  std::string unusual_flags() const;

  bool operator==(const C2Rules&) const = default;

  static C2Rules of(unsigned jdk);
  /// Flags that do not bear on allocation are passed over.
  static llvm::Expected<C2Rules> of(unsigned jdk, const JvmFlags& flags);
};

}  // namespace jescape::alloc_model
