// Runs a load against a heap, collection by collection.
//
// Invariant: the result depends on the arguments alone, and its cost grows with the number of collections
// and large objects, not with the bytes.
#pragma once

#include <llvm/Support/Error.h>

#include "alloc-model/heap/config.h"
#include "alloc-model/heap/load.h"
#include "alloc-model/heap/simulation/run.h"

namespace jescape::alloc_model {

enum class Scenario : std::uint8_t { None, Hotspot, Ideal };

/// Objects from this size on are allocated one by one.
inline constexpr double large_object_bytes = 256 * kib;
inline constexpr std::size_t max_collections = 1'000'000;
inline constexpr double max_large_objects = 50'000'000;

/// For a collector that is not modelled, only bytes and locks are counted. Fails past the limits above.
llvm::Expected<HeapRun> simulate(const Load& load, const HeapConfig& config, Scenario scenario);

}  // namespace jescape::alloc_model
