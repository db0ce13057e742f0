// The costs of lines in `heap`, `explain` and `compare`, and `hot`, on stacks whose bytes are given.
#include <gmock/gmock.h>

#include "tests/cli/command_test.h"
#include "tests/cli/heap_answers.h"

namespace jescape::heap_tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const char* const shop_source = R"(package shop;
public class Shop {
  static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger("shop");
  static Object kept;
  record Order(long id) {}
  static void store(int n) { kept = new int[n]; }
  static void deep(int n) { if (n > 0) deep(n - 1); else kept = new long[9]; }
  static boolean valid(String id) { return id.matches("[a-z]+"); }
  static void sell(Order order) {
    store(1);
    LOG.fine("selling " + order);
    deep(3);
  }
  static void refund() { store(2); }
  static void load() { kept = new byte[1]; }
  static final class Worker implements Runnable {
    public void run() { while (kept != null) refund(); }
  }
  public static void main(String[] args) {
    load();
    for (String id : args) sell(new Order(id.length()));
  }
})";

/// Each count is a sample of 1,000 bytes.
const char* const shop_stacks =
    "shop/Shop.main:21;shop/Shop.sell:10;shop/Shop.store:6;int[] 300\n"
    "java/util/concurrent/ThreadPoolExecutor.runWorker;shop/Shop$Worker.run:17;shop/Shop.refund:14;shop/"
    "Shop.store:6;int[] 100\n"
    "shop/Shop.main:21;shop/Shop.sell:11;java/lang/String.valueOf;shop/Shop$Order.toString:5;java/lang/"
    "Long.toString;byte[] 500\n"
    "shop/Shop.main:21;shop/Shop.sell:12;shop/Shop.deep:7;shop/Shop.deep:7;long[] 2\n"
    "shop/Shop.main:20;shop/Shop.load:15;byte[] 98\n";

class Lines : public cli::CommandTest {
 protected:
  static const harness::Workspace& shop() {
    static const harness::Workspace folder;
    static const auto classes = folder.compile({{"Shop.java", shop_source}});
    static const auto stacks = folder.write("stacks.txt", shop_stacks);
    return folder;
  }

