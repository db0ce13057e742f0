// `jescape record`, and the way of docs/heap-guide.md from a recording to a confirmed fix.
#include <gmock/gmock.h>

#include "tests/cli/command_test.h"
#include "tests/cli/heap_answers.h"

namespace jescape::heap_tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string java() { return harness::jdk_home() / "bin/java"; }

const char* const counter_source = R"(
public class Counter {
  static volatile Object kept;
  static long sum;
  static void allocate() { kept = new long[8]; }
  static void compute(int n) { for (int i = 0; i < 100_000; i++) sum = sum * 31 + n; }
  public static void main(String[] args) throws Exception {
    System.out.println(String.join("|", args));
    for (int i = 0; i < 50_000; i++) allocate();
    for (long end = System.nanoTime() + 700_000_000; args[0].equals("busy") && System.nanoTime() < end;) compute(1);
    for (int i = 0; i < 300 && args[0].equals("linger"); i++, Thread.sleep(10)) kept = new byte[100_000];
    if (args[0].equals("wait")) Thread.sleep(100_000);
    for (int i = 0; i < 5 && args[0].equals("collect"); i++) System.gc();
    if (args[0].equals("fail")) System.exit(3);
  }
})";

class Record : public cli::CommandTest {
 protected:
  static std::string classes() {
    static const harness::Workspace folder;
    static const std::string compiled = folder.compile({{"Counter.java", counter_source}});
    return compiled;
  }
};

TEST_F(Record, ExactModeCountsEveryObjectAndKeepsNoSecrets) {
  const harness::Outcome outcome =
      workspace.run({"env", "TOKEN=hunter2", executable(), "record", "--exact", "--no-escape-analysis", "--",
                     java(), "-XX:+UseSerialGC", "-cp", classes(), "Counter", "busy", "[1,2]", "--", "-o"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "busy|[1,2]|--|-o\n");
  EXPECT_THAT(read("app.jfr"), Not(HasSubstr("hunter2")));
  const Value answer = heap_json(workspace, {classes(), "--profile", "app.jfr"});
  EXPECT_EQ(at(answer, "load.exact"), Value(true));
  EXPECT_FALSE(is_null(answer, "scenarios.none"));
  const Value& line = at(answer, "lines").getAsArray()->front();
  // The first call also initialises a few things.
  EXPECT_NEAR(number(line, "samples"), 50'000, 20);
  EXPECT_NEAR(number(line, "self_bytes"), 80 * 50'000, 2000);
  EXPECT_THAT(
      output_of({"hot", classes(), "--profile", "app.jfr"}),
      AllOf(HasSubstr("\"Counter#allocate\""), HasSubstr("\"Counter#compute\""), Not(HasSubstr("main"))));
}

TEST_F(Record, HeapSaysWhenTheModelCannotFollowTheRecordedCollections) {
  output_of({"record", "--", java(), "-XX:+UseG1GC", "-Xms200m", "-Xmn100m", "-cp", classes(), "Counter",
             "collect"});
  EXPECT_THAT(output_of({"heap", classes(), "--profile", "app.jfr"}),
              AllOf(testing::ContainsRegex("full collections +\\? +0 +0 +5\n"),
                    HasSubstr("and 5 full collections, and the model")));
}

TEST_F(Record, KeepsTheRecordingOfEachJvmThoughTheCommandFails) {
  const std::string start = java() + " -cp " + classes() + " Counter ";
  const harness::Outcome outcome =
      jescape({"record", "-o", "out/run.jfr", "--", "sh", "-c", start + "a; " + start + "fail"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("`sh` ended with status 3"));
  for (const char* name : {"out/run.jfr", "out/run-2.jfr"})
    EXPECT_THAT(read(name), testing::StartsWith("FLR"));
}

TEST_F(Record, AServiceThatIsStoppedLeavesItsRecording) {
  const harness::Outcome outcome = shell("mkfifo started; \"$0\" record -- " + java() + " -cp " + classes() +
                                         " Counter wait > started & read -r < started; kill $!; wait $!");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(read("app.jfr"), testing::StartsWith("FLR"));
}

TEST_F(Record, ADelayAndADurationCutAPartOut) {
  output_of(
      {"record", "--delay", "1", "--duration", "1", "--", java(), "-cp", classes(), "Counter", "linger"});
  EXPECT_NEAR(number(heap_json(workspace, {classes(), "--profile", "app.jfr"}), "load.seconds"), 1.3, 0.7);
}

TEST_F(Record, SaysWhatWentWrongAndReplacesNothing) {
  workspace.write("app.jfr", "earlier");
  EXPECT_THAT(error_of({"record", "--", "true"}), HasSubstr("nothing was recorded"));
  EXPECT_THAT(error_of({"record", "--", "no-such-program"}), HasSubstr("cannot run `no-such-program`"));
  EXPECT_THAT(error_of({"record", "true"}), HasSubstr("put `--` before"));
  EXPECT_THAT(error_of({"record", "--", "cat", "app.jfr"}), HasSubstr("would overwrite"));
  EXPECT_EQ(read("app.jfr"), "earlier");
}

class Guide : public cli::CommandTest {
 protected:
  static constexpr double requests = 400'000;

  /// The bytes for each request, by the JVM's own counter.
  double record(const std::string& name) const {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(workspace.path("src/pricing")))
      files.push_back(entry);
    workspace.compile_files(files, name);
    // A small eden makes for small TLABs, and so for many samples in a short run.
    return std::stod(output_of(
        {"record", "-o", name + ".jfr", "--", java(), "-Xmn8m", "-cp", name, "pricing.Load", "400000"}));
  }
};

TEST_F(Guide, TheFixesSaveWhatWasPromisedAndCompareConfirmsIt) {
  std::filesystem::copy(harness::source_path("examples/pricing"), workspace.path(),
                        std::filesystem::copy_options::recursive);
  const double before = record("before");
  const Value answer = heap_json(workspace, {"before", "--profile", "before.jfr"});
  std::map<std::string, double> promised;
  double in_all = 0;
  for (const Value& line : llvm::ArrayRef(at(answer, "lines").getAsArray()->data(), 3)) {
    const Value& advice = at(line, "advice").getAsArray()->front();
    in_all += promised[text(advice, "idiom")] = number(advice, "saving_bytes") / requests;
  }
  EXPECT_THAT(llvm::to_vector(llvm::make_first_range(promised)),
              testing::ElementsAre("constant-pattern", "eager-log", "format"));

  ASSERT_EQ(workspace.run({"patch", "-p1", "-i", "fixes.patch"}).status, 0);
  const double saved = before - record("after");
  EXPECT_NEAR(in_all, saved, 0.15 * saved);
  const Value change = llvm::cantFail(
      llvm::json::parse(output_of({"compare", "after", "--before", "before.jfr", "--profile", "after.jfr",
                                   "--operations", "400000", "--format", "json"})));
  EXPECT_NEAR(number(change, "before.bytes_per_operation") - number(change, "after.bytes_per_operation"),
              saved, 0.05 * saved);
  EXPECT_LT(number(change, "after.recorded.young_collections"),
            number(change, "before.recorded.young_collections") / 3);
}

}  // namespace
}  // namespace jescape::heap_tests
