// Whether the counts of collapsed stacks are bytes or samples. The file does not say.
//
// Invariant: counts are taken for bytes only where numbers of samples could hardly look so.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>

namespace jescape::alloc_model {

/// What async-profiler asks of the JVM unless it is told otherwise.
inline constexpr std::uint64_t default_sampling_interval = 512 * 1024 - 1;

enum class CountUnit : std::uint8_t { Bytes, Samples, Unclear };

CountUnit unit_of_counts(llvm::ArrayRef<std::uint64_t> counts);

}  // namespace jescape::alloc_model
