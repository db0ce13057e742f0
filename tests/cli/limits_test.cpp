// Small machines.
#include <llvm/Support/Compiler.h>

#include "tests/cli/command_test.h"

namespace jescape::cli {
namespace {

using testing::HasSubstr;

class Limits : public CommandTest {
 protected:
  void SetUp() override {
    if (LLVM_ADDRESS_SANITIZER_BUILD || LLVM_THREAD_SANITIZER_BUILD)
      GTEST_SKIP() << "a sanitizer cannot start in a small address space";
  }

  /// Scans the JDK's base module, with this much address space beyond the JDK's image.
  harness::Outcome scan_within(unsigned spare_mebibytes, const std::string& options) const {
    const std::uintmax_t image = std::filesystem::file_size(harness::jdk_home() / "lib/modules");
    const std::string module = harness::jdk_home() / "jmods/java.base.jmod";
    return shell("ulimit -v " + std::to_string(image / 1024 + spare_mebibytes * 1024) + R"(; "$0" scan ')" +
                 module + "' --out sites.txt " + options);
  }
};

TEST_F(Limits, RunningOutOfMemoryIsAMessageAndLeavesTheOldFile) {
  workspace.write("sites.txt", "old");
  for (const unsigned spare : {48, 96, 160}) {
    const harness::Outcome outcome = scan_within(spare, "--jobs 1");
    EXPECT_EQ(outcome.status, 2) << spare;
    EXPECT_THAT(outcome.err, HasSubstr("out of memory")) << spare;
  }
  EXPECT_EQ(read("sites.txt"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(workspace.path()), {}), 1);
}

TEST_F(Limits, RunningOutOfThreadsIsAMessage) {
  const harness::Outcome outcome = scan_within(512, "--jobs 1024");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--jobs"));
}

}  // namespace
}  // namespace jescape::cli
