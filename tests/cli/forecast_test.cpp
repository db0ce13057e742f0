// `jescape forecast`, as a user runs it.
#include <llvm/Support/JSON.h>

#include "tests/cli/command_test.h"

namespace jescape::cli {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ForecastCommand : public CommandTest {
 protected:
  static std::string classes() {
    static const harness::Workspace shared;
    static const std::string folder = shared.compile({{"Cart.java", R"(public class Cart {
  static final class Item { int price; Item(int p) { price = p; } synchronized int get() { return price; } }
  static Object kept;
  static int free(int n) { return new Item(n).get(); }
  static int indexed(int n) { int[] table = {1, 2, 3, n}; return table[n & 3]; }
  static void keeps(int n) { kept = new Item(n); }
  static void twice(int n) { keeps(n); keeps(n); }
  static void calls(Runnable task) { task.run(); }
  static void many() { kept = new Object[] {new int[1], new int[1], new int[1], new int[1], new int[1],
                                            new int[1], new int[1], new int[1], new int[1]}; }
})"}});
    return folder;
  }

  /// The record of that method of Cart.
  llvm::json::Object record(llvm::StringRef name, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"forecast", classes(), "--format", "json"});
    const llvm::json::Value document = llvm::cantFail(llvm::json::parse(output_of(options)));
    for (const llvm::json::Value& method : *document.getAsObject()->getArray("methods"))
      if (method.getAsObject()->getString("method") == name) return *method.getAsObject();
    throw std::runtime_error("no record of " + name.str());
  }
};

TEST_F(ForecastCommand, SummaryCountsTheAnswersAndPointsAtWhatCouldBeFree) {
  EXPECT_THAT(
      output_of({"forecast", classes()}),
      AllOf(HasSubstr("9 methods"), HasSubstr("4  44%  allocate"), HasSubstr("1  11%  depend on the run"),
            HasSubstr("Cart.java:5: in `Cart.indexed`, `int[]` (32 B)\n"
                      "    the index at Cart.java:5 is not a constant\n    help: "),
            Not(HasSubstr("Cart.keeps"))));
}

TEST_F(ForecastCommand, ListsEachAllocationAndLockOfTheMethodsThatAreNamed) {
  EXPECT_THAT(output_of({"forecast", classes(), "--method", "Cart#free"}),
              testing::StartsWith("Cart#free(int): does not allocate\n"
                                  "  Cart.java:4: `Cart$Item` (16 B): scalar replaced\n"
                                  "  Cart.java:4: lock: elided\n\n"));
  EXPECT_THAT(output_of({"forecast", classes(), "--method", "Cart#calls"}),
              HasSubstr("depends: the class behind `Runnable.run` at Cart.java:8 is unknown"));
}

TEST_F(ForecastCommand, JsonGivesTheBytesAndTheChainOfCalls) {
  const llvm::json::Object twice = record("twice");
  EXPECT_EQ(twice.getString("allocates"), "yes");
  EXPECT_EQ(twice.getInteger("bytes_per_call"), 32);
  const llvm::json::Object& first = *twice.getArray("allocations")->front().getAsObject();
  EXPECT_EQ(first.getString("type"), "Cart$Item");
  EXPECT_EQ(first.getString("fate"), "heap");
  EXPECT_EQ(first.getString("cause"), "escapes");
  EXPECT_EQ(first.getInteger("line"), 7);
  EXPECT_EQ(*first.getArray("stack"),
            (llvm::json::Array{"Cart#keeps (Cart.java:6)", "Cart#twice (Cart.java:7)"}));
  EXPECT_EQ(record("calls").getObject("depends_on")->getString("code"), "unknown-receiver");
}

TEST_F(ForecastCommand, GivesARangeAndWhatItGrowsWith) {
  const harness::Workspace own;
  const std::string folder = own.compile({{"Rows.java", R"(public class Rows {
  static Object kept;
  static void sized(boolean unused, int count) { kept = new long[count]; }
  static void either(boolean wide) { kept = wide ? new long[2] : new long[1]; }
})"}});
  EXPECT_THAT(output_of({"forecast", folder, "--list"}),
              AllOf(HasSubstr("allocates 16 bytes or more per call\n"
                              "  grows with the length of the `long[]` at Rows.java:3, decided by `count`\n"),
                    HasSubstr("allocates 24 to 32 bytes per call\n")));
  EXPECT_THAT(output_of({"forecast", folder, "--format", "json"}),
              AllOf(HasSubstr(R"("least_bytes":16,"most_bytes":null,"grows_with":[{"code":"length",)"),
                    HasSubstr(R"("parameters":["count"],"long_lived_state":false)"),
                    HasSubstr(R"("least_bytes":24,"most_bytes":32,"grows_with":[])")));
}

TEST_F(ForecastCommand, KnowsThatTheBridgeToAPrivateConstructorIsNotInlined) {
  const harness::Workspace own;
  const std::filesystem::path source = own.write("Outer.java", R"(public class Outer {
  private static final class Inner { int size; private Inner() {} }
  static int size() { return new Inner().size; }
})");
  const auto for_release = [&](const std::string& release) {
    const std::string folder = own.compile_files({source}, release, {"--release", release});
    return output_of({"forecast", folder, "--method", "Outer#size"});
  };
  EXPECT_THAT(for_release("8"), AllOf(HasSubstr("allocates 16 bytes"), HasSubstr("make it package-private")));
  EXPECT_THAT(for_release("11"), HasSubstr("does not allocate"));
}

TEST_F(ForecastCommand, CutsLongListsUnlessAskedForAll) {
  EXPECT_EQ(record("many").getArray("allocations")->size(), 8U);
  EXPECT_EQ(record("many").getBoolean("more_allocations"), true);
  EXPECT_EQ(record("many", {"--list"}).getArray("allocations")->size(), 10U);
  EXPECT_EQ(record("many", {"--list"}).getBoolean("more_allocations"), false);
}

TEST_F(ForecastCommand, HeedsTheFlagsOfTheJvm) {
  EXPECT_EQ(record("free").getInteger("bytes_per_call"), 0);
  EXPECT_EQ(record("free", {"--jvm=-XX:-DoEscapeAnalysis"}).getInteger("bytes_per_call"), 16);
}

TEST_F(ForecastCommand, RefusesAMethodThatIsNotThere) {
  EXPECT_THAT(error_of({"forecast", classes(), "--method", "Cart#fre"}), HasSubstr("Cart#free"));
}

TEST_F(ForecastCommand, PrintsTheSameOnAnyNumberOfThreads) {
  EXPECT_EQ(output_of({"forecast", jar("shop"), "--list", "--jobs", "1"}),
            output_of({"forecast", jar("shop"), "--list", "--jobs", "4"}));
}

}  // namespace
}  // namespace jescape::cli
