// Heaps and workloads for the tests of the simulation.
#pragma once

#include "alloc-model/heap/simulation/simulation.h"
#include "alloc-model/heap/workload.h"
#include "tests/alloc-model/results.h"
#include "tests/harness/workspace.h"

namespace jescape::alloc_model::heap_tests {

inline constexpr Machine server = {16 * gib, 4, 17};
inline constexpr double m = mib;

inline HeapConfig heap(const std::string& flags, const Machine& machine = server) {
  return must(configure_heap(must(JvmFlags::parse(flags)), machine));
}

inline Load load_of(const Workload& workload) {
  Load load = {.seconds = workload.seconds, .batches = {}, .threads = workload.threads};
  for (const DeclaredObjects& objects : workload.objects) objects.add_to(load);
  return load;
}

inline HeapRun run(const Workload& workload, const std::string& flags,
                   Scenario scenario = Scenario::Hotspot) {
  return must(simulate(load_of(workload), heap(flags), scenario));
}

inline Workload shipped(const std::string& name) {
  return must(read_workload(harness::source_path("workloads/" + name)));
}

/// 100 MiB of garbage a second for 10 s, and `more`.
inline Workload garbage_and(const std::string& more) {
  return must(parse_workload(
      "duration = 10\n[[objects]]\nname = 'garbage'\nsize = 64\nper_second = 1638400\n" + more));
}

}  // namespace jescape::alloc_model::heap_tests
