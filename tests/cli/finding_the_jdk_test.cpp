// With no --jdk and no JAVA_HOME.
#include "tests/cli/command_test.h"

namespace jescape::cli {
namespace {

using testing::HasSubstr;

class FindingTheJdk : public CommandTest {
 protected:
  /// With this script as the only `java` on PATH.
  harness::Outcome scan_through(const std::string& script) const {
    std::filesystem::permissions(workspace.write("shims/java", "#!/bin/sh\n" + script),
                                 std::filesystem::perms::owner_all);
    return shell(R"(unset JAVA_HOME; PATH=$PWD/shims "$0" scan "$1")");
  }
};

TEST_F(FindingTheJdk, AsksALauncherThatLiesOutsideIt) {
  const harness::Outcome outcome =
      scan_through("exec '" + harness::jdk_home().string() + R"(/bin/java' "$@")");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, output_of({"scan", jar("textbook"), "--jdk", harness::jdk_home()}));
}

TEST_F(FindingTheJdk, NamesALauncherThatStartsNone) {
  const harness::Outcome outcome = scan_through("echo 'Unable to locate a Java Runtime.' >&2; exit 1");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("shims/java): not a JDK"));
}

}  // namespace
}  // namespace jescape::cli
