// A session as a long-lived front end uses it: opened, asked, and freed.
#include <gmock/gmock.h>

#include "driver/heap.h"
#include "driver/ranking.h"
#include "driver/side.h"
#include "driver/target.h"
#include "tests/harness/workspace.h"

namespace jescape::driver {
namespace {

using testing::ElementsAre;

const char* const sample = R"(class Sample {
  static Object sink;
  static int sized(int n) { int[] row = new int[n]; return row[n / 2]; }
  static int looped(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += (new short[80])[i % 80];
    return sum;
  }
  static int large(int n) { long[] row = new long[90]; return (int) row[n]; }
  static void kept() { sink = new char[1]; }
  private static int once(int n) { return (new byte[n])[n / 2]; }
  public static void main(String[] args) { once((new int[args.length])[0]); }
})";

class SessionTest : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    workspace = std::make_unique<harness::Workspace>();
    settings.inputs = {workspace->compile({{"Sample.java", sample}})};
  }
  static void TearDownTestSuite() { workspace.reset(); }

  static std::unique_ptr<Session> open(ProgressFor progress = {}) {
    return llvm::cantFail(Session::open(settings, std::move(progress)));
  }

  static inline std::unique_ptr<harness::Workspace> workspace;
  static inline Settings settings;
};

TEST_F(SessionTest, OneAfterAnotherGivesTheSameAnswers) {
  for (int round = 0; round < 3; ++round) {
    const std::unique_ptr<Session> session = open();
    const Findings findings = llvm::cantFail(explain_target(*session, "Sample.java:10", {}, {})).findings;
    ASSERT_EQ(findings.sites.size(), 1U);
    EXPECT_EQ(findings.sites[0].site->reason, analysis::Reason::StaticField);
    EXPECT_EQ(findings.sites[0].fate->fate, alloc_model::Fate::Heap);
    EXPECT_THAT(session->warnings(), testing::IsEmpty());
  }
}

TEST_F(SessionTest, TheHeapModelAndTheGateGoThroughIt) {
  std::vector<std::string> steps;
  const ProgressFor note_step = [&](llvm::StringRef step) {
    steps.push_back(step.str());
    return Progress();
  };
  EXPECT_GT(llvm::cantFail(driver::estimate_heap(*open(note_step), {})).total_bytes, 0);
  EXPECT_THAT(std::exchange(steps, {}), ElementsAre("analysing", "forecasting"));

  Side side = llvm::cantFail(Side::open(settings, note_step));
  llvm::cantFail(side.analyse({}));
  EXPECT_EQ(side.snapshot().classes.size(), 1U);
  EXPECT_THAT(steps, ElementsAre("analysing", "forecasting"));
}

TEST_F(SessionTest, SitesAndAllocationsAreRankedAlike) {
  const std::unique_ptr<Session> session = open();
  const Selected all = llvm::cantFail(Selection{}.apply(*session));
  Findings findings = llvm::cantFail(collect_findings(*session, all));
  std::vector<llvm::StringRef> by_site;
  for (const Finding& finding : avoidable_sites(*session, findings, 10))
    by_site.push_back(finding.site->place.method->name);
  EXPECT_THAT(by_site, ElementsAre("looped", "sized", "large"));

  auto forecasts = session->forecast(all.methods, llvm::cantFail(session->c2_rules()), {});
  const CallRates rates(all.methods, session->functions());
  std::vector<llvm::StringRef> by_allocation;
  for (const alloc_model::Allocation* allocation :
       avoidable_allocations(forecasts, rates, session->analysis(), 10))
    by_allocation.push_back(own_place(allocation->stack).method->name);
  EXPECT_EQ(by_allocation, by_site);
}

TEST_F(SessionTest, TheFatesOfNoEscapeSitesAloneAreTheSame) {
  const std::unique_ptr<Session> session = open();
  const Selected all = llvm::cantFail(Selection{}.apply(*session));
  const Findings whole = llvm::cantFail(collect_findings(*session, all));
  Findings part = llvm::cantFail(collect_findings(*session, all, {.fates = Fates::OfNoEscape}));
  ASSERT_EQ(avoidable_sites(*session, part, 10).size(), 3U);
  for (const auto [in_whole, in_part] : llvm::zip_equal(whole.sites, part.sites)) {
    ASSERT_EQ(in_part.fate != nullptr, in_whole.site->verdict == analysis::Verdict::NoEscape);
    if (in_part.fate) {
      EXPECT_EQ(in_part.fate->fate, in_whole.fate->fate);
    }
  }
}

}  // namespace
}  // namespace jescape::driver
