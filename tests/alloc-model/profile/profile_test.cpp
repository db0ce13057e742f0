// The JFR reader against the JDK's own, on a recording that the test makes; and collapsed stacks.
#include "alloc-model/profile/profile.h"

#include <gmock/gmock.h>
#include <llvm/Support/Endian.h>

#include <random>
#include <set>

#include "alloc-model/heap/recording/humongous_arrays.h"
#include "alloc-model/heap/recording/recorded_load.h"
#include "tests/alloc-model/results.h"
#include "tests/harness/workspace.h"

namespace jescape::alloc_model {
namespace {

using testing::HasSubstr;

/// Starting a second recording ends a chunk. With an argument, it lists a recording's samples instead.
const char* const recorded_source = R"(
import java.nio.file.Path;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

public class Recorded {
  static volatile Object sink;
  static void gr\u00f6\u00dfe() { for (int i = 0; i < 100_000; i++) sink = new long[50]; }

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      var out = new java.io.PrintStream(System.out, true, "UTF-8");
      for (var event : RecordingFile.readAllEvents(Path.of(args[0]))) {
        if (!event.getEventType().getName().equals("jdk.ObjectAllocationSample")) continue;
        if (!event.getClass("objectClass").getName().equals("[J") || event.getStackTrace() == null) continue;
        var frame = event.getStackTrace().getFrames().get(0);
        out.println(frame.getMethod().getName() + frame.getMethod().getDescriptor() + "@" + frame.getBytecodeIndex()
            + ":" + frame.getLineNumber() + "=" + event.getLong("weight"));
      }
      return;
    }
    for (int chunk = 0; chunk < 3; chunk++) {
      Thread worker = new Thread(() -> gr\u00f6\u00dfe());
      worker.start();
      worker.join();
      try (var other = new Recording()) { other.start(); }
    }
  }
})";

struct Recording {
  Recording() {
    std::string java = harness::jdk_home() / "bin/java";
    workspace.compile({{"Recorded.java", recorded_source}});
    workspace.run({java, "-XX:+UseG1GC", "-Xmx64m", "-Xmn16m", "-XX:-DoEscapeAnalysis", "-cp", "classes",
                   "-XX:StartFlightRecording=jdk.ObjectAllocationSample#throttle=off,filename=run.jfr",
                   "Recorded"});
    bytes = harness::read_file(workspace.path("run.jfr"));
    listing = workspace.run({java, "-cp", "classes", "Recorded", "run.jfr"}).out;
  }

  harness::Workspace workspace;
  std::string bytes;
  std::string listing;
};

const Recording& recording() {
  static const Recording made;
  return made;
}

TEST(Jfr, GivesTheSamplesThatTheJdkReads) {
  Profile profile = llvm::cantFail(parse_jfr(recording().bytes));
  std::multiset<std::string> ours, theirs;
  for (const std::vector<AllocationSample>& samples : profile.threads) {
    for (const AllocationSample& sample : samples) {
      const SampledStack& stack = profile.stacks[sample.stack];
      if (stack.type != "[J" || stack.frames.empty() ||
          profile.methods[stack.frames[0].method].name != "größe")
        continue;
      ours.insert("größe" + profile.methods[stack.frames[0].method].descriptor + "@" +
                  std::to_string(stack.frames[0].bci) + ":" + std::to_string(stack.frames[0].line) + "=" +
                  std::to_string(sample.bytes));
    }
  }
  std::istringstream lines(recording().listing);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("größe")) theirs.insert(line);
  }
  EXPECT_GT(llvm::StringRef(recording().bytes).count({"FLR\0", 4}), 3U);
  EXPECT_GT(ours.size(), 100U);
  EXPECT_EQ(ours, theirs);
}

