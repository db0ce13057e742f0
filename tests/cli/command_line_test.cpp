// Usage, jescape.toml, and what happens to output when things go wrong.
#include "tests/cli/command_test.h"

namespace jescape::cli {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Usage = CommandTest;
using Output = CommandTest;

TEST_F(Usage, HelpHasExamplesAndVersionHasANumber) {
  EXPECT_THAT(output_of({"--help"}), AllOf(HasSubstr("explain"), HasSubstr("Examples:")));
  for (const std::string command : {"scan", "explain", "annotate", "report"}) {
    EXPECT_THAT(output_of({command, "--help"}),
                AllOf(HasSubstr("--classpath"), HasSubstr("Examples:\n  jescape " + command)));
  }
  EXPECT_THAT(output_of({"--version"}), testing::MatchesRegex("jescape [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Usage, MistakesEndWithStatus2AndSayWhat) {
  EXPECT_THAT(error_of({}), HasSubstr("Usage"));
  EXPECT_THAT(error_of({"sacn"}), HasSubstr("did you mean `scan`?"));
  EXPECT_THAT(error_of({"scan"}), HasSubstr("no input"));
  EXPECT_THAT(error_of({"scan", "absent.jar"}), HasSubstr("absent.jar"));
  EXPECT_THAT(error_of({"scan", jar("shop"), "--frobnicate"}), HasSubstr("--frobnicate"));
  EXPECT_THAT(error_of({"scan", jar("shop"), "--format", "xml"}), HasSubstr("text, json"));
  EXPECT_THAT(error_of({"scan", jar("shop"), "--jobs", "-1"}), HasSubstr("--jobs"));
  EXPECT_THAT(error_of({"scan", jar("shop"), "--source", "nowhere"}), HasSubstr("nowhere"));
  EXPECT_THAT(error_of({"scan", jar("shop"), "--jvm", "-Xmxlots"}), HasSubstr("-Xmxlots"));
}

TEST_F(Output, HasColourOnATerminalOnly) {
  const auto on_terminal = [&](const std::string& variables) {
    return shell("env -u NO_COLOR TERM=xterm " + variables + " script -qec \"'$0' scan '$1'\" /dev/null").out;
  };
  EXPECT_THAT(on_terminal(""), HasSubstr("\x1b[32mNoEscape"));
  EXPECT_THAT(on_terminal("NO_COLOR=1"), AllOf(HasSubstr("NoEscape"), Not(HasSubstr("\x1b[32m"))));
  EXPECT_THAT(output_of({"scan", jar("textbook")}), Not(HasSubstr("\x1b")));
  EXPECT_THAT(output_of({"scan", jar("textbook"), "--color", "always"}), HasSubstr("\x1b[32m"));
}

TEST_F(Output, AFullDiskIsAnError) {
  for (const char* script :
       {R"("$0" scan "$1" > /dev/full)", R"("$0" scan "$1" --out /dev/full)", R"("$0" --help > /dev/full)"}) {
    const harness::Outcome outcome = shell(script);
    EXPECT_EQ(outcome.status, 2) << script;
    EXPECT_THAT(outcome.err, HasSubstr("No space left"));
  }
}

TEST_F(Output, AClosedPipeIsNoSuccess) {
  const std::string script = R"(mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe; "$0" scan "$1" >&4)";
  EXPECT_NE(shell(script).status, 0);
  EXPECT_EQ(shell("trap '' PIPE; " + script).status, 2);
}

TEST_F(Output, AFailedWriteLeavesTheOldFileAndNothingElse) {
  workspace.write("sites.json", "old");
  EXPECT_EQ(shell(R"(ulimit -f 1; "$0" scan "$1" --format json --out sites.json)").status, 2);
  EXPECT_EQ(read("sites.json"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(workspace.path()), {}), 1);
}

TEST_F(Output, AReplacedFileKeepsItsLinkAndPermissions) {
  fs::permissions(workspace.write("real.txt", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.txt", workspace.path("link.txt"));
  EXPECT_EQ(output_of({"scan", jar("textbook"), "--out", "link.txt"}), "");
  EXPECT_TRUE(fs::is_symlink(workspace.path("link.txt")));
  EXPECT_EQ(read("real.txt"), output_of({"scan", jar("textbook")}));
  EXPECT_EQ(fs::status(workspace.path("real.txt")).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Output, NeverReplacesAnInput) {
  fs::copy(jar("textbook"), workspace.path("app.jar"));
  EXPECT_THAT(error_of({"scan", "app.jar", "--out", "./app.jar"}), HasSubstr("would overwrite"));
  EXPECT_EQ(read("app.jar"), harness::read_file(jar("textbook")));
}

class Config : public CommandTest {
 protected:
  Config() {
    fs::create_directories(workspace.path("project/.git"));
    fs::create_directories(workspace.path("project/deep/er"));
    fs::copy(jar("shop"), workspace.path("project/app.jar"));
    fs::copy(sources("shop"), workspace.path("project/src"), fs::copy_options::recursive);
  }

  std::string error_for(const std::string& text) const {
    workspace.write("jescape.toml", text);
    return error_of({"scan", jar("shop")});
  }
};

TEST_F(Config, IsFoundAboveAndItsPathsAreRelativeToIt) {
  workspace.write("project/jescape.toml",
                  "\xef\xbb\xbfversion = 1\r\ninputs = 'app.jar'\r\nsources = ['src']\r\nworld = 'Closed'");
  EXPECT_THAT(shell(R"(cd project/deep/er && "$0" scan --list)").out,
              AllOf(HasSubstr("../../src/com/acme/Checkout.java:7:"), HasSubstr("closed world")));
  EXPECT_THAT(output_of({"explain", "--config", "project/jescape.toml", "Checkout#total"}),
              HasSubstr("var order"));
}

TEST_F(Config, OneOutsideTheRepositoryIsNotRead) {
  workspace.write("jescape.toml", "world = 'closed'");
  EXPECT_THAT(shell(R"(cd project && "$0" scan app.jar)").out, HasSubstr("open world"));
}

TEST_F(Config, TheCommandLineWins) {
  workspace.write("jescape.toml",
                  "inputs = ['absent.jar']\nworld = 'closed'\njvm = ['-XX:-UseCompressedOops', "
                  "'-XX:ObjectAlignmentInBytes=64']");
  EXPECT_THAT(output_of({"scan", jar("textbook"), "--list", "--open-world"}),
              AllOf(HasSubstr("open world"), HasSubstr("`new Point` (64 B)")));
  EXPECT_THAT(output_of({"scan", jar("textbook"), "--list", "--no-config"}),
              AllOf(HasSubstr("open world"), HasSubstr("`new Point` (24 B)")));
}

TEST_F(Config, MistakesNameTheLine) {
  EXPECT_THAT(error_for("\nclaspath = []"),
              HasSubstr("jescape.toml:2: unknown key `claspath`; did you mean `classpath`?"));
  EXPECT_THAT(error_for("inputs = [1]"), HasSubstr("jescape.toml:1: `inputs` must be"));
  EXPECT_THAT(error_for("world = true"), HasSubstr("\"open\" or \"closed\""));
  EXPECT_THAT(error_for("version = 2\nnovelty = 1"), HasSubstr("version = 1"));
  EXPECT_THAT(error_for("\n\ninputs = ["), HasSubstr("jescape.toml:3: "));
  EXPECT_THAT(error_for("[gate]\npackges = []"), HasSubstr("packges"));
  EXPECT_THAT(error_of({"scan", "--config", "absent.toml"}), HasSubstr("absent.toml"));
}

}  // namespace
}  // namespace jescape::cli
