// `jescape heap` on a G1 run with humongous arrays, and on collapsed stacks in each style.
#include <gmock/gmock.h>

#include <sstream>

#include "tests/cli/heap_answers.h"

namespace jescape::heap_tests {
namespace {

using testing::HasSubstr;

/// Keeps its last twelve pages. Prints its bytes and its young collections.
const char* const pages_source = R"(
import java.lang.management.ManagementFactory;
import jdk.jfr.*;

public class Pages {
  static final Object[] pages = new Object[12];
  static volatile Object word;

  public static void main(String[] args) throws Exception {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    var young = ManagementFactory.getGarbageCollectorMXBeans().get(0);
    var recording = new Recording(Configuration.getConfiguration("default"));
    if (args[0].equals("plain")) recording.disable("jdk.OldObjectSample");
    recording.start();
    long bytes = threads.getCurrentThreadAllocatedBytes(), collections = young.getCollectionCount();
    for (int i = 0; i < 400; i++, Thread.sleep(4)) {
      pages[i % pages.length] = new byte[1_300_000 + i % 5 * 150_000];
      for (int j = 0; j < 12_000; j++) word = new byte[112];
    }
    recording.stop();
    System.out.println(threads.getCurrentThreadAllocatedBytes() - bytes);
    System.out.println(young.getCollectionCount() - collections);
    recording.dump(java.nio.file.Path.of(args[0] + ".jfr"));
  }
})";

TEST(HumongousArrays, AreNeitherPromotedNorLost) {
  const harness::Workspace folder;
  folder.compile({{"Pages.java", pages_source}});
  double young = 0;
  for (const std::string name : {"sampled", "plain"}) {
    double bytes = 0;
    std::istringstream(folder
                           .run({harness::jdk_home() / "bin/java", "-XX:+UseG1GC", "-Xms300m", "-Xmx300m",
                                 "-Xmn48m", "-cp", "classes", "Pages", name})
                           .out) >>
        bytes >> young;
    const Value answer = heap_json(folder, {"classes", "--profile", name + ".jfr"});
    const Value& run = at(answer, "scenarios.hotspot");
    EXPECT_NEAR(number(run, "allocated_bytes"), bytes, 0.05 * bytes) << name;
    EXPECT_NEAR(number(run, "pretenured_bytes"), 400 * 1.6e6, 0.15 * 400 * 1.6e6) << name;
    EXPECT_LT(number(run, "promoted_bytes"), 10 << 20) << name;
    EXPECT_EQ(number(run, "full_collections"), 0) << name;
    // How many markings a run needs depends on how long they take, so only the plain run repeats.
    EXPECT_NEAR(number(answer, "recorded.young_collections"), young, 1) << name;
    const Value& line = at(answer, "lines").getAsArray()->front();
    EXPECT_NEAR(number(line, "humongous.arrays"), 400, 60) << name;
    if (name == "plain") {
      EXPECT_THAT(heap(folder, {"classes", "--profile", "plain.jfr"}).out, HasSubstr("Humongous arrays\n"));
      EXPECT_NEAR(number(run, "young_collections"), young, 2);
    }
  }
  const Words words = {"classes", "--profile", "sampled.jfr", "--jvm",
                       "-XX:+UseG1GC -Xms300m -Xmx300m -Xmn48m"};
  EXPECT_NEAR(number(heap_json(folder, words), "scenarios.hotspot.young_collections"), young, 2);
}

const char* const shop_source = R"(package shop;
public class Till {
  static Object kept;
  static int twice(int n) {
    int length = new long[n].length;
    kept = new long[n];
    return length;
  }
  static int[] make(int n) { return new int[n]; }
  static int both(int n) {
    int length = make(n)[n - 1];
    kept = make(n);
    return length;
  }
  static int count(int n) { return make(n).length; }
  static Object count(long n) { return make((int) n); }
  static int size(int n) { return new java.util.ArrayList<String>(n).size(); }
  static void later(int n) { kept = (Runnable) () -> make(n); }
})";