TEST(Jfr, GivesTheFlagsTheMachineAndTheCollections) {
  Profile profile = llvm::cantFail(parse_jfr(recording().bytes));
  EXPECT_EQ(llvm::cantFail(profile.flags.number("MaxNewSize", 0)), 16U << 20);
  EXPECT_FALSE(profile.flags.has("SurvivorRatio"));
  EXPECT_FALSE(profile.had_escape_analysis());
  EXPECT_GE(profile.jdk, 17U);
  EXPECT_GT(profile.memory, 0U);
  ASSERT_GE(profile.collections.size(), 6U);
  EXPECT_GT(profile.collections[3].heap_before, profile.collections[3].heap_after + (10 << 20));
  // The workers allocate 3 * 100,000 * 416 bytes, and JFR a few MB more.
  double total = 0;
  for (double bytes : measure_volume(profile, std::vector<double>(profile.stacks.size())).by_stack)
    total += bytes;
  EXPECT_NEAR(total, 130e6, 10e6);
}

TEST(Jfr, NamesWhatIsWrongWithAFile) {
  const Recording& made = recording();
  auto error_for = [&](const std::string& content) {
    return error_of(read_profile(made.workspace.write("bad.jfr", content)));
  };
  EXPECT_THAT(error_for(made.bytes.substr(0, 5000)), HasSubstr("JFR chunk 1: truncated"));
  EXPECT_THAT(error_for(made.bytes.substr(0, 40)), HasSubstr("bad.jfr: JFR chunk 1: truncated"));
  EXPECT_THAT(error_for(made.bytes + "tail"), HasSubstr("does not start as a JFR chunk"));
  EXPECT_THAT(error_for(std::string(made.bytes).replace(4, 2, 2, '\0')), HasSubstr("JFR format 0."));
  EXPECT_THAT(error_for(std::string(made.bytes).replace(8, 8, 8, '\0')), HasSubstr("not finished"));
  EXPECT_THAT(error_for(""), HasSubstr("empty"));
  EXPECT_THAT(error_for("\x1f\x8b\x08"), HasSubstr("compressed"));
  EXPECT_THAT(error_for("\xCA\xFE\xBA\xBE"), HasSubstr("neither a JFR recording nor collapsed stacks"));
}

TEST(Jfr, ALastChunkThatIsCutOffIsLeftOut) {
  const std::string& bytes = recording().bytes;
  const std::size_t first = llvm::support::endian::read64be(bytes.data() + 8);
  const std::string whole = bytes.substr(0, first);
  const Profile expected = must(parse_jfr(whole));
  EXPECT_THAT(expected.warnings, testing::IsEmpty());
  const std::string unfinished = std::string(whole).replace(24, 8, 8, '\0');
  const std::string still_open = std::string(whole).replace(64, 1, 1, '\5');
  for (const std::string& cut : {bytes.substr(0, first + 2), bytes.substr(0, first + 40),
                                 bytes.substr(0, first + 500), whole + unfinished, still_open + "events"}) {
    const Profile profile = must(parse_jfr(cut));
    EXPECT_EQ(profile.seconds, expected.seconds);
    EXPECT_EQ(profile.stacks.size(), expected.stacks.size());
    EXPECT_THAT(profile.warnings, testing::ElementsAre(HasSubstr("cut off")));
  }
}

TEST(Jfr, DamageGivesAnErrorOrAValidProfile) {
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 150; ++round) {
    std::string bytes = recording().bytes;
    for (int hits = 1 << round % 6; hits > 0; --hits)
      bytes[random() % bytes.size()] = static_cast<char>(random());
    std::optional<Profile> profile = llvm::expectedToOptional(parse_jfr(bytes));
    refused += !profile;
    if (!profile) continue;
    for (const SampledStack& stack : profile->stacks) {
      for (const ProfiledFrame& frame : stack.frames) ASSERT_LT(frame.method, profile->methods.size());
    }
    Volume volume = measure_volume(*profile, std::vector<double>(profile->stacks.size()));
    Load load = replay(volume, infer_all_lifetimes(*profile, volume),
                       std::vector<StackTraits>(volume.by_stack.size()));
    for (const Batch& batch : load.batches)
      ASSERT_TRUE(std::isfinite(batch.bytes) && batch.born.length() >= 0);
  }
  EXPECT_GT(refused, 20);
  EXPECT_LT(refused, 150);
}

