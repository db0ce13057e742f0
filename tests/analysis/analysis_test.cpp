// What marks cannot say: the steps of a path, stacks, pictures, and very deep or wide programs.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "classfile/attributes.h"
#include "tests/analysis/analysed.h"
#include "tests/harness/workspace.h"

namespace jescape::analysis {
namespace {

constexpr int chain_length = 3000;

const char* const sample = R"(
import java.util.*;
class Sample {
  static final List<Object> RECENT = new ArrayList<>();
  static final class Box { Object held; }
  static void record(int times, Object entry) { RECENT.add(entry); }
  static void viaCallee() { record(1, new int[1]); }
  static Box viaHolder() { Box box = new Box(); box.held = new int[1]; return box; }
  static int[] make() { return new int[1]; }
  static int[] passUp() { return make(); }
  static int drop() { return passUp().length; }
  static void publish() { RECENT.add(passUp()); }
  static Object sink;
  static void unpack(Box box) { sink = box.held; }
  static void viaDetour() { Box box = new Box(); box.held = new int[1]; unpack(box); }
  static void viaOwner(Box owner) { ((Box) owner.held).held = new int[1]; sink = owner; }
  sealed interface Shelf { void put(Object item); }
  record Keeping() implements Shelf { public void put(Object item) { sink = item; } }
  record Dropping() implements Shelf { public void put(Object item) {} }
  static void viaEither(Shelf shelf) { shelf.put(new int[1]); }
  static void viaOne(Keeping shelf) { shelf.put(new int[1]); }
  static void tellTwice(java.util.function.Consumer<Object> to, Object first, Object second) {
    to.accept(first);
    to.accept(second);
  }
  static void viaSecondCall() { tellTwice(item -> sink = item, null, new int[1]); }
  static Object keepOneReturnOne() { sink = make(); return make(); }
  static Object passUpOne() { return keepOneReturnOne(); }
  static void dropOne() { passUpOne(); }
})";

/// `m0` passes its argument down a chain, whose last link runs `end`.
std::string chain(const std::string& name, const std::string& end) {
  std::string text =
      fmt::format("class {0} {{ static Object sink; static void start{0}() {{ m0(new int[1]); }}", name);
  for (int link = 0; link < chain_length; ++link) {
    text += fmt::format("static void m{}(Object o) {{ m{}(o); }}\n", link, link + 1);
  }
  return text + fmt::format("static void m{}(Object o) {{ {} }} }}", chain_length, end);
}

std::string tangle() {
  std::string text = "class Tangle { Tangle held; static Tangle tangle(Tangle x) {";
  for (int step = 0; step < 1500; ++step)
    text += "if (x != x.held) { Tangle t = new Tangle(); t.held = x; x = t; }";
  return text + "return x; } }";
}

/// Each of many handlers may be entered after each of many stores.
std::string intricate() {
  std::string kinds;
  std::string caught = "Error";
  for (int kind = 0; kind < 750; ++kind) {
    kinds += fmt::format("class E{} extends RuntimeException {{}}\n", kind);
    caught += fmt::format(" | E{}", kind);
  }
  std::string stores;
  for (int store = 0; store < 18000; ++store) stores += "n++;";
  return kinds + "class Intricate { static void callsIntricate() { intricate(new int[1], 0); }" +
         "static void intricate(Object item, int n) { try { item = new long[n];" + stores + "} catch (" +
         caught + " e) {} } }";
}

class AnalysisTest : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    workspace = std::make_unique<harness::Workspace>();
    analysed =
        std::make_unique<Analysed>(workspace->compile({{"Sample.java", sample},
                                                       {"Chain.java", chain("Chain", "sink = o;")},
                                                       {"Ring.java", chain("Ring", "m0(o);")},
                                                       {"Leaky.java", chain("Leaky", "m0(o); sink = o;")},
                                                       {"Intricate.java", intricate()},
                                                       {"Tangle.java", tangle()}}));
  }
  static void TearDownTestSuite() {
    analysed.reset();
    workspace.reset();
  }

  static const Site& site(llvm::StringRef method, std::size_t index = 0) {
    return (*analysed)[method].sites[index];
  }

  static inline std::unique_ptr<harness::Workspace> workspace;
  static inline std::unique_ptr<Analysed> analysed;
};

