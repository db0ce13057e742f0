#include <llvm/Support/JSON.h>

#include "tests/cli/command_test.h"

namespace jescape::cli {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

llvm::json::Object parse(const std::string& text) {
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value) throw std::runtime_error(llvm::toString(value.takeError()));
  return *value->getAsObject();
}

/// The first record of that method.
llvm::json::Object record(const llvm::json::Object& document, const char* list, llvm::StringRef method) {
  for (const llvm::json::Value& each : *document.getArray(list)) {
    if (each.getAsObject()->getString("method") == method) return *each.getAsObject();
  }
  throw std::runtime_error("no record of " + method.str());
}

using Scan = CommandTest;
using Explain = CommandTest;

TEST_F(Scan, JsonHasTheFieldsOfEachSiteAndLock) {
  const llvm::json::Object document = parse(output_of({"scan", jar("textbook"), "--format", "json"}));
  EXPECT_EQ(document.getInteger("schema"), 1);
  EXPECT_EQ(document.getString("world"), "open");
  EXPECT_EQ(record(document, "sites", "local"), parse(R"json({"class": "textbook.Cases", "method": "local",
      "descriptor": "(II)I", "bci": 0, "file": "Cases.java", "line": 10, "kind": "new", "type": "textbook.Point",
      "bytes": 24, "verdict": "NoEscape", "reason": null, "guess": null, "loop_depth": 0, "extent": null, "branch": null,
      "captured_by": []})json"));
  EXPECT_EQ(record(document, "sites", "returnsBuffer").getString("reason"), "returned");
  EXPECT_EQ(record(document, "sites", "storesInStatic").getString("verdict"), "GlobalEscape");
  EXPECT_EQ(record(document, "locks", "returnsText").getBoolean("elidable"), true);
  EXPECT_EQ(record(document, "locks", "returnsBuffer").getBoolean("elidable"), false);
}

TEST_F(Scan, JsonNamesTheBranchAndTheCaptors) {
  const llvm::json::Object document =
      parse(output_of({"scan", jar("shop"), "--format", "json", "--fates", "--paths"}));
  const llvm::json::Object order = record(document, "sites", "total");
  EXPECT_EQ(order.getString("extent"), "some-paths");
  EXPECT_EQ(order.getObject("branch")->getInteger("line"), 8);
  EXPECT_EQ(order.getArray("path")->back().getAsObject()->getString("step"), "escaped");
  EXPECT_EQ(record(document, "sites", "checkDigit").getString("fate"), "could-be-on-stack");
  EXPECT_EQ(record(document, "sites", "price").getArray("captured_by")->size(), 2U);
}

TEST_F(Scan, AFilterChangesNoRecord) {
  const auto price = [&](std::vector<std::string> filter) {
    filter.insert(filter.begin(), {"scan", jar("shop"), "--format", "json"});
    return record(parse(output_of(filter)), "sites", "price");
  };
  EXPECT_EQ(price({"--method", "Item#price"}), price({}));
}

TEST_F(Scan, AFilterFindsCallersThatCatchAndCallersInOtherPackages) {
  const std::string classes = workspace.compile(
      {{"a/Maker.java", R"java(
        package a;
        public class Maker {
          static class Stop extends Exception {
            Object at;
            Stop(Object at) { super(null, null, false, false); this.at = at; }
          }
          static void stop(Object at) throws Stop { throw new Stop(at); }
          public static int[] make() { return new int[1]; }
        })java"},
       {"a/Near.java", R"java(
        package a;
        class Near {
          static void catches() { try { Maker.stop(new int[1]); } catch (Maker.Stop e) { } }
          static void passes() throws Exception { Maker.stop(new int[1]); }
        })java"},
       {"b/Far.java", "package b; class Far { static int drops() { return a.Maker.make().length; } }"}});
  for (const auto& [method, captor] : {std::pair{"stop", "catches"}, {"make", "drops"}}) {
    const llvm::json::Object site =
        record(parse(output_of({"scan", classes, "--method", method, "--callers", "1", "--format", "json"})),
               "sites", method);
    ASSERT_EQ(site.getArray("captured_by")->size(), 1U) << method;
    EXPECT_EQ(site.getArray("captured_by")->front().getAsObject()->getString("method"), captor);
  }
}

