// The locks that `jescape heap` says escape analysis saves, against those that the JVM counts.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/cli/heap_answers.h"

namespace jescape::heap_tests {
namespace {

constexpr int calls = 2'000'000;

const char* const source = R"(
import java.util.Vector;

public class Locks {
  static class Meter {
    long sum;
    synchronized long add(long amount) { return sum += amount; }
    synchronized long addTwice(long amount) { return add(amount) + add(amount); }
  }
  static final java.util.SplittableRandom RANDOM = new java.util.SplittableRandom(1);
  static Object kept;

  static long once(int n) { return new Meter().add(n); }
  static long block(int n) { synchronized (new Object()) { return n; } }
  static long inARow(int n) { var meter = new Meter(); meter.add(n); meter.add(1); return meter.add(2); }
  static long nested(int n) { return new Meter().addTwice(n); }
  static long eitherWay(int n) { var meter = new Meter(); return n % 2 == 0 ? meter.add(n) : meter.add(1); }
  static long vector(int n) { var all = new Vector<String>(); all.add("a"); all.add("b"); return all.size(); }
  static long inALoop(int n) {
    var meter = new Meter();
    for (int turn = 0; turn < (n & 15); turn++) meter.add(turn);
    return meter.sum;
  }
  static long escaping(int n) { var meter = new Meter(); kept = meter; return meter.add(n); }

  public static void main(String[] args) {
    for (int n = 0, calls = Integer.parseInt(args[0]); n < calls; n++) {
      once(n); block(n); inARow(n); nested(n); eitherWay(n); vector(n); inALoop(n); escaping(n);
      // Keeps the samples from falling into step with the loop.
      kept = new byte[RANDOM.nextInt(64)];
    }
  }
}
)";

class HeapLocks : public testing::Test, protected harness::Workspace {
 protected:
  harness::Outcome java(Words flags) const {
    flags.insert(flags.begin(), harness::jdk_home() / "bin/java");
    flags.insert(flags.end(),
                 {"-XX:+UseSerialGC", "-Xmn4m", "-Xbatch", "-XX:CompileCommand=dontinline,Locks::*", "-cp",
                  "classes", "Locks", std::to_string(calls)});
    return run(flags);
  }

  /// The JVM lists each lock in C2's code with its inlined frames, and below that how often it was taken.
  harness::Outcome count_locks(const std::string& flag) const {
    return java({flag, "-XX:+UseBiasedLocking", "-XX:+UnlockDiagnosticVMOptions", "-XX:-UseOptoBiasInlining",
                 "-XX:+PrintPreciseBiasedLockingStatistics"});
  }

  static double locks_under(const std::string& method, llvm::StringRef counters) {
    double sum = 0;
    llvm::StringRef frames;
    for (llvm::StringRef line : llvm::split(counters, '\n')) {
      if (line.consume_front("# total entries: ") && frames.contains("Locks." + method + "@"))
        sum += std::stod(line.str());
      frames = line;
    }
    return sum;
  }

  double lock_saving(const Words& more = {}) const {
    Words words = {"classes", "--profile", "run.jfr"};
    llvm::append_range(words, more);
    return number(heap_json(*this, words), "savings.lock_elision.lock_operations");
  }
};

TEST_F(HeapLocks, TheSavingIsWhatTheJvmCountsAndLessInALoop) {
  compile({{"Locks.java", source}});
  const harness::Outcome none = count_locks("-XX:-DoEscapeAnalysis");
  if (llvm::StringRef(none.err).contains("Unrecognized VM option") ||
      llvm::StringRef(none.err).contains("removed in 18"))
    GTEST_SKIP() << "the JVM counts locks only up to JDK 17";
  const harness::Outcome hotspot = count_locks("-XX:+DoEscapeAnalysis");
  java(
      {"-XX:-DoEscapeAnalysis",
       "-XX:StartFlightRecording=settings=profile,jdk.ObjectAllocationSample#throttle=off,filename=run.jfr"});

  const double all = lock_saving();
  const auto said = [&](const std::string& method) {
    return all - lock_saving({"--without", "Locks#" + method});
  };
  const auto counted = [&](const std::string& method) {
    return locks_under(method, none.out) - locks_under(method, hotspot.out);
  };
  for (const char* method : {"once", "block", "inARow", "nested", "eitherWay", "vector"})
    EXPECT_NEAR(said(method), counted(method), 0.25 * counted(method)) << method;
  EXPECT_THAT(said("inALoop"), testing::AllOf(testing::Gt(0), testing::Lt(counted("inALoop"))));
  EXPECT_NEAR(locks_under("escaping", hotspot.out), calls, 0.05 * calls);
  EXPECT_EQ(said("escaping"), 0);
}

}  // namespace
}  // namespace jescape::heap_tests
