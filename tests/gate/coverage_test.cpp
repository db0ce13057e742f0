// The gate refuses what it cannot judge, and names what it could judge only in part.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/gate/support.h"

namespace jescape::gate_test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const char* const shop = R"( public class Till {
   static Object kept;
   static void total() { Object parcel = new int[1]; Lib.see(parcel); Audit.note(parcel); }
   static void apart() { Unrelated.run(); }
 }
 class Audit {
   static void note(Object parcel) {
+    Till.kept = parcel;
   }
 }
 class Lib { static void see(Object item) {} }
 class Unrelated { static void run() {} })";

class Coverage : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    compiled = std::make_unique<harness::Workspace>();
    compile_edits(*compiled, "shop", "Till.java", shop);
  }
  static void TearDownTestSuite() { compiled.reset(); }

  void SetUp() override {
    for (const std::string side : {"base", "head"})
      fs::copy(compiled->path("shop-" + side), space.path(side));
  }

  std::string refusal(const Words& command) const {
    const harness::Outcome outcome = jescape(space, command);
    EXPECT_EQ(outcome.status, 2) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }

  std::string read(const std::string& file) const { return harness::read_file(space.path(file)); }

  static inline std::unique_ptr<harness::Workspace> compiled;
  harness::Workspace space;
};

TEST_F(Coverage, SomethingMustBeJudged) {
  EXPECT_THAT(refusal({"diff", "base/Lib.class", "head/Audit.class"}), HasSubstr("no method in common"));
  EXPECT_THAT(refusal({"check", "head"}), HasSubstr("nothing was checked"));
  space.compile({{"Fresh.java", "package fresh; class Fresh {}"}}, "fresh");
  space.write("jescape.toml", "gate.packages = ['fresh']");
  EXPECT_THAT(refusal({"diff", "base", "head", "fresh"}), HasSubstr("nothing was compared"));
}

TEST_F(Coverage, ClassesNewerThanTheJdkAreRefused) {
  std::string bytes = read("head/Lib.class");
  bytes[7] = 120;  // The major version.
  space.write("head/Lib.class", bytes);
  for (const Words& command : {Words{"diff", "base", "head"}, {"diff", "head", "base"}, {"baseline", "head"}})
    EXPECT_THAT(refusal(command), HasSubstr("head/Lib.class: this class is for Java 76"));
}

TEST_F(Coverage, ChangedCodeMayNotCallWhatTheJdkLacks) {
  space.compile({{"Audit.java", "class Audit { static void note(Object parcel) { Math.random(); } }"}},
                "head");
  std::string bytes = read("head/Audit.class");
  space.write("head/Audit.class", bytes.replace(bytes.find("random"), 6, "future"));
  EXPECT_THAT(refusal({"diff", "base", "head"}),
              AllOf(HasSubstr("java.lang.Math#future"), HasSubstr("--jdk")));
  EXPECT_EQ(jescape(space, {"diff", "head", "head"}).status, 0);
}

TEST_F(Coverage, WhatABrokenBuildLeavesIsRefused) {
  fs::create_directory(space.path("empty"));
  EXPECT_THAT(refusal({"diff", "base", "base", "empty"}), HasSubstr("empty: it holds no class files"));
  space.write("head/Audit.class", "");
  EXPECT_THAT(refusal({"baseline", "head"}), HasSubstr("head/Audit.class"));
  space.write("head/Audit.class", std::string(100, '\0'));
  EXPECT_THAT(refusal({"diff", "base", "head"}), HasSubstr("head/Audit.class"));
  EXPECT_EQ(jescape(space, {"diff", "head", "head"}).status, 0);
}

TEST_F(Coverage, AHiddenClassMayNotChange) {
  fs::copy(space.path("base"), space.path("copy"));
  jescape(space, {"baseline", "base", "copy", "-o", "alike"});
  for (const char* base : {"base:copy", "alike"})
    EXPECT_THAT(refusal({"diff", base, "base", "head"}),
                HasSubstr("head/Audit.class is hidden by base/Audit.class"));
  fs::copy(space.path("head"), space.path("ahead"));
  EXPECT_EQ(jescape(space, {"diff", "alike", "ahead", "copy"}).status, 1);
  jescape(space, {"baseline", "base", "head", "-o", "unlike"});
  EXPECT_EQ(jescape(space, {"diff", "unlike", "base", "head"}).status, 0);
}

TEST_F(Coverage, EveryFormatNamesTheMissingClassesThatMatter) {
  for (const char* file : {"base/Lib", "head/Lib", "base/Unrelated", "head/Unrelated"})
    fs::remove(space.path(file + std::string(".class")));
  for (const char* format : {"text", "json", "markdown", "github", "sarif"}) {
    const harness::Outcome outcome = jescape(space, {"diff", "base", "head", "--format", format});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("Lib"), Not(HasSubstr("Unrelated")))) << format;
    EXPECT_THAT(jescape(space, {"diff", "head", "head", "--format", format}).out, Not(HasSubstr("Lib")));
  }
}

TEST_F(Coverage, AMethodThatIsTooIntricateIsNamed) {
  std::string source = "class Maze { void walk(int turns) { try {";
  for (int turn = 0; turn < 18000; ++turn) source += "turns--;";
  source += "}";
  std::string walls;
  for (int wall = 0; wall < 750; ++wall) {
    source += (wall == 0 ? " catch (W" : " | W") + std::to_string(wall);
    walls += " class W" + std::to_string(wall) + " extends Error {}";
  }
  space.compile({{"Maze.java", source + " hit) {} } }" + walls}}, "maze");
  EXPECT_THAT(jescape(space, {"diff", "maze", "maze", "--format", "markdown"}).out,
              HasSubstr("Maze#walk is too intricate"));
}

TEST_F(Coverage, EachOfThousandsOfLikeSitesIsJudged) {
  constexpr std::size_t count = 2500;
  std::string edits =
      " class Table { static Object kept; static void use(Object row) {}\n static void fill() {\n";
  for (std::size_t length = 0; length < count; ++length) {
    edits += fmt::format("-use(new int[{0}]);\n+use(kept = new int[{0}]);\n", length);
  }
  compile_edits(space, "table", "Table.java", edits + " } }");
  const harness::Outcome outcome = jescape(space, {"diff", "table-base", "table-head", "--format", "json"});
  EXPECT_EQ(llvm::count(changes(outcome.out), "escapes Table#fill"), count);
}

}  // namespace
}  // namespace jescape::gate_test
