// Policies, baselines that do not fit, and each format, on one small change.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "gate/baseline/baseline.h"
#include "tests/gate/support.h"

namespace jescape::gate_test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const char* const router = R"( package net.hot;
 public final class Router {
   static Object kept;
   public static int route(int host) {
     return find(new int[] {host, 80});
   }
   static int find(int[] key) {
+    kept = key;
     return key[0] ^ key[1];
   }
   public static void log(long value) {
     kept = new long[] {value};
+    kept = new Object();
   }
   public static int width(int from) {
     int[] span = {from, 9};
-    kept = span;
     return span[1] - span[0];
   }
+  public static Object describe() { return new char[3]; }
 })";

class Commands : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    space = std::make_unique<harness::Workspace>();
    compile_edits(*space, "app", "net/hot/Router.java", router);
    space->run({"git", "init", "--quiet"});
    jescape(*space, {"baseline", "app-base", "--out", "app.baseline"});
  }
  static void TearDownTestSuite() { space.reset(); }
  void TearDown() override { fs::remove(space->path("jescape.toml")); }

  static harness::Outcome diff(Words options, const std::string& config = "") {
    space->write("jescape.toml", config);
    options.insert(options.begin(), {"diff", "app.baseline", "app-head"});
    return jescape(*space, options);
  }
  static harness::Outcome diff_json(const std::string& config) { return diff({"--format", "json"}, config); }

  /// The results of a SARIF log. It must fit the schema, if JESCAPE_SARIF_SCHEMA names that file.
  static llvm::json::Array sarif_results(const std::string& log) {
    if (const char* schema = std::getenv("JESCAPE_SARIF_SCHEMA")) {
      space->write("log.sarif", log);
      const auto check = space->run({"/usr/bin/python3", "-m", "jsonschema", "-i", "log.sarif", schema});
      EXPECT_EQ(check.status, 0) << check.err;
    }
    return *entries(log, "runs").at(0).getArray("results");
  }

  static inline std::unique_ptr<harness::Workspace> space;
};

TEST_F(Commands, TextGroupsRegressionsUnderTheirCause) {
  const harness::Outcome outcome = diff({"--source", "app-head-src"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              testing::StartsWith(
                  "2 regressions from the change to `Router.find` at app-head-src/net/hot/Router.java:8\n"));
  EXPECT_THAT(outcome.out, HasSubstr("Router.java:5: escapes: "));
  EXPECT_THAT(outcome.out, HasSubstr("NoEscape -> GlobalEscape[static-field]"));
  EXPECT_THAT(outcome.out, HasSubstr("kept = key;"));
  EXPECT_THAT(outcome.out, HasSubstr("`Router.width` no longer allocates"));
}

TEST_F(Commands, PackagesNarrowTheGate) {
  space->compile({{"Other.java", "package net.cold; class Other {}"}}, "other");
  space->write("jescape.toml", "gate.packages = ['net.cold']");
  EXPECT_EQ(jescape(*space, {"diff", "app-base:other", "app-head", "other"}).status, 0);
  EXPECT_EQ(diff({"other"}, "gate.packages = ['net']").status, 1);
}

TEST_F(Commands, APatternThatMatchesNothingIsAnError) {
  for (const char* config :
       {"gate.packages = ['net.hto']", "gate.no_new_allocation = ['net.hot.Router#lgo']"}) {
    const harness::Outcome outcome = diff_json(config);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("jescape.toml:1: "), HasSubstr("matches no")));
  }
  EXPECT_EQ(diff_json("[gate]\npakages = ['net']").status, 2);
}

TEST_F(Commands, AcceptedFindingsPassWithTheirReason) {
  const std::string entry =
      "[[gate.accept]]\nmethod = 'net.hot.Router#route'\nreason = 'kept for the audit'\n";
  const harness::Outcome outcome = diff_json(entry);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(text_of(entries(outcome.out, "accepted").at(0), "note"), "kept for the audit");
  EXPECT_THAT(changes(diff_json(entry + "change = 'escapes'").out), ElementsAre("allocates Router#route"));
  const harness::Outcome other_type = diff_json(entry + "type = 'long[]'");
  EXPECT_EQ(other_type.status, 1);
  EXPECT_THAT(other_type.err,
              HasSubstr("jescape.toml:2: the accepted `net.hot.Router#route` matches no finding"));
}

TEST_F(Commands, TheHeadMayComeFromTheConfiguration) {
  space->write("jescape.toml", "inputs = ['app-head']");
  EXPECT_EQ(jescape(*space, {"diff", "app.baseline"}).status, 1);
}