TEST_F(Scan, OutputIsTheSameForAnyJobsAndOrderOfInputs) {
  // Enough sites for several chunks of the writer.
  std::string source = "class Many {\n";
  for (int index = 0; index < 3000; ++index)
    source += "Object m" + std::to_string(index) + "() { return new int[1]; }\n";
  const std::string classes = workspace.compile({{"Many.java", source + "}"}});
  for (const char* format : {"json", "text", "sarif"}) {
    EXPECT_EQ(output_of({"scan", classes, jar("shop"), "--format", format, "--jobs", "1"}),
              output_of({"scan", jar("shop"), classes, "--format", format, "--jobs", "5"}));
  }
  EXPECT_EQ(parse(output_of({"scan", classes, "--format", "json"})).getArray("sites")->size(), 3000U);
}

TEST_F(Scan, SummaryFitsAScreenAndPointsAtLoopsFirst) {
  const std::string summary = output_of({"scan", jar("shop")});
  EXPECT_LE(std::ranges::count(summary, '\n'), 30);
  EXPECT_THAT(summary, AllOf(HasSubstr("open world"), HasSubstr("static-field"), HasSubstr("elidable"),
                             ContainsRegex("your paths\ncom/acme/Checkout.java:11: [^\n]* in a loop ")));
  EXPECT_THAT(output_of({"scan", jar("shop"), "--closed-world"}), HasSubstr("closed world"));
}

TEST_F(Scan, FiltersListLinesThatAnEditorCanOpen) {
  const std::string list =
      output_of({"scan", jar("textbook"), "--verdict", "globalescape", "--source", sources("textbook")});
  EXPECT_THAT(list,
              testing::StartsWith(sources("textbook") +
                                  "/textbook/Cases.java:35: GlobalEscape[static-field]: `new Point` (24 B)"));
  EXPECT_THAT(list, HasSubstr("\n1 site "));
  EXPECT_THAT(output_of({"scan", jar("textbook"), jar("shop"), "--package", "com", "--reason",
                         "returned,static-field", "--class", "I*"}),
              AllOf(HasSubstr("Item.price"), Not(HasSubstr("Money.plus")), Not(HasSubstr("Cases"))));
}

TEST_F(Scan, AFilterThatMatchesNothingIsAnError) {
  EXPECT_THAT(error_of({"scan", jar("shop"), "--package", "com.acne"}), HasSubstr("com.acme"));
  EXPECT_THAT(error_of({"scan", jar("shop"), "--class", "Chekout"}), HasSubstr("com.acme.Checkout"));
  EXPECT_THAT(error_of({"scan", jar("shop"), "--verdict", "Escapes"}),
              HasSubstr("NoEscape, ArgEscape, GlobalEscape"));
}

TEST_F(Scan, NamesMissingClassesAndHowToSupplyThem) {
  workspace.compile({{"App.java", "class App { void run() { Lib.take(new int[1]); } }"},
                     {"Lib.java", "class Lib { static void take(Object o) {} }"}});
  std::filesystem::create_directory(workspace.path("lib"));
  std::filesystem::rename(workspace.path("classes/Lib.class"), workspace.path("lib/Lib.class"));
  const harness::Outcome without = jescape({"explain", "classes", "App#run"});
  EXPECT_THAT(without.out, HasSubstr("GlobalEscape[missing-class]"));
  EXPECT_THAT(without.err, AllOf(HasSubstr("1 class not found: Lib"), HasSubstr("--classpath")));
  const harness::Outcome with = jescape({"explain", "--classpath", "lib", "classes", "App#run"});
  EXPECT_THAT(with.out, testing::StartsWith("NoEscape"));
  EXPECT_EQ(with.err, "");
}

TEST_F(Scan, NamesItsInputWithAnyLetter) {
  const std::string name = "Gr\u00f6\u00dfe \U00020bb7.jar";
  std::filesystem::copy(jar("shop"), workspace.path(name));
  EXPECT_THAT(output_of({"scan", name}), testing::StartsWith(name));
}

TEST_F(Scan, ControlCharactersInNamesStayText) {
  workspace.compile({{"Odd.java", "class Odd { Object aaaaaaaa() { return new int[1]; } }"}});
  std::string bytes = read("classes/Odd.class");
  workspace.write("classes/Odd.class", bytes.replace(bytes.find("aaaaaaaa"), 8,
                                                     "\x1b"
                                                     "c\n\"\\xyz"));
  EXPECT_THAT(output_of({"scan", "classes", "--list"}), HasSubstr("`Odd.\\x1bc\\x0a\"\\xyz`"));
  EXPECT_THAT(output_of({"explain", "classes", "Odd", "--format", "ssa"}), Not(HasSubstr("\x1b")));
  EXPECT_EQ(record(parse(output_of({"scan", "classes", "--format", "json"})), "sites",
                   "\x1b"
                   "c\n\"\\xyz")
                .getInteger("bci"),
            1);
}

