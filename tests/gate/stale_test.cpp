// Sources that were edited after their build are refused, and those that were only touched are not.
#include <gmock/gmock.h>

#include "tests/gate/support.h"

namespace jescape::gate_test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// With much that is written and not compiled, or compiled and not written.
const std::string till = R"java(package shop;
import java.util.*;
public final class Till {
  static final boolean DEBUG = false;
  static Object last, first;
  enum Coin { cent(1), dime(10) { int worth() { return 10; } }; Coin(int value) {} int worth() { return 1; } }
  record Line(Object item) { Line { item = Objects.requireNonNull(item); } }
  @SuppressWarnings(value = {"a", "b"})
  static int total(Object parcel, Object other, boolean verbose) {
    int[] row = new int[4];
    last = null;
    note(parcel);
    return row.length; // end
  }
  static void note(Object item) {}
  static void quiet(List<? extends Number> list, int level) {
    int a = 0, first;
    first = a;
    for (int i = 0; i < level; i = Math.abs(i)) break;
    Runnable later = () -> note(new Object() { int size = 1; public String toString() { return "" + size++; } });
    last = switch (level) {
      case 1, 2 -> Coin.cent;
      default -> list;
    };
    final boolean trace = 1 > 2;
    if (level > 0 && trace) note(new StringBuilder());
  }
  static void debug() {
    if (DEBUG) {
      first = new ArrayList<>();
    }
  }
}
)java";

class Stale : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    space = std::make_unique<harness::Workspace>();
    space->write("p/pom.xml", "<project/>");
    space->compile_files({space->write(path, till)}, "p/target/classes");
  }
  static void TearDownTestSuite() { space.reset(); }

  static void edit(const std::string& old, const std::string& fresh) {
    std::string text = till;
    space->write(path, text.replace(text.find(old), old.size(), fresh));
  }

  static void date_classes(std::chrono::hours from_now) {
    for (const auto& entry : fs::recursive_directory_iterator(space->path("p/target")))
      fs::last_write_time(entry, fs::file_time_type::clock::now() + from_now);
  }

  void SetUp() override { date_classes(std::chrono::hours(-1)); }

  static harness::Outcome gate() { return jescape(*space, {"diff", "p/target/classes", "p"}); }

  static constexpr const char* path = "p/src/main/java/shop/Till.java";
  static inline std::unique_ptr<harness::Workspace> space;
};

TEST_F(Stale, ANewerSourceThatStillMatchesPasses) {
  for (const auto& [old, fresh] :
       {std::pair{"", ""}, {"// end", "// note(new Till());"}, {"    last", "\tlast"}}) {
    edit(old, fresh);
    const harness::Outcome outcome = gate();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
}

TEST_F(Stale, CodeThatIsPinnedToAFieldWasGenerated) {
  const std::string start = "@Deprecated\nclass Bean {\n  private int size;";
  space->compile({{"Bean.java", start + " int size() { return size; }\n}"}}, "bean");
  space->write("bean-src/Bean.java", start + "\n}");
  fs::last_write_time(space->path("bean/Bean.class"),
                      fs::file_time_type::clock::now() - std::chrono::hours(1));
  const harness::Outcome outcome = jescape(*space, {"diff", "bean", "bean", "--source", "bean-src"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(Stale, WhatEcjCompilesMatchesToo) {
  edit("", "");
  ecj(*space, "p/src/main/java", "by-ecj", {"-17", "-g"});
  edit("", "");
  const harness::Outcome outcome = jescape(*space, {"diff", "by-ecj", "by-ecj", "--source", "p"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(Stale, AnEditThatMovesNoLineIsSeen) {
  for (const auto& [old, fresh] : {std::pair{"note(parcel);", "note(parcel); first = parcel;"},
                                   {"note(parcel);", "note(parcel); if (verbose) debug();"},
                                   {"note(parcel);", "note(new Object[] {parcel});"},
                                   {"note(parcel);", "note(other);"},
                                   {"note(parcel);", ""},
                                   {"last = null;", "last = parcel;"},
                                   {"last = null;", "row[0]++;"},
                                   {"int[4]", "int[400]"},
                                   {"final class", "class"},
                                   {"item) {}", "item) {} void more() {}"},
                                   {"item) {}", "item) {} int count;"},
                                   {"package shop;", "package shop;\n"}}) {
    edit(old, fresh);
    const harness::Outcome outcome = gate();
    EXPECT_EQ(outcome.status, 2) << fresh;
    EXPECT_THAT(outcome.err, HasSubstr(path + std::string(": "))) << fresh;
  }
}

TEST_F(Stale, EachCommandAndEachSideIsChecked) {
  edit("note(parcel);", "first = parcel;");
  for (const Words& command : {Words{"diff", "p", "p/target/classes"},
                               {"diff", "p/target/classes", "p/target/classes", "--source", "p/src"},
                               {"check", "p"},
                               {"baseline", "p"}}) {
    const harness::Outcome outcome = jescape(*space, command);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("line 12 sets `first`, and the classes do not"));
  }
}

TEST_F(Stale, ClassesFromACacheMayBeNewerAndStillStale) {
  date_classes(std::chrono::hours(1));
  edit("note(parcel);", "first = parcel;");
  EXPECT_EQ(gate().status, 2);
  // A tool may have woven that call in.
  edit("note(parcel);", ";");
  EXPECT_EQ(gate().status, 0);
}

}  // namespace
}  // namespace jescape::gate_test
