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
      )" + settings + R"( "$CHECKOUT/integrations/action/gate")");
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

TEST_F(Action, WarnsOfATokenThatTheCheckoutLeft) {
  EXPECT_THAT(run("--branch harmless", "git config http.origin/.extraheader token; GATE_BUILD=false").out,
              HasSubstr("::warning title=jescape::The build can read the token"));
  EXPECT_THAT(run("--branch harmless", "git config --unset http.origin/.extraheader; GATE_BUILD=false").out,
              Not(HasSubstr("token")));
}

/// The pull request is the folder `comments`, with a file for each.
class Comment : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directory(space.path("comments"));
    fs::permissions(space.write("gh", R"sh(#!/bin/bash
      cd comments
      case "$2 $4 $5" in
        --paginate*) for id in $(ls); do echo "$id $(head -n 1 $id)"; done ;;
        *"POST repos/o/r/issues/5/comments") id=$(($(ls | wc -l) + 1)); cat >$id ;;
        *"PATCH repos/o/r/issues/comments/"*) cat >"${5##*/}" ;;
      esac)sh"),
                    fs::perms::owner_all);
  }

  void report(const std::string& gate, const std::string& result) const {
    space.write("report.md", "<!-- jescape: " + result + " -->\n");
    const harness::Outcome outcome =
        shell(space, "PATH=$PWD:$PATH GATE_IDENTITY=" + gate + " GATE_TITLE=" + gate +
                         " GITHUB_REPOSITORY=o/r GATE_PULL_REQUEST=5 GATE_MARKDOWN=report.md "
                         "$CHECKOUT/integrations/action/comment");
    EXPECT_EQ(outcome.out + outcome.err, "");
  }

  std::string comments() const {
    return shell(space, "grep -ohsE 'passed|failed|Gate.*' comments/* | xargs").out;
  }

  harness::Workspace space;
};

TEST_F(Comment, IsMadeOnFailureAndThenKeptUpToDate) {
  report("core", "passed");
  EXPECT_EQ(comments(), "\n");
  report("core", "failed");
  EXPECT_EQ(comments(), "failed Gate: `core`\n");
  report("core", "passed");
  EXPECT_EQ(comments(), "passed Gate: `core`\n");
}

TEST_F(Comment, OfOneGateIsLeftAloneByAnother) {
  report("core", "failed");
  report("api", "passed");
  EXPECT_EQ(comments(), "failed Gate: `core`\n");
  report("api", "failed");
  report("api", "passed");
  EXPECT_EQ(comments(), "failed Gate: `core` passed Gate: `api`\n");
}

/// A release in a folder, and a checkout of the Action whose build from source only says so.
class Install : public testing::Test {
 protected:
  void SetUp() override {
    const harness::Outcome outcome = shell(space, R"sh(set -e
      mkdir -p action/{integrations,scripts} o/jescape/releases/download/v1.2.3
      cp -r "$CHECKOUT/integrations/action" action/integrations; cp "$CHECKOUT/scripts/version" action/scripts
      echo 'project(jescape VERSION 1.2.3 LANGUAGES CXX)' >action/CMakeLists.txt
      echo 'echo compiling' >action/scripts/run; chmod +x action/scripts/run
      ln -s o/jescape/releases/download/v1.2.3 release; cd release
      for platform in linux-x86_64 macos-aarch64 windows-x86_64.exe; do
        echo "echo $platform" >jescape-1.2.3-$platform
      done
      sha256sum jescape-* >SHA256SUMS)sh");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  /// Installs, and runs what was installed.
  harness::Outcome install(const std::string& settings = "") const {
    return shell(space,
                 R"(export RUNNER_OS=Linux RUNNER_ARCH=X64 RUNNER_TOOL_CACHE=$PWD/cache GITHUB_OUTPUT=output
      export GITHUB_SERVER_URL=file://$PWD GATE_ACTION_REPOSITORY=o/jescape; : >output
      )" + settings + R"( action/integrations/action/install && . ./output && "$jescape")");
  }

  harness::Workspace space;
};

TEST_F(Install, TakesTheExecutableOfTheRunnersPlatform) {
  EXPECT_EQ(install().out, "linux-x86_64\n");
  EXPECT_EQ(install("RUNNER_OS=macOS RUNNER_ARCH=ARM64").out, "macos-aarch64\n");
  EXPECT_EQ(install("RUNNER_OS=Windows").out, "windows-x86_64.exe\n");
}

TEST_F(Install, UsesTheCacheWhileItHasItsSum) {
  install();
  EXPECT_EQ(install("echo 'echo damaged' | tee cache/jescape/*/*/jescape-* >/dev/null;").out,
            "linux-x86_64\n");
  EXPECT_THAT(harness::read_file(space.path("output")), HasSubstr("downloaded=true"));
  EXPECT_EQ(install("rm -r o;").out, "linux-x86_64\n");
  EXPECT_THAT(harness::read_file(space.path("output")), Not(HasSubstr("downloaded")));
}

TEST_F(Install, RefusesAFileWithAnotherSumOrNone) {
  for (const char* damage : {"echo >>release/jescape-1.2.3-linux-x86_64;", ": >release/SHA256SUMS;"}) {
    const harness::Outcome outcome = install(damage);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.out, HasSubstr("does not have the sum"));
    EXPECT_EQ(shell(space, "find cache -name 'jescape-*'").out, "");
  }
}

TEST_F(Install, BuildsFromSourceOnlyIfThereIsNoRelease) {
  EXPECT_THAT(install("RUNNER_ARCH=ARM64").out, HasSubstr("compiling"));
  EXPECT_THAT(install("GATE_ACTION_REPOSITORY=").out, HasSubstr("compiling"));
  EXPECT_EQ(install("mv o mirror; GATE_RELEASES=file://$PWD/mirror/jescape/releases/download/").out,
            "linux-x86_64\n");
}

}  // namespace
}  // namespace jescape::gate_test