TEST_F(Explain, FollowsTheObjectAcrossMethodsWithItsSource) {
  const std::string text =
      output_of({"explain", jar("shop"), "Checkout.java:7", "--source", sources("shop")});
  EXPECT_THAT(text,
              ContainsRegex("^GlobalEscape\\[static-field\\]: `new Order` \\(24 B\\) in `Checkout.total` "
                            "reaches `Audit.RECENT`\n"
                            " *Checkout.java:7 \\| +var order = new Order\\(id, items\\); +allocated here\n"
                            " *Checkout.java:8 \\| +if \\(verbose\\) Audit.record\\(order\\); +passed to "
                            "`Audit.record` as `entry`\n"
                            " *Audit.java:14 \\| +RECENT.addLast\\(entry\\); .*JDK frames? folded"));
  EXPECT_THAT(text, AllOf(HasSubstr("decided at Checkout.java:8"), HasSubstr("help: "),
                          Not(HasSubstr("ArrayDeque.java"))));
  EXPECT_THAT(output_of({"explain", jar("shop"), "Checkout.java:7", "--all-frames"}),
              HasSubstr("ArrayDeque.java:"));
}

TEST_F(Explain, TakesATargetAsPeopleWriteIt) {
  const std::string expected = output_of({"explain", jar("shop"), "com.acme.Item#price"});
  EXPECT_THAT(expected, HasSubstr("captured by `Checkout."));
  for (const char* target :
       {"Item#price", "Item.price", "com.acme.Item.price()", "com/acme/Item#price()Lcom/acme/Money;",
        "Item.java:5", "src/main/java/com/acme/Item.java:5:"}) {
    EXPECT_EQ(output_of({"explain", jar("shop"), target}), expected) << target;
  }
}

TEST_F(Explain, AMethodIncludesItsLambdasAndAFileItsOtherClasses) {
  workspace.compile(
      {{"Host.java",
        "class Host { static Object kept;\n Runnable make() { return () -> kept = new long[1]; } }\n"
        "class Guest { class Inner { Object get() { return new byte[1]; } } }"}});
  EXPECT_THAT(output_of({"explain", "classes", "Host#make"}), HasSubstr("`new long[1]`"));
  for (const char* target : {"Host.java:3", "Guest", "Guest.Inner#get", "Guest$Inner", "Inner#get"}) {
    EXPECT_THAT(output_of({"explain", "classes", target}), HasSubstr("`new byte[1]`")) << target;
  }
}

TEST_F(Explain, SaysWhenItDidNotLookAtAllCallers) {
  workspace.compile({{"Chain.java",
                      "class Chain { static int[] make() { return new int[1]; }\n"
                      "  static int[] pass() { return make(); }\n"
                      "  static int use() { return pass().length; } }"}});
  EXPECT_THAT(output_of({"explain", "classes", "Chain#make"}),
              AllOf(HasSubstr("captured by `Chain.use`"), Not(HasSubstr("--callers"))));
  EXPECT_THAT(output_of({"explain", "classes", "Chain#make", "--callers", "1"}),
              AllOf(Not(HasSubstr("captured by")), HasSubstr("--callers 4")));
}

TEST_F(Explain, OffersTheNearestNames) {
  EXPECT_THAT(error_of({"explain", jar("shop"), "Checkout#totl"}), HasSubstr("\n  com.acme.Checkout#total"));
  EXPECT_THAT(error_of({"explain", jar("shop"), "Chekout#total"}), HasSubstr("\n  com.acme.Checkout"));
  EXPECT_THAT(error_of({"explain", jar("shop"), "Chekout.java:7"}), HasSubstr("\n  com/acme/Checkout.java"));
  EXPECT_THAT(error_of({"explain", jar("shop"), "Checkout.java:5"}),
              HasSubstr("nearest:\n  Checkout.java:7"));
  EXPECT_THAT(error_of({"explain", jar("shop")}), HasSubstr("an input and a target"));
}

TEST_F(Explain, PrintsTheSsaAndTheConnectionGraph) {
  EXPECT_THAT(output_of({"explain", jar("textbook"), "Cases#sumsInLoop", "--format", "ssa"}),
              HasSubstr("phi"));
  EXPECT_THAT(output_of({"explain", jar("textbook"), "Cases#storesInField", "--format", "dot"}),
              AllOf(HasSubstr("digraph"), HasSubstr("origin")));
}

}  // namespace
}  // namespace jescape::cli
