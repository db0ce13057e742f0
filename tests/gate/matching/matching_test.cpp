// The edits in edits/, through each pair of compilers and through baselines.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/gate/support.h"

namespace jescape::gate_test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAreArray;

/// `LINE CHANGE by CAUSE` for each change of each `// !` in the source.
Words marked(const std::string& source) {
  Words expected;
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    ++number;
    if (line.starts_with("//") || !line.contains("// ! ")) continue;
    const auto [kinds, cause] = line.split("// ! ").second.split(" by ");
    for (const llvm::StringRef kind : llvm::split(kinds, ' ')) {
      expected.push_back(std::to_string(number) + " " + kind.str() +
                         (cause.empty() ? "" : " by " + cause.str()));
    }
  }
  return expected;
}

Words reported(const std::string& document) {
  Words found;
  for (const llvm::json::Object& entry : entries(document)) {
    const llvm::json::Object* cause = entry.getObject("cause");
    found.push_back(std::to_string(entry.getInteger("line").value_or(0)) + " " + text_of(entry, "change") +
                    (cause ? " by " + method_of(*cause) : ""));
  }
  return found;
}

class Edits : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    space = std::make_unique<harness::Workspace>();
    for (const Version version : {Version::Base, Version::Head}) {
      const std::string side = version == Version::Base ? "base" : "head";
      const std::map<std::string, std::string> sources = {
          {"Harmless.java", version_of(edits_file("harmless"), version)},
          {"Regressions.java", version_of(edits_file("regressions"), version)}};
      space->compile(sources, side);
      space->compile(sources, side + "-bare", {"-g:none", "--release", "8"});
      ecj(*space, side + "-src", side + "-ecj", {"-17", "-g"});
    }
  }
  static void TearDownTestSuite() { space.reset(); }

  static harness::Outcome diff(const std::string& base, const std::string& head) {
    return jescape(*space, {"diff", base, head, "--format", "json"});
  }
  static Words expected() { return marked(version_of(edits_file("regressions"), Version::Head)); }

  static inline std::unique_ptr<harness::Workspace> space;
};

TEST_F(Edits, FailOnTheMarkedLinesAloneAndBlameTheEdit) {
  const harness::Outcome outcome = diff("base", "head");
  EXPECT_EQ(outcome.status, 1) << outcome.err;
  EXPECT_THAT(reported(outcome.out), UnorderedElementsAreArray(expected()));
  EXPECT_THAT(changes(outcome.out, "improvements"), testing::Contains("escapes HiddenByAnImprovement#run"));
}

TEST_F(Edits, AreJudgedAlikeAcrossCompilers) {
  const Words wanted = changes(diff("base", "head").out);
  for (const auto& [base, head] : {std::pair{"base", "head-ecj"},
                                   {"base-ecj", "head"},
                                   {"base-ecj", "head-bare"},
                                   {"base-bare", "head"}}) {
    EXPECT_EQ(changes(diff(base, head).out), wanted) << base << " to " << head;
  }
}

TEST_F(Edits, AnotherCompilerAloneChangesNothing) {
  for (const char* base : {"head", "head-ecj", "head-bare"}) {
    for (const char* head : {"head", "head-ecj", "head-bare"}) {
      const harness::Outcome outcome = diff(base, head);
      EXPECT_EQ(outcome.status, 0) << base << " to " << head << outcome.out;
      EXPECT_THAT(changes(outcome.out, "improvements"), IsEmpty()) << base << " to " << head;
    }
  }
}

TEST_F(Edits, ABaselineStandsForEitherSide) {
  for (const std::string side : {"base", "head"}) {
    ASSERT_EQ(jescape(*space, {"baseline", side, "--out", side + ".baseline"}).status, 0);
  }
  const std::string direct = diff("base", "head").out;
  EXPECT_EQ(diff("base.baseline", "head").out, direct);
  EXPECT_EQ(changes(diff("base.baseline", "head.baseline").out), changes(direct));
}

TEST_F(Edits, OutputDoesNotDependOnThreads) {
  const auto with_jobs = [](const char* jobs) {
    return jescape(*space, {"diff", "base", "head", "--all", "--jobs", jobs}).out;
  };
  EXPECT_THAT(with_jobs("1"), HasSubstr("failed"));
  EXPECT_EQ(with_jobs("1"), with_jobs("5"));
}

TEST_F(Edits, ABaselineIgnoresLinesAndDebugInformation) {
  space->compile({{"Harmless.java", "\n\n// moved\n" + version_of(edits_file("harmless"), Version::Base)},
                  {"Regressions.java", version_of(edits_file("regressions"), Version::Base)}},
                 "shifted", {"-g:lines"});
  const std::string text = jescape(*space, {"baseline", "base"}).out;
  EXPECT_THAT(text, HasSubstr("class harmless.TwinInserted\n"));
  EXPECT_EQ(jescape(*space, {"baseline", "shifted"}).out, text);
}

TEST(Promises, BreakOnTheMarkedLinesAlone) {
  const harness::Workspace space;
  const std::string source = version_of(edits_file("promises"), Version::Head);
  space.compile({{"Promises.java", source}}, "javac", {"-g:lines,source", "-cp", annotations_jar()});
  ecj(space, "javac-src", "ecj", {"-17", "-g"});
  for (const char* classes : {"javac", "ecj"}) {
    const harness::Outcome outcome = jescape(space, {"check", classes, "--format", "json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(reported(outcome.out), UnorderedElementsAreArray(marked(source))) << classes;
    EXPECT_THAT(outcome.err, HasSubstr("Methods#idle: @NoAllocation is not checked"));
    EXPECT_THAT(outcome.err, HasSubstr("Methods#idleToo: a @NoEscape is not checked"));
    // `diff` holds the head to its promises even if the base broke them too.
    EXPECT_EQ(changes(jescape(space, {"diff", classes, classes, "--format", "json"}).out),
              changes(outcome.out));
  }
}

}  // namespace
}  // namespace jescape::gate_test
