// Recordings that JDK 17 cannot make: of async-profiler, of JDK 11, and of virtual threads.
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "alloc-model/heap/recording/volume.h"
#include "tests/alloc-model/profile/jfr_builder.h"
#include "tests/alloc-model/results.h"

namespace jescape::alloc_model {
namespace {

using testing::ElementsAre;

constexpr std::uint64_t mb = 1'000'000;

Volume volume_of(const JfrBuilder& file) {
  const Profile profile = must(parse_jfr(file.bytes()));
  return measure_volume(profile, std::vector<double>(profile.stacks.size()));
}

double bytes_in(const Volume& volume) { return std::reduce(volume.by_stack.begin(), volume.by_stack.end()); }

TEST(AsyncProfiler, TheFlagsAndTheReleaseComeFromTheJvmsInformation) {
  for (auto [version, release] :
       {std::pair("17.0.15+6-Debian", 17U), {"25.0.3+9-LTS", 25}, {"25+36", 25}, {"25.472-b08", 8}}) {
    JfrBuilder file;
    file.event("JVMInformation", 0, {version, "-Dtext=it's -Xmxed @absent -XX:-DoEscapeAnalysis -Xmx200m"});
    const Profile profile = must(parse_jfr(file.bytes()));
    EXPECT_EQ(profile.jdk, release) << version;
    EXPECT_EQ(profile.flags.command_line(), "java -XX:-DoEscapeAnalysis -XX:MaxHeapSize=200m");
  }
}

/// Of a recording with one sample for each of these kinds of the inner frame of one stack.
std::vector<Execution> executions(const std::vector<std::string>& kinds) {
  JfrBuilder file;
  const std::uint64_t thread = file.thread("main", false), type = file.class_named("[B");
  std::map<std::string, std::uint64_t> traces;
  for (const std::string& kind : kinds) {
    if (!traces.contains(kind)) traces[kind] = file.stack({{"A", "make", "()V", kind}, {"A", "main"}});
    file.event("ObjectAllocationSample", 0, {thread, traces[kind], type, 100U});
  }
  const Profile profile = must(parse_jfr(file.bytes()));
  EXPECT_EQ(profile.stacks.size(), 1U);
  return profile.stacks.front().executions;
}

TEST(FrameKinds, AreThoseOfMostSamplesUnlessNoneIsEverInlined) {
  using enum Execution;
  EXPECT_THAT(executions({"Interpreted", "Inlined", "Inlined", "JIT compiled"}),
              ElementsAre(Inlined, Compiled));
  EXPECT_THAT(executions({"Interpreted", "Interpreted", "Inlined"}), ElementsAre(Interpreted, Compiled));
  EXPECT_THAT(executions({"Interpreted", "JIT compiled"}), testing::IsEmpty());
}

/// A thousand like events under that `alloc` option.
Volume async_volume(const std::string& interval, std::uint64_t object_bytes, std::uint64_t tlab_bytes) {
  JfrBuilder file;
  file.setting("ObjectAllocationInNewTLAB", "alloc", interval);
  const std::vector<JfrBuilder::Field> fields = {file.thread("main", false), file.stack({{"A", "make"}}),
                                                 file.class_named("[B"), object_bytes, tlab_bytes};
  for (std::uint64_t time = 0; time < 1000; ++time) file.event("ObjectAllocationInNewTLAB", time, fields);
  return volume_of(file);
}

TEST(AsyncProfiler, AnEventStandsForAllThatWasNotSampled) {
  EXPECT_NEAR(bytes_in(async_volume("0", 24, 524'287)), 524.3 * mb, 0.1 * mb);
  // The JVM picks an array of the size of the interval with a chance of 1 - 1/e.
  const Volume arrays = async_volume("1000000", mb, mb);
  const double made = 1000 / (1 - std::exp(-1));
  EXPECT_NEAR(bytes_in(arrays), made * mb, mb);
  EXPECT_NEAR(arrays.large_arrays.size(), made, 1);
  EXPECT_EQ(bytes_in(async_volume("4000000", 24, mb)), 4000 * mb);
  EXPECT_EQ(bytes_in(async_volume("0", 24, mb)), 1000 * mb);
}

TEST(UnmarkedFrames, OfLambdasAndMethodHandlesAreHiddenAndThoseOfNativeCodeGo) {
  for (const char* lambda :
       {"a/Host$$Lambda$63.857068247", "a/Host$$Lambda$1/166239592", "a/Host$$Lambda.0x00000000210012f8",
        "a.Host$$Lambda$8+0x00007fba2d007a08.3639"}) {
    JfrBuilder file;
    const std::uint64_t stack = file.stack({{"libjvm.so", "MemAllocator::allocate", "()L;"},
                                            {lambda, "get$Lambda"},
                                            {"java/lang/invoke/Invokers$Holder", "linkToTargetMethod"},
                                            {"a/Host$Holder", "run"}});
    file.event("ObjectAllocationInNewTLAB", 1,
               {file.thread("main", false), stack, file.class_named(lambda), 16U, mb});
    const Profile profile = must(parse_jfr(file.bytes()));
    std::vector<bool> hidden;
    for (const ProfiledFrame& frame : profile.stacks.at(0).frames)
      hidden.push_back(profile.methods[frame.method].hidden);
    EXPECT_THAT(hidden, ElementsAre(true, true, false)) << lambda;
    EXPECT_EQ(profile.stacks[0].type, "a/Host$$Lambda");
  }
}

/// Two carriers, which had allocated 700 and 600 MB before, run a hundred virtual threads of 3 MB each.
JfrBuilder virtual_threads(bool has_statistics) {
  JfrBuilder file;
  const std::uint64_t stack = file.stack({{"A", "serve"}}), type = file.class_named("A");
  const std::uint64_t earlier[] = {700 * mb, 600 * mb};
  for (std::uint64_t task = 0; task < 100; ++task) {
    const std::uint64_t weight = 3 * mb + (task < 2 ? earlier[task] : 0);
    file.event("ObjectAllocationSample", 10 + 9 * task,
               {file.thread("VirtualThreads", true), stack, type, weight});
  }
  for (const std::uint64_t bytes : llvm::ArrayRef(earlier).take_front(has_statistics ? 2 : 0)) {
    const std::uint64_t carrier = file.thread("CarrierThreads", false);
    file.event("ThreadAllocationStatistics", 0, {carrier, bytes});
    file.event("ThreadAllocationStatistics", 1000, {carrier, bytes + 151 * mb});
    if (bytes == earlier[0]) file.event("ObjectAllocationSample", 500, {carrier, stack, type, mb});
  }
  if (!has_statistics) file.event("CPUInformation", 0, {2U});
  return file;
}

TEST(VirtualThreads, TheirWeightsAreThoseOfTheirCarriers) {
  const Volume volume = volume_of(virtual_threads(true));
  EXPECT_NEAR(bytes_in(volume), 302 * mb, 1);
  EXPECT_NEAR(volume.busy_threads, 2, 0.01);
  EXPECT_NEAR(bytes_in(volume_of(virtual_threads(false))), 300 * mb, 7 * mb);
}

}  // namespace
}  // namespace jescape::alloc_model
