// Whole projects: the guide, and the GitHub Action's scripts on local repositories.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/gate/support.h"

namespace jescape::gate_test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

/// Runs shell commands with a git that reads nobody's settings.
harness::Outcome shell(const harness::Workspace& space, const std::string& script) {
  return space.run({"env", "GIT_CONFIG_GLOBAL=/dev/null", "GIT_AUTHOR_NAME=test",
                    "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test",
                    "GIT_COMMITTER_EMAIL=test@example.com", "TMPDIR=" + space.path().string(),
                    "CHECKOUT=" + harness::source_path("").string(),
                    "BUILD=" + harness::build_path("").string(), "bash", "-c", script});
}

TEST(Guide, PrintsWhatItSays) {
  const harness::Workspace space;
  const std::string guide = harness::read_file(harness::source_path("docs/gate-guide.md"));
  // A stand-in for a built checkout.
  std::string script = R"(mkdir jescape; cd jescape; ln -s "$CHECKOUT/jars" jars; ln -s "$BUILD" build)"
                       "\n";
  Words printed;
  for (llvm::StringRef rest = llvm::StringRef(guide).split("\n```").second; !rest.empty();) {
    auto [block, after] = rest.split("\n```");
    if (block.consume_front("sh\n")) script += block.str() + "\n";
    if (block.consume_front("text\n")) printed.push_back(block.str());
    rest = after.split("\n```").second;
  }
  const harness::Outcome outcome = shell(space, script);
  ASSERT_GE(printed.size(), 3);
  std::size_t at = 0;
  for (const std::string& text : printed) {
    at = outcome.out.find(text, at);
    ASSERT_NE(at, std::string::npos) << text << "\n--- is not in ---\n" << outcome.out << outcome.err;
  }
}

class Action : public testing::Test {
 protected:
  /// `main` moves on after `change` leaves it, and fixes something that `change` therefore still has.
  void SetUp() override {
    const harness::Outcome outcome = shell(space, R"sh(set -e
      git init -q -b main origin; cd origin; cp -r "$CHECKOUT/jars/gate" shop; echo target >.gitignore
      echo 'package shop; class Old { static Object o; void run() { o = new int[1]; } }' >shop/src/main/java/shop/Old.java
      git add .; git commit -qm start; git branch change; git branch harmless
      sed -i 's/o = new int.1.;//' shop/src/main/java/shop/Old.java; git commit -qam improve
      git switch -q harmless; sed -i '1i // moved' shop/src/main/java/shop/*; git commit -qam comment
      git switch -q change
      sed -i 's/static long discounts;/& static Line last;/; s/discounts++;/& last = line;/' shop/src/main/java/shop/Audit.java
      git commit -qam keep)sh");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  harness::Outcome run(const std::string& clone_options, const std::string& settings = "") const {
    return shell(space,
                 "git clone -q " + clone_options + R"( "file://$PWD/origin" work; top=$PWD; cd work/shop
      export GATE_BUILD='javac -J-XX:TieredStopAtLevel=1 -g -d target/classes src/main/java/shop/*.java' GATE_BASE=main
      export GATE_JESCAPE=$BUILD/jescape GITHUB_OUTPUT=$top/output GITHUB_STEP_SUMMARY=$top/summary
      )" + settings + R"( "$CHECKOUT/action/gate")");
  }

  harness::Workspace space;
};

TEST_F(Action, FailsARegressionInAShallowClone) {
  const harness::Outcome outcome = run("--depth 1 --branch change");
  EXPECT_EQ(outcome.status, 1) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("::error file=shop/src/main/java/shop/Checkout.java,line=8,"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("Old")));
  EXPECT_THAT(harness::read_file(space.path("summary")), HasSubstr("the change to `Audit.discounted`"));
  EXPECT_EQ(shell(space, R"(. ./output; test -s "$sarif" && test -s "$markdown")").status, 0);
  EXPECT_EQ(shell(space, "cd work; git status --short; git worktree list | wc -l").out, "1\n");
}

TEST_F(Action, ComparesWithTheForkPointNotTheTip) {
  const harness::Outcome outcome =
      run("--branch harmless", "GATE_INPUT=target/classes GATE_OPTIONS=--closed-world");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("closed world"));
}

TEST_F(Action, NeverPassesWhatItCouldNotCompare) {
  EXPECT_EQ(run("--branch harmless", "GATE_BASE='absent; touch injected'").status, 2);
  EXPECT_FALSE(fs::exists(space.path("work/shop/injected")));
  EXPECT_EQ(run("--branch harmless", "GATE_BUILD=false").status, 2);
  EXPECT_EQ(run("--branch harmless", "GATE_BASELINE=absent").status, 2);
}

TEST(Comment, IsMadeOnFailureAndThenKeptUpToDate) {
  const harness::Workspace space;
  fs::permissions(
      space.write("gh",
                  "#!/bin/sh\ncase $2 in --paginate) printf %s \"$FOUND\";; *) echo \"$4 $5\";; esac\n"),
      fs::perms::owner_all);
  const auto comment = [&](const std::string& result, const std::string& found) {
    space.write("report.md", "<!-- jescape: " + result + " -->\n");
    return shell(space, "PATH=$PWD:$PATH FOUND=" + found +
                            " GITHUB_REPOSITORY=o/r GATE_PULL_REQUEST=5 GATE_MARKDOWN=report.md "
                            "$CHECKOUT/action/comment")
        .out;
  };
  EXPECT_EQ(comment("failed", ""), "POST repos/o/r/issues/5/comments\n");
  EXPECT_EQ(comment("passed", "77"), "PATCH repos/o/r/issues/comments/77\n");
  EXPECT_EQ(comment("passed", ""), "");
}

}  // namespace
}  // namespace jescape::gate_test
