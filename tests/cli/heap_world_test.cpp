// Which world `jescape heap` takes for a profile.
#include <gmock/gmock.h>

#include "tests/cli/heap_answers.h"

namespace jescape::heap_tests {
namespace {

const char* const source = R"(
public class Meter {
  public int read(int[] digits) { return digits.length; }
  public static int poll(Meter meter) { return meter.read(new int[4]); }
  public static void main(String[] args) { poll(new Meter()); }
})";

class ProfileWorld : public testing::Test {
 protected:
  static const harness::Workspace& meter() {
    static const harness::Workspace folder;
    static const auto classes = folder.compile({{"Meter.java", source}});
    return folder;
  }

  /// The world, and the verdict on the array that `poll` passes to a method that could be overridden.
  static std::string judged_under(const std::string& caller, Words more = {}) {
    const harness::Workspace& folder = meter();
    folder.write("stacks.txt", caller + ";Meter.poll;int[]_[i] 1048574\n");
    folder.write("open.toml", "world = \"open\"\n");
    more.insert(more.end(), {"classes", "--profile", "stacks.txt"});
    const Value answer = heap_json(folder, more);
    return text(answer, "world") + " " + text(at(answer, "sites").getAsArray()->front(), "verdict");
  }
};

TEST_F(ProfileWorld, IsClosedIfEveryClassIsFound) {
  EXPECT_EQ(judged_under("java/lang/Thread.run"), "closed NoEscape");
}

TEST_F(ProfileWorld, StaysOpenIfAClassIsMissing) {
  EXPECT_EQ(judged_under("plugin/Poller.run"), "open GlobalEscape");
  EXPECT_EQ(judged_under("plugin/Poller.run", {"--closed-world"}), "closed NoEscape");
}

TEST_F(ProfileWorld, StaysOpenIfTheUserSaysSo) {
  EXPECT_EQ(judged_under("java/lang/Thread.run", {"--open-world"}), "open GlobalEscape");
  EXPECT_EQ(judged_under("java/lang/Thread.run", {"--config", "open.toml"}), "open GlobalEscape");
}

TEST_F(ProfileWorld, IsNamedByExplainToo) {
  meter().write("stacks.txt", "java/lang/Thread.run;Meter.poll;int[]_[i] 1048574\n");
  Words words = {harness::build_path("jescape"),
                 "explain",
                 "classes",
                 "Meter#poll",
                 "--profile",
                 "stacks.txt",
                 "--jdk",
                 harness::jdk_home()};
  EXPECT_THAT(meter().run(words).err, testing::HasSubstr("judged in the closed world"));
  words.emplace_back("--open-world");
  EXPECT_EQ(meter().run(words).err, "");
}

}  // namespace
}  // namespace jescape::heap_tests
