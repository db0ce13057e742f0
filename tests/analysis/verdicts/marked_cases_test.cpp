// Checks the marks in cases/. Each is the truth, model-labelled, and ends the line of its site:
//
//   // expect VERDICT TYPE [REASON] [EXTENT] [branch=+LINES] [captors=METHOD,...]
//     [closed=VERDICT] [known-loss]
//   // expect-lock elidable|needed
//
// `closed` is the verdict in the closed world, where it differs. A known loss must get a higher verdict.
#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>

#include "classfile/attributes.h"
#include "classfile/names.h"
#include "tests/analysis/analysed.h"
#include "tests/harness/workspace.h"

namespace jescape::analysis {
namespace {

namespace fs = std::filesystem;
using classfile::World;
using Line = std::pair<std::string, std::uint32_t>;
using Words = std::set<std::string>;

Line line_at(Place place) {
  return {place.method->owner->source_file.str(), classfile::line_of(place).value_or(0)};
}

/// All that a mark may say of the site.
Words facts_of(const Site& site) {
  const std::string type = classfile::simple_name(*site.type);
  Words facts = {name_of(site.verdict).str(), type.substr(type.rfind('$') + 1), name_of(site.reason).str(),
                 name_of(site.extent).str()};
  if (site.branch.method) {
    facts.insert("branch=+" + std::to_string(line_at(site.branch).second - line_at(site.place).second));
  }
  const auto name_of_caller = [](Place call) { return call.method->name; };
  facts.insert("captors=" +
               llvm::join(llvm::to_vector(llvm::map_range(site.captured_by, name_of_caller)), ","));
  return facts;
}

class MarkedCases : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    workspace = std::make_unique<harness::Workspace>();
    std::vector<fs::path> sources;
    for (const auto& file : fs::directory_iterator(harness::source_path("tests/analysis/cases"))) {
      sources.push_back(file.path());
      const std::string text = harness::read_file(file.path());
      std::uint32_t number = 0;
      for (const llvm::StringRef line : llvm::split(text, '\n')) {
        ++number;
        const llvm::StringRef mark = line.split("// expect").second;
        if (!mark.empty()) marks[{file.path().filename(), number}] = mark;
      }
    }
    classes = workspace->compile_files(sources);
  }
  static void TearDownTestSuite() { workspace.reset(); }

  static void check_site(llvm::StringRef mark, const std::vector<Words>& sites, World world) {
    llvm::SmallVector<llvm::StringRef, 8> words;
    mark.split(words, ' ', -1, false);
    const auto site =
        llvm::find_if(sites, [&](const Words& facts) { return facts.contains(words[1].str()); });
    ASSERT_NE(site, sites.end()) << "no such site among " << testing::PrintToString(sites);
    if (words.back() == "known-loss") {
      EXPECT_FALSE(site->contains(words[0].str())) << "this is no loss any more";
      return;
    }
    if (words.back().starts_with("closed=")) {
      const llvm::StringRef verdict = words.pop_back_val().split('=').second;
      if (world == World::Closed) words = {verdict};
    }
    if (world == World::Closed) words.truncate(1);
    for (const llvm::StringRef word : words) {
      EXPECT_TRUE(site->contains(word.str())) << "got " << testing::PrintToString(*site);
    }
  }

  static void check(World world) {
    const Analysed analysed(classes, world);
    std::map<Line, std::vector<Words>> sites;
    std::map<Line, Words> locks;
    for (const MethodResult& result : analysed.results) {
      for (const Site& site : result.sites) sites[line_at(site.place)].push_back(facts_of(site));
      for (const Lock& lock : result.locks)
        locks[line_at(lock.place)].insert(lock.elidable ? "elidable" : "needed");
    }
    ASSERT_FALSE(marks.empty());
    for (const auto& [line, text] : marks) {
      SCOPED_TRACE(line.first + ":" + std::to_string(line.second) + ": expect" + text);
      llvm::StringRef mark = text;
      if (mark.consume_front("-lock ")) {
        EXPECT_EQ(locks[line], Words{mark.str()});
      } else {
        check_site(mark, sites[line], world);
      }
    }
  }

  static inline std::unique_ptr<harness::Workspace> workspace;
  static inline fs::path classes;
  static inline std::map<Line, std::string> marks;
};

TEST_F(MarkedCases, HoldInTheOpenWorld) { check(World::Open); }

TEST_F(MarkedCases, HoldInTheClosedWorld) { check(World::Closed); }

TEST_F(MarkedCases, GraphsSummariesAndPathsPassTheVerifier) {
  for (const World world : {World::Open, World::Closed}) {
    Analysed analysed(classes, world);
    EXPECT_EQ(llvm::toString(analysed.analysis.verify(analysed.methods)), "");
  }
}

TEST_F(MarkedCases, SoDoThoseOfTheJdksCollections) {
  Analysed analysed(classes);
  EXPECT_EQ(
      llvm::toString(analysed.analysis.verify(methods_of(analysed.program->classes_in_package("java/util")))),
      "");
}

TEST_F(MarkedCases, TheClosedWorldIsTheSameOnAnyNumberOfThreads) {
  const auto facts_on = [](unsigned jobs) {
    set_job_count(jobs);
    const Analysed analysed(classes, World::Closed);
    std::vector<std::pair<Words, std::size_t>> facts;
    for (const MethodResult& result : analysed.results) {
      for (const Site& site : result.sites) facts.emplace_back(facts_of(site), path_of(site).size());
    }
    return facts;
  };
  const auto alone = facts_on(1);
  EXPECT_EQ(facts_on(3), alone);
  EXPECT_EQ(facts_on(8), alone);
  set_job_count(0);
}

TEST_F(MarkedCases, AMethodAloneGetsTheVerdictsThatItGetsAmongAll) {
  set_job_count(4);
  Analysed all(classes);
  set_job_count(1);
  for (const MethodResult& expected : all.results) {
    Analysis alone(all.functions, World::Open);
    const auto sites = llvm::cantFail(alone.scan(expected.method)).front().sites;
    ASSERT_EQ(sites.size(), expected.sites.size());
    for (const auto& [site, other] : llvm::zip(sites, expected.sites)) {
      EXPECT_EQ(site.reason, other.reason) << classfile::qualified_name(*expected.method);
      EXPECT_EQ(path_of(site).size(), path_of(other).size());
    }
  }
  set_job_count(0);
}

}  // namespace
}  // namespace jescape::analysis
