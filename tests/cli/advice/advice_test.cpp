// Each piece of advice is given on the case that earns it, and following it saves on the JVM what it
// promises.
#include "driver/advice/advice.h"

#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "tests/cli/command_test.h"
#include "tests/cli/heap_answers.h"

namespace jescape::heap_tests {
namespace {

using testing::HasSubstr;
using testing::Not;

struct Case {
  std::string idiom;
  /// By the JVM's own counter.
  double before = 0;
  double after = 0;
  /// The savings that `heap` promises, by idiom.
  std::map<std::string, double> promised;
};

struct Trial : harness::Workspace {
  Trial() {
    compile_files({harness::source_path("tests/cli/advice/Idioms.java"),
                   harness::source_path("tests/cli/advice/Meter.java")});
    const harness::Outcome outcome =
        run({harness::jdk_home() / "bin/java", "-XX:+UseG1GC", "-XX:-UseTLAB", "-Xbatch",
             "-XX:-TieredCompilation", "-XX:CompileCommand=quiet", "-XX:CompileCommand=exclude,Meter::*",
             "-XX:CompileCommand=exclude,jdk.jfr*::*", "-cp", "classes", "Meter", "before.jfr"});
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    std::istringstream rows(outcome.out);
    for (std::string name; rows >> name;)
      rows >> cases[name].idiom >> cases[name].before >> cases[name].after;
    const Value answer = heap_json(*this, {"classes", "--profile", "before.jfr"});
    for (const Value& line : *at(answer, "lines").getAsArray()) {
      const std::string owner = text(line, "class");
      const auto found = cases.find(owner.substr(0, owner.find('$', owner.find('$') + 1)));
      if (found == cases.end()) continue;
      for (const Value& advice : *at(line, "advice").getAsArray())
        found->second.promised[text(advice, "idiom")] += number(advice, "saving_bytes");
    }
  }

  std::map<std::string, Case> cases;
};

const Trial& trial() {
  static const Trial made;
  return made;
}

TEST(Advice, SavesWhatItPromises) {
  std::set<std::string> idioms;
  for (const auto& [name, each] : trial().cases) {
    if (each.idiom == "none") continue;
    SCOPED_TRACE(name);
    idioms.insert(each.idiom);
    EXPECT_THAT(each.promised, testing::ElementsAre(testing::Key(each.idiom)));
    if (!each.promised.contains(each.idiom)) continue;
    const double saved = each.before - each.after, promised = each.promised.at(each.idiom);
    if (each.idiom == "growth") {  // It promises "up to".
      EXPECT_THAT(saved, testing::AllOf(testing::Ge(promised / 2), testing::Le(promised)));
    } else {
      EXPECT_NEAR(promised, saved, 0.15 * saved);
    }
  }
  EXPECT_EQ(idioms.size(), static_cast<std::size_t>(driver::Idiom::LoopCarried) + 1);
}

TEST(Advice, IsNotGivenWhereItCannotBeFollowed) {
  for (const char* name : {"FormatWithWidth", "VaryingPattern", "LogThatIsWritten", "HeldInAListThatIsWalked",
                           "VarargsOfTheJdk"}) {
    const Case& each = trial().cases.at(std::string("Idioms$") + name);
    EXPECT_GT(each.before, 0) << name;
    EXPECT_THAT(each.promised, testing::IsEmpty()) << name;
  }
}

TEST(Advice, PassingValuesTakesAnEscapingObjectOffTheHeap) {
  EXPECT_THAT(
      trial().run({harness::build_path("jescape"), "explain", "classes", "Idioms.PassValues#before"}).out,
      HasSubstr("help: pass `Idioms$PassValues.audit` the values that it needs"));
  EXPECT_GT(trial().cases.at("Idioms$PassValues").before, 0);
  EXPECT_EQ(trial().cases.at("Idioms$PassValues").after, 0);
}

using Hints = cli::CommandTest;

TEST_F(Hints, NameOnlyATypeOfTheInputThatIsNotSealed) {
  const std::string classes = workspace.compile({{"Calls.java", R"(
public class Calls {
  public static class Open { public void take(Object item) {} }
  public static sealed class Closed { public void take(Object item) {} }
  public static final class Below extends Closed {}
  public static sealed class Reopened { public void take(Object item) {} }
  public static non-sealed class Gap extends Reopened {}
  public static void open(Open sink) { sink.take(new int[1]); }
  public static void closed(Closed sink) { sink.take(new int[1]); }
  public static void reopened(Reopened sink) { sink.take(new int[1]); }
  public static void ofJdk(java.io.Writer sink) throws Exception { sink.write(new char[1]); }
})"}});
  EXPECT_THAT(output_of({"explain", classes, "Calls#open"}), HasSubstr("or seal `Calls$Open`"));
  EXPECT_THAT(output_of({"explain", classes, "Calls#closed"}), HasSubstr("NoEscape"));
  for (const char* method : {"Calls#reopened", "Calls#ofJdk"})
    EXPECT_THAT(output_of({"explain", classes, method}),
                testing::AllOf(HasSubstr("--closed-world"), Not(HasSubstr("seal"))));
}

}  // namespace
}  // namespace jescape::heap_tests
