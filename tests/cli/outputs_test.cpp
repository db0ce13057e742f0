// No output replaces what the run reads, by any option or spelling.
#include "tests/cli/command_test.h"

namespace jescape::cli {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class Outputs : public CommandTest {
 protected:
  void SetUp() override {
    for (const char* copy : {"old.jar", "new.jar"}) fs::copy(jar("shop"), workspace.path(copy));
  }

  /// The command ends in an output option.
  void expect_kept(const std::string& file, Words command, const std::string& spelling = "") const {
    SCOPED_TRACE(command.front() + " " + command.back() + " " + file);
    const std::string before = read(file);
    command.push_back(spelling.empty() ? file : spelling);
    EXPECT_THAT(error_of(command), HasSubstr("would overwrite"));
    EXPECT_EQ(read(file), before);
  }
};

TEST_F(Outputs, TheGateKeepsBothSides) {
  for (int run = 0; run < 2; ++run) output_of({"baseline", "old.jar", "-o", "old.baseline"});
  for (const char* option : {"-o", "--markdown", "--sarif"}) {
    for (int run = 0; run < 2; ++run) output_of({"diff", "old.jar", "new.jar", option, "report"});
    expect_kept("old.jar", {"diff", "old.jar", "new.jar", option});
    expect_kept("new.jar", {"diff", "old.jar", "new.jar", option});
    expect_kept("old.baseline", {"diff", "old.baseline", "new.jar", option});
  }
  expect_kept("old.jar",
              {"diff", "new.jar", "new.jar", "--markdown", "first.md", "--base-classpath", "*", "-o"});
  EXPECT_FALSE(fs::exists(workspace.path("first.md")));
}

TEST_F(Outputs, EverySpellingIsTheSameFile) {
  fs::create_symlink("old.jar", workspace.path("soft"));
  fs::create_hard_link(workspace.path("old.jar"), workspace.path("hard"));
  fs::create_directory_symlink(".", workspace.path("here"));
  for (const std::string& spelling : Words{"soft", "hard", "here/old.jar", "absent/../old.jar",
                                           "absent/../here/soft", workspace.path("old.jar")}) {
    expect_kept("old.jar", {"scan", "old.jar", "-o"}, spelling);
  }
  EXPECT_FALSE(fs::exists(workspace.path("absent")));
}

TEST_F(Outputs, WhatAnInputLeadsToIsKept) {
  workspace.compile({{"p/A.java", "package p; class A {}"}, {"p/Idle.java", "package p; class Idle {}"}},
                    "p/target/classes");
  workspace.write("p/pom.xml", "<project/>");
  workspace.write("cp.txt", "new.jar");
  workspace.write("manifest", "Class-Path: new.jar\n");
  ASSERT_EQ(workspace.run({harness::jdk_home() / "bin/jar", "ufm", "old.jar", "manifest"}).status, 0);
  expect_kept("new.jar", {"scan", "old.jar", "-o"});
  expect_kept("p/pom.xml", {"scan", "p", "-o"});
  expect_kept("p/target/classes/p/A.class", {"forecast", "p", "-o"});
  expect_kept("p/target/classes/p/Idle.class", {"scan", "new.jar", "--classpath", "p/target/classes", "-o"});
  expect_kept("p/target/classes-src/p/Idle.java", {"scan", "new.jar", "--source", "p", "-o"});
  expect_kept("cp.txt", {"scan", "p", "--classpath", "@cp.txt", "-o"});

  workspace.write("jdk/release", "JAVA_VERSION=\"17\"\n");
  fs::create_directory_symlink(harness::jdk_home() / "lib", workspace.path("jdk/lib"));
  expect_kept("jdk/release", {"scan", "p", "--jdk", "jdk", "-o"});
  workspace.write("jvm.args", "-XX:VMOptionsFile=vm.options");
  workspace.write("vm.options", "-Xmx1g");
  for (const char* file : {"jvm.args", "vm.options"})
    expect_kept(file, {"forecast", "p", "--jvm", "@jvm.args", "-o"});
  workspace.write("jescape.toml", "version = 1");
  expect_kept("jescape.toml", {"explain", "new.jar", "Checkout#total", "-o"});
}

TEST_F(Outputs, ProfilesAndWorkloadsAreKept) {
  fs::copy(harness::source_path("workloads/web-service.toml"), workspace.path("load.toml"));
  expect_kept("load.toml", {"heap", "--workload", "load.toml", "-o"});
  workspace.write("stacks.txt", "com/acme/Checkout.total;com.acme.Order_[i] 524288\n");
  expect_kept("stacks.txt", {"heap", "new.jar", "--profile", "stacks.txt", "--sample-bytes", "1", "-o"});
}

TEST_F(Outputs, TwoOutputsAreTwoFiles) {
  fs::create_symlink("report", workspace.path("dangling"));
  for (const char* other : {"report", "./x/../report", "dangling"}) {
    EXPECT_THAT(error_of({"diff", "old.jar", "new.jar", "--markdown", "report", "--sarif", other}),
                HasSubstr("two outputs name one file"));
  }
  EXPECT_FALSE(fs::exists(workspace.path("report")));
  EXPECT_EQ(shell("$0 diff old.jar new.jar --markdown log >log").status, 2);
  output_of({"diff", "old.jar", "new.jar", "--markdown", "/dev/null", "-o", "/dev/null"});
}

}  // namespace
}  // namespace jescape::cli
