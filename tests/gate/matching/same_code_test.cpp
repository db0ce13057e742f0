// `diff` analyses nothing where no answer can differ, and says what two whole runs say.
#include "gate/matching/same_code.h"

#include <gmock/gmock.h>

#include "tests/gate/support.h"

namespace jescape::gate_test {
namespace {

const char* const till = R"(import jescape.annotations.*;
class Till {
  static Object kept;
  static final class Refusal extends Exception { Refusal(String why) { super(why + "!"); } }
  static void check(int cents) throws Refusal {
    if (cents < 0) throw new Refusal("below zero");
    if (cents > 99) throw new Refusal("too much: " + cents);
  }
  static boolean accepts(int cents) { try { check(cents); return true; } catch (Refusal no) { return false; } }
  static String label(int cents) { return "in all: " + cents; }
  static String unit(boolean known) { if (!known) throw new Error("one cent"); return "one cent"; }
  static void name() { throw new Error("kept"); }
  @NoAllocation static int twice(int cents) { return Rate.of(cents) * 2; }
  /* more */
})";
const char* const rate = "class Rate { static int of(int cents) { return cents + 3; } }";

struct Edit {
  const char* name;
  const char* before;
  const char* after;
  bool keeps_code;
};

std::string edited(std::string text, const Edit& edit) {
  for (std::size_t at = 0; (at = text.find(edit.before, at)) != std::string::npos;
       at += std::strlen(edit.after))
    text.replace(at, std::strlen(edit.before), edit.after);
  return text;
}

/// Rate is a library, so each version is NAME with NAME-lib.
void build(const harness::Workspace& space, const std::string& name, const std::string& till_source,
           const std::string& rate_source) {
  space.compile({{"Till.java", till_source}, {"Rate.java", rate_source}}, name,
                {"-g", "-cp", annotations_jar()});
  std::filesystem::create_directory(space.path(name + "-lib"));
  std::filesystem::rename(space.path(name + "/Rate.class"), space.path(name + "-lib/Rate.class"));
}

bool have_same_code(const harness::Workspace& space, const std::string& base, const std::string& head) {
  const auto open = [&](const std::string& name) {
    return llvm::cantFail(
        classfile::Program::open({{space.path(name)}, {space.path(name + "-lib")}, harness::jdk_home()}));
  };
  const auto old_program = open(base), new_program = open(head);
  ir::Functions before(*old_program), after(*new_program);
  return gate::have_same_code(before, after);
}

/// A baseline is always the whole run, and so is the head that is compared with one.
void expect_as_whole_runs(const harness::Workspace& space, const std::string& base, const std::string& head) {
  const Words options = {head, "--classpath", head + "-lib", "--format", "json", "--hot", "Till#accepts"};
  const auto diff = [&](Words command) {
    llvm::append_range(command, options);
    return jescape(space, command);
  };
  ASSERT_EQ(jescape(space, {"baseline", base, "--classpath", base + "-lib", "--out", "whole"}).status, 0);
  const harness::Outcome whole = diff({"diff", "whole"});
  const harness::Outcome direct = diff({"diff", "--base-classpath", base + "-lib", base});
  ASSERT_NE(whole.status, 2) << whole.err;
  EXPECT_EQ(direct.status, whole.status);
  EXPECT_EQ(direct.out, whole.out);
}

TEST(SameCode, HoldsOnlyForLinesAndTheWordsOfExceptions) {
  const Edit edits[] = {
      {"lines", "class Till {", "// A till.\n\nclass Till {", true},
      {"words", "below zero", "a negative amount, which no till in the world would ever take from anyone",
       true},
      {"recipe", "too much: ", "more than the drawer of this till can hold, however it is stacked: ", true},
      {"steady-words", "in all: ", "in sum: ", false},
      {"shared-words", "one cent", "one dime", false},
      {"name", "\"kept\"", "\"lost\"", false},
      {"number", "99", "98", false},
      {"flag", "static Object kept", "static volatile Object kept", false},
      {"promise", "@NoAllocation", "@NoAllocation(except = \"of\")", false},
      {"class", "/* more */", "static class More {}", false},
      {"library", "cents + 3", "(Till.kept = new int[1]) == null ? 0 : cents", false},
  };
  const harness::Workspace space;
  build(space, "base", till, rate);
  for (const Edit& edit : edits) {
    SCOPED_TRACE(edit.name);
    build(space, edit.name, edited(till, edit), edited(rate, edit));
    EXPECT_EQ(have_same_code(space, "base", edit.name), edit.keeps_code);
    expect_as_whole_runs(space, "base", edit.name);
  }
}

TEST(SameCode, APromiseThatWasBrokenAlreadyStillFails) {
  const harness::Workspace space;
  build(space, "broken", edited(till, {"", "Rate.of(cents)", "label(cents).length()", false}), rate);
  EXPECT_EQ(jescape(space, {"diff", "broken", "broken"}).status, 1);
  expect_as_whole_runs(space, "broken", "broken");
}

}  // namespace
}  // namespace jescape::gate_test