class CollapsedFrames : public testing::Test {
 protected:
  static const harness::Workspace& shop() {
    static const harness::Workspace folder;
    static const auto classes = folder.compile({{"Till.java", shop_source}});
    return folder;
  }

  /// The line and the fate of the site of a stack that is called in a loop, and any warning.
  static std::string site_of(const std::string& stack,
                             const std::string& caller = "java/lang/Iterable.forEach;") {
    shop().write("stacks.txt", caller + stack + " 1048574\n");
    const harness::Outcome outcome = heap(shop(), {"classes", "--profile", "stacks.txt", "--format", "json"});
    const Value answer = llvm::cantFail(llvm::json::parse(outcome.out));
    const Value& site = at(answer, "sites").getAsArray()->front();
    return std::to_string(static_cast<int>(number(site, "line"))) + " " + text(site, "verdict") + outcome.err;
  }
};

TEST_F(CollapsedFrames, APositionPicksTheSite) {
  EXPECT_EQ(site_of("shop/Till.twice:5_[j];long[]_[i]"), "5 NoEscape");
  EXPECT_EQ(site_of("shop/Till.twice@1_[j];long[]_[i]"), "5 NoEscape");
  EXPECT_EQ(site_of("shop/Till.twice@6_[j];long[]_[i]"), "6 GlobalEscape");
  EXPECT_EQ(site_of("shop.Till.both:11;shop.Till.make:9;int[]"), "9 NoEscape");
  EXPECT_EQ(site_of("shop/Till.count@1;shop/Till.make@1;int[]_[i]"), "9 NoEscape");
  EXPECT_EQ(site_of("shop/Till.count(I)I;shop/Till.make(I)[I;int[]_[i]"), "9 NoEscape");
}

TEST_F(CollapsedFrames, WithNoPositionTheWorstSiteCounts) {
  EXPECT_EQ(site_of("shop/Till.twice;long[]_[i]"), "6 GlobalEscape");
  EXPECT_EQ(site_of("shop/Till.both;shop/Till.make;int[]_[i]"), "9 GlobalEscape");
  EXPECT_EQ(site_of("shop/Till.count;shop/Till.make;int[]_[i]", ""), "9 ArgEscape");
}

TEST_F(CollapsedFrames, SimpleNamesAreLookedUp) {
  EXPECT_EQ(site_of("Till.size;ArrayList.<init>;Object[]_[i]", ""), "17 NoEscape");
  EXPECT_EQ(site_of("Till.later;Invokers$Holder.linkToTargetMethod;Till$$Lambda$1.166239592.get$Lambda;"
                    "Till$$Lambda$1.166239592_[i]",
                    ""),
            "18 GlobalEscape");
}

TEST_F(CollapsedFrames, OfAVirtualThreadDoNotLastTheWholeRun) {
  for (auto [thread, fate] : {std::pair("java/lang/Thread", "heap"), {"java/lang/VirtualThread", "stack"}}) {
    shop().write("stacks.txt",
                 std::string(thread) + ".run;shop/Till.both:11;shop/Till.make;int[]_[i] 1048574\n");
    const Value answer = heap_json(shop(), {"classes", "--profile", "stacks.txt"});
    EXPECT_EQ(text(at(answer, "sites").getAsArray()->front(), "fate"), fate);
  }
}

TEST_F(CollapsedFrames, CountsThatMayBeEitherAreAskedAbout) {
  shop().write("counts.txt", "shop/Till.twice;long[]_[i] 1237\nshop/Till.make;int[]_[i] 94\n");
  const harness::Outcome refused = heap(shop(), {"classes", "--profile", "counts.txt"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("counts.txt: its counts may be samples or bytes"));
  EXPECT_EQ(
      number(heap_json(shop(), {"classes", "--profile", "counts.txt", "--sample-bytes", "1"}), "load.bytes"),
      1331);
}

}  // namespace
}  // namespace jescape::heap_tests