TEST_F(Commands, ABaselineOfOtherConditionsIsNoRegression) {
  const std::string text = harness::read_file(space->path("app.baseline"));
  const auto with_line = [&](const std::string& key, const std::string& value) {
    const std::size_t start = text.find("\n" + key + " ") + 1;
    space->write("stale", text.substr(0, start) + key + " " + value + text.substr(text.find('\n', start)));
    return jescape(*space, {"diff", "stale", "app-head"});
  };
  for (const auto& [outcome, words] : {std::pair{with_line("jdk", "9 9.0.4"), "JDK 9, not"},
                                       {diff({"--closed-world"}), "the open world, not the closed"},
                                       {diff({"--jvm", "-XX:-DoEscapeAnalysis"}), "-XX:-DoEscapeAnalysis"}}) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(words), HasSubstr("jescape baseline INPUT --out")));
    EXPECT_THAT(outcome.out, IsEmpty());
  }
  EXPECT_EQ(diff({"--jvm", "-Xmx2g -XX:+DoEscapeAnalysis"}).status, 1);
}

TEST_F(Commands, AnotherJdkUpdateOrVersionOfJescapeFailsOnlyWhatAnEditCaused) {
  for (const char* line_after_version : {"\njdk ", "\nworld "}) {
    const auto diff_from_older = [&](std::string text) {
      space->write("older", text.insert(text.find(line_after_version), "-older"));
      return jescape(*space, {"diff", "older", "app-head", "--format", "json"});
    };
    // The head's own baseline, as if the older tools had let `route` keep its array.
    std::string text = jescape(*space, {"baseline", "app-head"}).out;
    const std::string escaping = "GlobalEscape[static-field]";
    text.replace(text.find(escaping, text.find("route(int)")), escaping.size(), "NoEscape pays-off");
    const harness::Outcome outcome = diff_from_older(text);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(changes(outcome.out, "undecided"), ElementsAre("escapes Router#route"));
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("-older, not"), HasSubstr("renew the baseline")));
    EXPECT_EQ(diff_from_older(jescape(*space, {"baseline", "app-base"}).out).status, 1);
  }
}

TEST_F(Commands, EachSideHasItsClassPath) {
  compile_edits(*space, "lib", "Lib.java",
                R"( public class Lib { static Object kept; public static void see(Object o) {
+kept = o;
 } })");
  space->compile({{"User.java", "class User { void run() { Lib.see(new int[1]); } }"}}, "user",
                 {"-cp", "lib-base"});
  const auto run = [&](Words options) {
    options.insert(options.begin(), {"diff", "user", "user", "--format", "json"});
    return jescape(*space, options);
  };
  EXPECT_EQ(run({"--classpath", "lib-head"}).status, 0);
  EXPECT_THAT(changes(run({"--base-classpath", "lib-base", "--classpath", "lib-head"}).out),
              testing::Contains("escapes User#run"));
  const harness::Outcome forgotten = run({"--base-classpath", "lib-base"});
  EXPECT_EQ(forgotten.status, 0);
  EXPECT_THAT(changes(forgotten.out, "undecided"), testing::Contains("escapes User#run"));
}

TEST_F(Commands, BaselineReplacesNothingElse) {
  space->write("notes.txt", "mine");
  EXPECT_EQ(jescape(*space, {"baseline", "app-head", "--out", "notes.txt"}).status, 2);
  EXPECT_EQ(harness::read_file(space->path("notes.txt")), "mine");
  const std::string before = harness::read_file(space->path("app.baseline"));
  EXPECT_EQ(jescape(*space, {"baseline", "absent.jar", "--out", "app.baseline"}).status, 2);
  EXPECT_EQ(harness::read_file(space->path("app.baseline")), before);
}

TEST_F(Commands, AnnotationsStandOnTheSiteAndOnTheCause) {
  const harness::Outcome outcome =
      space->run({"env", "-C", "app-head-src/net", harness::build_path("jescape"), "diff", "../../app-base",
                  "../../app-head", "--source", "..", "--format", "github"});
  EXPECT_THAT(outcome.out,
              HasSubstr("::error file=app-head-src/net/hot/Router.java,line=8,title=jescape%3A the cause::"));
  EXPECT_THAT(outcome.out,
              HasSubstr("::error file=app-head-src/net/hot/Router.java,line=5,title=jescape%3A escapes::"));
}