TEST_F(AnalysisTest, TheArrayInsideAStringGetsAsFarAsTheString) {
  const classfile::Method* method =
      analysed->program->find("java/lang/Integer").declared_method("toString", "(I)Ljava/lang/String;");
  const auto sites = llvm::cantFail(analysed->analysis.scan(method)).front().sites;
  const auto* array = llvm::find_if(sites, [](const Site& each) { return each.kind == SiteKind::Array; });
  ASSERT_NE(array, sites.end());
  EXPECT_EQ(array->reason, Reason::Returned);
}

TEST_F(AnalysisTest, APathCrossesMethodsAndEndsAtTheStaticField) {
  const std::vector<Step> path = path_of(site("viaCallee"));
  ASSERT_GE(path.size(), 4U);
  EXPECT_EQ(path[1].kind, Step::Kind::Passed);
  EXPECT_EQ(path[1].callee->name, "record");
  EXPECT_EQ(classfile::parameter_name(*path[1].callee, path[1].parameter), "entry");
  EXPECT_EQ(path[2].callee->name, "add");
  EXPECT_EQ(path[2].depth, 1);
  EXPECT_EQ(path.back().field->name, "RECENT");
  EXPECT_EQ(path.back().place.method->name, "record");
}

TEST_F(AnalysisTest, APathGoesOnWithTheHolder) {
  const std::vector<Step> path = path_of(site("viaHolder", 1));
  ASSERT_EQ(path.size(), 3U);
  EXPECT_EQ(path[1].kind, Step::Kind::Stored);
  EXPECT_EQ(path[1].field->name, "held");
  EXPECT_EQ(path[2].kind, Step::Kind::Returned);
}

TEST_F(AnalysisTest, APathStaysWithAnObjectThatIsReadBack) {
  const std::vector<Step> path = path_of(site("viaDetour", 1));
  ASSERT_EQ(path.size(), 4U);
  EXPECT_EQ(path[1].field->name, "held");
  EXPECT_EQ(path.back().field->name, "sink");
  EXPECT_TRUE(llvm::none_of(path, std::mem_fn(&Step::moves_to_holder)));
}

TEST_F(AnalysisTest, APathMovesOnToTheOwnerThatEscapes) {
  const std::vector<Step> path = path_of(site("viaOwner"));
  ASSERT_EQ(path.size(), 4U);
  EXPECT_EQ(path[2].kind, Step::Kind::Held);
  EXPECT_EQ(path[3].field->name, "sink");
}

TEST_F(AnalysisTest, APathThroughOneOfSeveralTargetsIsAGuess) {
  EXPECT_EQ(site("viaEither").guess, Guess::Callee);
  EXPECT_EQ(path_of(site("viaEither"))[1].guess, Guess::Callee);
  EXPECT_EQ(site("viaOne").reason, Reason::StaticField);
  EXPECT_EQ(site("viaOne").guess, Guess::None);
}

TEST_F(AnalysisTest, APathNamesTheCallThatGetsTheObject) {
  const std::vector<Step> path = path_of(site("viaSecondCall"));
  ASSERT_GE(path.size(), 3U);
  EXPECT_EQ(classfile::line_of(path[2].place), 24U);
}

TEST_F(AnalysisTest, AStackOfAPublishedObjectIsNotTakenForThatOfItsTwin) {
  const auto through = [](std::size_t call) {
    return Sighting{{{site("make").place},
                     {site("keepOneReturnOne", call).place},
                     {site("passUpOne").place},
                     {site("dropOne").place}}};
  };
  const auto judged = analysed->analysis.judge_stacks({through(0), through(1)}, Scrutiny::Close);
  EXPECT_EQ(judged[0]->verdict, Verdict::GlobalEscape);
  EXPECT_EQ(judged[1]->verdict, Verdict::NoEscape);
}