  static Words on_stacks(const std::string& command, const Words& more = {}) {
    Words words = {command, shop().path("classes"), "--profile", shop().path("stacks.txt"), "--sample-bytes",
                   "1000"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  Value json_of(Words words) const {
    words.insert(words.end(), {"--format", "json"});
    return llvm::cantFail(llvm::json::parse(output_of(words)));
  }

  static const Value& find(const Value& list, const char* key, const Value& wanted) {
    for (const Value& each : *list.getAsArray()) {
      if (at(each, key) == wanted) return each;
    }
    throw std::runtime_error(std::string("no entry with that ") + key);
  }
};

TEST_F(Lines, HaveTheirOwnAndTotalBytesAndTheirCallers) {
  const Value lines = at(json_of(on_stacks("heap")), "lines");
  const Value &store = find(lines, "line", 6), &loop = find(lines, "line", 21);
  EXPECT_EQ(number(store, "self_bytes"), 400'000);
  EXPECT_EQ(number(store, "samples"), 400);
  EXPECT_EQ(number(find(at(store, "callers"), "line", 10), "bytes"), 300'000);
  EXPECT_EQ(number(find(at(store, "callers"), "line", 14), "bytes"), 100'000);
  EXPECT_EQ(number(loop, "self_bytes"), 0);
  EXPECT_EQ(number(loop, "total_bytes"), 802'000);
  EXPECT_EQ(number(find(lines, "line", 7), "total_bytes"), 2000) << "a line that recurs counts once";
}

TEST_F(Lines, TheLineToEditComesFirstAndNotTheRecordThatItPrints) {
  const Value lines = at(json_of(on_stacks("heap")), "lines");
  const Value& first = lines.getAsArray()->front();
  EXPECT_EQ(number(first, "line"), 11);
  EXPECT_EQ(number(first, "cost.bytes"), 500'000);
  EXPECT_THAT(text(first, "hint"), HasSubstr("test the level first"));
  EXPECT_EQ(number(find(lines, "line", 5), "self_bytes"), 500'000);
  EXPECT_EQ(number(find(lines, "line", 5), "cost.bytes"), 0);
}

TEST_F(Lines, FewSamplesGiveAWideRangeAndANote) {
  // The exact Poisson limits for a count of 2 are 0.24 and 7.22.
  const Value range = at(find(at(json_of(on_stacks("heap")), "lines"), "line", 7), "range");
  EXPECT_NEAR(*range.getAsArray()->front().getAsNumber(), 240, 30);
  EXPECT_NEAR(*range.getAsArray()->back().getAsNumber(), 7220, 30);
  EXPECT_EQ(llvm::StringRef(output_of(on_stacks("heap"))).count("too few samples"), 1U);
}

TEST_F(Lines, WithoutMatchesAnyFrame) {
  for (const auto& [glob, bytes] :
       {std::pair("Shop.java:10", 300'000), {"Shop#sell", 802'000}, {"String#valueOf", 500'000}})
    EXPECT_EQ(number(json_of(on_stacks("heap", {"--without", glob})), "without.saving.bytes"), bytes) << glob;
}

TEST_F(Lines, ExplainGivesEachListedLineAsHeapDoes) {
  const Value lines = at(json_of(on_stacks("heap")), "lines");
  ASSERT_EQ(lines.getAsArray()->size(), 11U);
  for (const Value& line : *lines.getAsArray()) {
    const std::string target = "Shop.java:" + std::to_string(*at(line, "line").getAsInteger());
    EXPECT_EQ(at(json_of(on_stacks("explain", {target})), "lines"), Value(llvm::json::Array{line})) << target;
  }
}

TEST_F(Lines, ExplainSaysWhatTheCallsOfALineAllocateWithNoProfile) {
  EXPECT_THAT(
      output_of({"explain", shop().path("classes"), "Shop.java:8"}),
      AllOf(HasSubstr("allocates about"), HasSubstr("`String.matches`"), HasSubstr("keep a `Pattern`")));
}

TEST_F(Lines, HotNamesWhatIsCalledAgainAndAgain) {
  EXPECT_EQ(output_of(on_stacks("hot")),
            "# shop.Shop#sell: 80% of the bytes\n# shop.Shop#refund: 10% of the bytes\n"
            "hot = [\"shop.Shop#sell\", \"shop.Shop#refund\"]\n");
  workspace.write("start.txt", "shop/Shop.main:20;shop/Shop.load:15;byte[] 1048574\n");
  EXPECT_THAT(error_of({"hot", shop().path("classes"), "--profile", "start.txt"}),
              HasSubstr("start.txt: no method"));
}

TEST_F(Lines, CompareGivesTheChangeForEachOperationAndLeavesOutNoise) {
  // Of a build whose lines lay elsewhere, and of half as much work.
  workspace.write("earlier.txt",
                  "shop/Shop.sell:40;shop/Shop.store:36;int[] 205\nshop/Shop.load:45;byte[] 900\n");
  const Words words = on_stacks("compare", {"--before", "earlier.txt", "--operations", "500:1000"});
  const Value answer = json_of(words);
  EXPECT_EQ(number(answer, "before.bytes_per_operation"), 2210);
  EXPECT_EQ(number(answer, "after.bytes_per_operation"), 1000);
  const Value& load = at(answer, "methods").getAsArray()->front();
  EXPECT_EQ(text(load, "method"), "load");
  EXPECT_EQ(number(load, "self_bytes.before"), 1800);
  EXPECT_EQ(number(load, "self_bytes.after"), 98);
  EXPECT_THAT(output_of(words),
              AllOf(HasSubstr("-55%"), HasSubstr("Shop.load"), Not(HasSubstr("Shop.store"))));
  EXPECT_THAT(error_of(on_stacks("compare", {"--before", "earlier.txt", "--operations", "500:"})),
              HasSubstr("`500:`"));
}

}  // namespace
}  // namespace jescape::heap_tests