TEST_F(Commands, SarifFitsTheSchemaAndKeepsItsFingerprints) {
  const std::string accept = "[[gate.accept]]\nmethod = '*'\nchange = 'allocates'\nreason = 'known'";
  const std::string log = diff({"--format", "sarif", "--source", space->path("app-head-src")}, accept).out;
  const llvm::json::Array results = sarif_results(log);
  ASSERT_EQ(results.size(), 2);
  EXPECT_TRUE(results[0].getAsObject()->getArray("codeFlows"));
  EXPECT_EQ(text_of(*results[1].getAsObject(), "ruleId"), "allocates-more");
  EXPECT_THAT(log, testing::ContainsRegex(R"("note","message":."text":"accepted: [^"]*; reason: known")"));
  const llvm::json::Object& fingerprints = *results[0].getAsObject()->getObject("partialFingerprints");
  EXPECT_EQ(text_of(fingerprints, "primaryLocationLineHash"), text_of(fingerprints, "jescape/v1") + ":1");
  EXPECT_THAT(log, HasSubstr(R"("uri":"app-head-src/net/hot/Router.java")"));
  EXPECT_THAT(log, Not(HasSubstr(space->path().parent_path().filename())));

  space->compile({{"Router.java", "\n\n" + version_of(router, Version::Head)}}, "shifted");
  const auto shifted =
      sarif_results(jescape(*space, {"diff", "app-base", "shifted", "--format", "sarif"}).out);
  EXPECT_EQ(*shifted[0].getAsObject()->get("partialFingerprints"),
            *results[0].getAsObject()->get("partialFingerprints"));
}

TEST_F(Commands, SarifPlacesTheFindingsOfABaselineInItsFile) {
  space->write("jescape.toml", "");
  space->write("kept/head.baseline", jescape(*space, {"baseline", "app-head"}).out);
  const llvm::json::Array results = sarif_results(
      jescape(*space, {"diff", "app.baseline", space->path("kept/head.baseline"), "--format", "sarif"}).out);
  ASSERT_FALSE(results.empty());
  for (const llvm::json::Value& result : results) {
    const llvm::json::Object* place =
        result.getAsObject()->getArray("locations")->front().getAsObject()->getObject("physicalLocation");
    ASSERT_TRUE(place);
    EXPECT_EQ(text_of(*place->getObject("artifactLocation"), "uri"), "kept/head.baseline");
    EXPECT_EQ(place->getObject("region")->getInteger("startLine"), 1);
  }
}

TEST_F(Commands, ScanWritesSarifToo) {
  const llvm::json::Array results =
      sarif_results(jescape(*space, {"scan", "app-head", "--format", "sarif"}).out);
  Words rules;
  for (const llvm::json::Value& result : results) rules.push_back(text_of(*result.getAsObject(), "ruleId"));
  EXPECT_THAT(rules,
              testing::UnorderedElementsAre("returned", "static-field", "static-field", "static-field"));
}

/// Two baselines in which each of `count` methods with that name starts to allocate.
void write_huge_change(const harness::Workspace& space, unsigned count, const std::string& name) {
  for (const bool is_head : {false, true}) {
    gate::Snapshot snapshot;
    snapshot.conditions = {
        .analysis = "1", .jdk_feature = 17, .jdk_version = "17", .closed_world = false, .jvm = ""};
    gate::ClassRecord& type = snapshot.classes.emplace_back();
    type.name = "Huge";
    for (unsigned index = 0; index < count; ++index) {
      gate::MethodRecord& method = type.methods.emplace_back();
      method.name = name + std::to_string(index);
      method.parameters = "()";
      method.body = is_head ? 1 : 2;
      method.allocates = is_head ? alloc_model::Allocates::Yes : alloc_model::Allocates::No;
      if (is_head) method.costs.push_back({.name = "Part", .bytes = 16});
    }
    std::string text;
    llvm::raw_string_ostream out(text);
    gate::write_baseline(snapshot, out);
    space.write(is_head ? "huge-head" : "huge-base", text);
  }
}

TEST_F(Commands, MarkdownFitsAComment) {
  write_huge_change(*space, 3000, std::string(900, 'm'));
  const harness::Outcome outcome =
      jescape(*space, {"diff", "huge-base", "huge-head", "--format", "markdown"});
  EXPECT_THAT(outcome.out,
              testing::StartsWith("<!-- jescape: failed -->\n### jescape failed: 3,000 regressions"));
  EXPECT_THAT(outcome.out, HasSubstr("Left out here: 2,990 regressions"));
  EXPECT_LT(outcome.out.size(), 65'536);
}

TEST_F(Commands, NamesStayText) {
  write_huge_change(*space, 1, "`@all\n::error::100%[a](b){0}");
  const auto in_format = [](const char* format) {
    return jescape(*space, {"diff", "huge-base", "huge-head", "--format", format}).out;
  };
  EXPECT_THAT(in_format("markdown"), HasSubstr("- `Huge.``@all\\x0a::error::100%[a](b){0}0`"));
  EXPECT_THAT(in_format("github"), testing::AllOf(HasSubstr("100%25"), Not(HasSubstr("\n::error::"))));
  EXPECT_THAT(in_format("text"), Not(HasSubstr("\n::error::")));
  EXPECT_THAT(in_format("sarif"), HasSubstr("[a] (b){{0}}"));
  EXPECT_EQ(sarif_results(in_format("sarif")).size(), 1);
}

}  // namespace
}  // namespace jescape::gate_test