TEST_F(AnalysisTest, AnIntricateMethodGetsBudgetAndSoDoesWhatItIsGiven) {
  ASSERT_EQ((*analysed)["intricate"].sites.size(), 1U);
  EXPECT_EQ(site("intricate").reason, Reason::Budget);
  EXPECT_EQ(site("intricate").array_length, std::nullopt);
  EXPECT_EQ(site("callsIntricate").reason, Reason::Budget);
}

TEST_F(AnalysisTest, AnObjectIsCapturedThroughACallerThatPassesItUp) {
  ASSERT_EQ(site("make").captured_by.size(), 1U);
  EXPECT_EQ(site("make").captured_by[0], site("drop").place);
  const auto callers = analysed->analysis.callers_of((*analysed)["make"].method, 2);
  const auto names = llvm::map_range(callers, [](const classfile::Method* caller) { return caller->name; });
  EXPECT_EQ(llvm::join(llvm::to_vector(names), " "), "drop keepOneReturnOne passUp passUpOne publish");
}

TEST_F(AnalysisTest, AStackDecidesAnObjectsFate) {
  const auto under = [](llvm::StringRef caller) {
    return Sighting{{{site("make").place}, {site("passUp").place}, {site(caller).place}}};
  };
  const auto judged = analysed->analysis.judge_stacks(
      {under("drop"), under("publish"), Sighting{{{site("make").place}}}}, Scrutiny::Summaries);
  EXPECT_EQ(judged[0]->verdict, Verdict::NoEscape);
  EXPECT_EQ(judged[0]->frame, 2U);
  EXPECT_EQ(judged[1]->verdict, Verdict::GlobalEscape);
  EXPECT_EQ(judged[2]->verdict, Verdict::ArgEscape);
}

TEST_F(AnalysisTest, TheGraphShowsVerdictsAndFields) {
  std::string dot;
  llvm::raw_string_ostream out(dot);
  analysed->analysis.write_graph(*(*analysed)["viaHolder"].method, out);
  EXPECT_NE(dot.find("new int[] at line 8: ArgEscape"), std::string::npos) << dot;
  EXPECT_NE(dot.find("[label=\"held\""), std::string::npos) << dot;
}

TEST_F(AnalysisTest, ALongChainOfCallsIsFollowedToItsEnd) {
  EXPECT_EQ(site("startChain").reason, Reason::StaticField);
  EXPECT_EQ(path_of(site("startChain")).size(), chain_length + 3U);
}

TEST_F(AnalysisTest, ALargeCycleIsSolvedExactly) {
  EXPECT_EQ(site("startRing").verdict, Verdict::NoEscape);
  EXPECT_EQ(site("startLeaky").reason, Reason::StaticField);
}

TEST_F(AnalysisTest, AProxyOfTypesThatAreFoundByReflectionMayBeOfAny) {
  const auto verdict_if_it_proxies = [](const std::string& interfaces, const std::string& folder) {
    const std::string source = R"(public class Wrap {
      public interface Task { void on(Object event); }
      static final Task QUIET = event -> {};
      static void fire(Task task) { task.on(new int[1]); }
      static Object wrap(Object bean) { return java.lang.reflect.Proxy.newProxyInstance(null, )" +
                               interfaces + ", null); } }";
    return Analysed(workspace->compile({{"Wrap.java", source}}, folder), classfile::World::Closed)["fire"]
        .sites[0]
        .verdict;
  };
  EXPECT_EQ(verdict_if_it_proxies("bean.getClass().getInterfaces()", "found"), Verdict::GlobalEscape);
  EXPECT_EQ(verdict_if_it_proxies("new Class<?>[] {Runnable.class}", "named"), Verdict::NoEscape);
}

TEST_F(AnalysisTest, ASpentBudgetProvesNothing) {
  const auto sites = (*analysed)["tangle"].sites;
  ASSERT_EQ(sites.size(), 1500U);
  for (const Site& each : sites) ASSERT_EQ(each.reason, Reason::Budget);
}

}  // namespace
}  // namespace jescape::analysis
