// What `scan`, `forecast` and `explain` point at with no profile.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/cli/command_test.h"
#include "tests/cli/heap_answers.h"

namespace jescape::heap_tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const char* const server_source = R"(public class Server {
  static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger("server");
  static Object kept;
  public interface Codec { void encode(); }
  public static class Used implements Codec { public void encode() { kept = new long[6]; } }
  public static class Unused implements Codec { public void encode() { kept = new long[12]; } }
  record Point(int x, int y) {}
  public Codec codec = new Used();
  byte[] table;
  public int handle(int n) {
    if (n < 0) throw new IllegalArgumentException("negative: " + n);
    if (table == null) table = new byte[100_000];
    if (LOG.isLoggable(java.util.logging.Level.FINE)) LOG.fine("handling " + n);
    for (int i = 0; i < 10; i++) kept = new int[4];
    codec.encode();
    kept = new Object();
    return new Point(n, n).x;
  }
  public static void cold() { kept = new long[100_000]; }
  public static int helper(int n) { return (new short[n])[n / 2]; }
  public static int rare(int n) { return (new short[n])[n / 3]; }
  public static int users(int n) { return helper(n) + helper(n + 1) + helper(n + 2); }
  private static int setUp(int n) { return (new short[n])[n / 4]; }
  public static void main(String[] args) { setUp(9); }
  static int cut(String text) { return text.split(";").length; }
})";

class Ranking : public cli::CommandTest {
 protected:
  static std::string classes() {
    static const harness::Workspace folder;
    static const std::string compiled = folder.compile({{"Server.java", server_source}});
    return compiled;
  }
};

TEST_F(Ranking, ALargeSummaryFindsTheSameSitesWithoutEveryFate) {
  std::string source = "public class Many { record Point(int x) {}\n";
  for (int method = 0; method < 400; ++method) {
    const std::string made =
        method % 50 == 49 ? "(new long[" + std::to_string(method) + "])[n]" : "new Point(n).x";
    // Those that C2 removes are in loops, and so look the more urgent.
    const std::string loop = method % 50 == 49 ? "" : "for (int i = 0; i < n; i++) ";
    source += fmt::format("public static int m{}(int n) {{ {}n += {}; return n; }}\n", method, loop, made);
  }
  const std::string many = workspace.compile({{"Many.java", source + "}"}});
  const std::string quick = output_of({"scan", many}), counted = output_of({"scan", many, "--fates"});
  const auto first_look = [](llvm::StringRef text) {
    return text.split("Proven").second.split("\nand ").first.str();
  };
  EXPECT_THAT(first_look(quick), HasSubstr("new long[399]"));
  EXPECT_EQ(first_look(quick), first_look(counted));
  EXPECT_THAT(counted, HasSubstr("392 scalar replaced, 8 could be on the stack"));
}

TEST_F(Ranking, HotPathsListWhatTheirSteadyPathLeavesOnTheHeap) {
  const Value answer = llvm::cantFail(llvm::json::parse(
      output_of({"scan", classes(), "--hot", "Server#handle", "--top", "3", "--format", "json"})));
  std::vector<double> lines;
  for (const Value& line : *at(answer, "ranking").getAsArray()) lines.push_back(number(line, "line"));
  EXPECT_THAT(lines, ElementsAre(14, 5, 16));
  EXPECT_EQ(number(at(answer, "ranking").getAsArray()->front(), "total_bytes"), 320);
  for (const char* command : {"scan", "forecast"}) {
    EXPECT_THAT(output_of({command, classes(), "--hot", "Server#handle", "--top", "0"}),
                AllOf(HasSubstr("320 B  Server.java:14"), HasSubstr("from: Server.java:15"),
                      Not(testing::ContainsRegex("Server.java:(11|12|13|17|19)"))));
  }
}

TEST_F(Ranking, APatternThatMatchesNothingIsAnErrorButInTheFileOnlyAWarning) {
  EXPECT_THAT(error_of({"scan", classes(), "--hot", "Server#handel"}), HasSubstr("Server#handle"));
  workspace.write("jescape.toml", "hot = ['Client#send', 'Server#handle']");
  const harness::Outcome outcome = jescape({"scan", classes()});
  EXPECT_THAT(outcome.out, HasSubstr("320 B  Server.java:14"));
  EXPECT_THAT(outcome.err, HasSubstr("`Client`"));
}

TEST_F(Ranking, WithNoHotPathsTheMostUsedComesFirstAndWhatRunsOnceNotAtAll) {
  for (const char* command : {"scan", "forecast"}) {
    EXPECT_THAT(output_of({command, classes(), "--top", "1"}), HasSubstr("your paths\nServer.java:20: "));
    EXPECT_THAT(output_of({command, classes(), "--top", "99"}),
                AllOf(HasSubstr("Server.java:21: "), Not(HasSubstr("Server.java:23: "))));
  }
}

TEST_F(Ranking, ASplitOnOneCharacterIsNotSaidToCompileAPattern) {
  EXPECT_THAT(output_of({"explain", classes(), "Server.java:25"}),
              AllOf(HasSubstr("`indexOf`"), Not(HasSubstr("Pattern"))));
}

}  // namespace
}  // namespace jescape::heap_tests