TEST(CollapsedStacks, AreReadInEachOfAsyncProfilersStyles) {
  Profile profile = llvm::cantFail(parse_collapsed(
      "\xEF\xBB\xBF[main tid=7];com/acme/Main.main;java/util/Arrays.copyOf;byte[]_[i] 4096\r\n\r\n"
      "com.acme.Main.main:12_[0];com.acme.Main$$Lambda$1.0x08.run_[j];java.lang.String[][]_[k] 64\r\n",
      1));
  ASSERT_EQ(profile.stacks.size(), 2U);
  EXPECT_EQ(profile.stacks[0].type, "[B");
  ASSERT_EQ(profile.stacks[0].frames.size(), 2U);
  EXPECT_EQ(profile.methods[profile.stacks[0].frames[0].method].name, "copyOf");
  EXPECT_EQ(profile.stacks[1].type, "[[Ljava/lang/String;");
  EXPECT_TRUE(profile.methods[profile.stacks[1].frames[0].method].hidden);
  EXPECT_EQ(profile.stacks[1].frames[1].method, profile.stacks[0].frames[1].method);
  EXPECT_EQ(profile.stacks[1].frames[1].line, 12U);
  EXPECT_EQ(profile.threads[0][0].bytes, 4096U);
}

TEST(CollapsedStacks, CountsTooSmallForBytesAreSamples) {
  const char* text = "A.a;int[]_[i] 300\nA.b;A_[i] 1\n";
  EXPECT_EQ(llvm::cantFail(parse_collapsed(text)).threads[0][0].bytes, 300U * 512 * 1024);
  EXPECT_EQ(llvm::cantFail(parse_collapsed(text, 100)).threads[0][0].bytes, 30000U);
}

TEST(CollapsedStacks, CountsAreBytesOnlyWhereSamplesCouldNotLookSo) {
  using Counts = std::vector<std::uint64_t>;
  auto parse = [](const Counts& counts) {
    std::string text;
    for (const std::uint64_t count : counts) text += "A.a;int[]_[i] " + std::to_string(count) + "\n";
    return parse_collapsed(text);
  };
  for (const Counts& totals :
       {Counts{524'287, 9'000'024}, Counts{102'400, 307'200, 1'024'000}, Counts{1U << 30},
        Counts{16, 24, 40, 56, 4096, 81'000, 1'119'000, 320'592, 59'832}}) {
    EXPECT_EQ(must(parse(totals)).bytes_per_count, 1U) << totals[0];
  }
  for (const Counts& unclear :
       {Counts{1237, 611, 94}, Counts{1600, 800, 96}, Counts{4096}, Counts{900'001, 600'000}})
    EXPECT_THAT(error_of(parse(unclear)), HasSubstr("samples or bytes")) << unclear[0];
  EXPECT_THAT(error_of(parse_collapsed("A.a;int[]_[k] 3\n")), HasSubstr("samples of no fixed size"));
}

TEST(CollapsedStacks, ACpuProfileIsRefused) {
  EXPECT_THAT(
      error_of(parse_collapsed("A.main;A.work_[j] 30\nA.main;A.inlined_[i] 9\nstart_thread;G1Task::run 4\n")),
      HasSubstr("no allocation profile"));
  EXPECT_THAT(error_of(parse_collapsed("A.a;int[] 32\nA.b;int[] many\n")), HasSubstr("line 2"));
  EXPECT_THAT(error_of(parse_collapsed("A.a;int[]_[i] 32 64\n")), HasSubstr("line 1"));
}

}  // namespace
}  // namespace jescape::alloc_model
