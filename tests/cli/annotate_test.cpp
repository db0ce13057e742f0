#include <llvm/Support/JSON.h>

#include "tests/cli/command_test.h"

namespace jescape::cli {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// Lines on which a comment cannot simply be appended, and names that would end one.
constexpr const char* tricky_source = R"java(package p;

class Tricky {
  static Object kept;
  int several() { int[] a = new int[1], b = new int[1]; kept = new Object(); return a.length + b.length; }
  Object block() { return new StringBuilder("""
      // not a comment, nor is /* this
      \""" and the block goes on
      """).append(new int[2]); }
  Object open() { return new long[1]; /* a comment
    that ends later */ }
  Object commented() { return new byte[1]; } // ends in a backslash \
  Object escaped() { return new char['"']; } \u002f\u002a opened by escapes
    \u002a/
  String quoting = "  /* jescape: NoEscape in a string */"; /* jescape: NoEscape is a person's remark */
  Object native_text() { return new String[] {"NATIVE", "/*"}; }
  int locks() { synchronized (new Object()) { return 1; } }
  Object last() { return new Tricky(); } })java";

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size())
    text.replace(at, old.size(), fresh);
  return text;
}

class Annotate : public CommandTest {
 protected:
  void copy_shop() const { fs::copy(sources("shop"), workspace.path("src"), fs::copy_options::recursive); }
  std::string checkout(const std::string& root) const { return read(root + "/com/acme/Checkout.java"); }
  static std::string original_checkout() {
    return harness::read_file(sources("shop") + "/com/acme/Checkout.java");
  }

  void expect_round_trip(const std::string& source, const std::string& encoding) const {
    const auto compile = [&](const std::string& out) {
      workspace.compile_files({workspace.path("src/p/Tricky.java")}, out, {"-g", "-encoding", encoding});
      return read(out + "/p/Tricky.class");
    };
    workspace.write("src/p/Tricky.java", source);
    const std::string before = compile("before");
    output_of({"annotate", "before", "--source", "src", "--in-place"});
    const std::string annotated = read("src/p/Tricky.java");
    EXPECT_THAT(annotated,
                AllOf(HasSubstr("b.length; } /* jescape: ~16 B/call; GlobalEscape[static-field]; +2 more */"),
                      HasSubstr(" */\"\"\""), HasSubstr("ArgEscape[returned] new Tricky"),
                      HasSubstr("lock (elidable")));
    EXPECT_EQ(compile("after"), before);
    output_of({"annotate", "after", "--source", "src", "--in-place"});
    EXPECT_EQ(read("src/p/Tricky.java"), annotated);
    output_of({"annotate", "--remove", "--source", "src"});
    EXPECT_EQ(read("src/p/Tricky.java"), source);
  }
};

TEST_F(Annotate, KeepsTheClassesAndGivesBackTheBytes) {
  expect_round_trip(replaced(tricky_source, "NATIVE", "caf\xc3\xa9"), "UTF-8");
}

TEST_F(Annotate, KeepsGbkAndCrlf) {
  // The second byte of this character is that of a backslash.
  expect_round_trip(replaced(replaced(tricky_source, "NATIVE", "\x81\x5c"), "\n", "\r\n"), "GBK");
}

TEST_F(Annotate, KeepsLatin1AndBareCarriageReturns) {
  expect_round_trip(replaced(replaced(tricky_source, "NATIVE", "caf\xe9\\\""), "\n", "\r"), "ISO-8859-1");
}

TEST_F(Annotate, PrintsByDefaultAndChangesNothing) {
  copy_shop();
  const std::string listing = output_of({"annotate", jar("shop"), "--source", "src", "--class", "Checkout"});
  EXPECT_THAT(
      listing,
      AllOf(
          HasSubstr(
              "24 B   7 |     var order = new Order(id, items);  // GlobalEscape[static-field] new Order\n"),
          HasSubstr("package com.acme;"), Not(HasSubstr("Money.java\n"))));
  EXPECT_THAT(output_of({"annotate", jar("shop"), "--source", "src", "--context", "0"}),
              Not(HasSubstr("package com.acme;")));
  EXPECT_EQ(checkout("src"), original_checkout());
}

TEST_F(Annotate, ShortensNotesToFitTheLine) {
  const std::string body = "int[] a = new int[1], b = new int[1]; return a.length + b.length; }";
  workspace.compile({{"Wide.java",
                      "class Wide {\nint a() { int[] a = {1}, b = {2};\nreturn a[0] + b[0]; }\n"
                      "int b() { " +
                          body + "\n}\n"}});
  output_of({"annotate", "classes", "--source", "classes-src", "--in-place"});
  EXPECT_THAT(read("classes-src/Wide.java"),
              AllOf(HasSubstr("b = {2}; /* jescape: NoEscape new int[], scalar replaced x2 */"),
                    HasSubstr(body + " /* jescape: NoEscape, scalar replaced x2 */")));
}

class AnnotateWithProfile : public Annotate {
 protected:
  void SetUp() override {
    fs::copy(harness::source_path("tests/report/desk"), workspace.path("src"), fs::copy_options::recursive);
    workspace.compile_files(
        {workspace.path("src/office/Desk.java"), workspace.path("src/office/sums/Tally.java")});
  }
  std::string profiled(std::vector<std::string> words) const {
    words.insert(words.end(), {"--source", "src", "--profile", "src/stacks.txt", "--sample-bytes", "1"});
    return output_of(words);
  }
};

TEST_F(AnnotateWithProfile, ListsTheFiguresAndTheDiagnosisOfHeap) {
  const std::string listing = profiled({"annotate", "classes", "--context", "0"});
  EXPECT_THAT(listing, AllOf(HasSubstr(">  6.0 MiB   6.0 MiB  13 |     seen.put(key, key);\n"),
                             HasSubstr("\n             6.0 MiB  22 |     remember(key);\n"),
                             HasSubstr("= cost: 6.0 MiB (60%)"), Not(HasSubstr("new HashMap"))));
  EXPECT_LT(listing.find("Desk.java"), listing.find("Tally.java"));
  const llvm::json::Value answer =
      llvm::cantFail(llvm::json::parse(profiled({"heap", "classes", "--format", "json"})));
  const auto field = [&](std::size_t line, const char* key) {
    return (*answer.getAsObject()->getArray("lines"))[line].getAsObject()->getString(key)->str();
  };
  EXPECT_THAT(listing, AllOf(HasSubstr("what: " + field(0, "text")), HasSubstr("help: " + field(1, "hint"))));
}

TEST_F(AnnotateWithProfile, CommentsOnWhatItSawAndTakesThatOutAgain) {
  const std::string original = read("src/office/Desk.java");
  output_of({"annotate", "classes", "--source", "src", "--in-place"});
  profiled({"annotate", "classes", "--in-place"});
  EXPECT_THAT(
      read("src/office/Desk.java"),
      AllOf(HasSubstr("key); /* jescape: COST 6.0 MiB (60%) */"), HasSubstr("COST 3.0 MiB (30%) [format]; "),
            HasSubstr("remember(key); /* jescape: total 6.0 MiB (60%) */"), HasSubstr("new HashMap<>();\n")));
  output_of({"annotate", "--remove", "--source", "src"});
  EXPECT_EQ(read("src/office/Desk.java"), original);
}

TEST_F(Annotate, CopiesEveryFileFromAnArchiveOrSeveralRoots) {
  copy_shop();
  workspace.write("src/com/acme/package-info.java", "package com.acme;");
  ASSERT_EQ(
      workspace.run({harness::jdk_home() / "bin/jar", "cf", "shop-sources.jar", "-C", "src", "."}).status, 0);
  output_of({"annotate", jar("shop"), "--source", "shop-sources.jar", "--out", "from-jar"});
  EXPECT_THAT(checkout("from-jar"), HasSubstr("/* jescape: "));
  EXPECT_EQ(read("from-jar/com/acme/package-info.java"), "package com.acme;");

  // A file need not lie in the folder of its package.
  fs::create_directory(workspace.path("flat"));
  fs::rename(workspace.path("src/com/acme/Checkout.java"), workspace.path("flat/Checkout.java"));
  output_of({"annotate", jar("shop"), "--source", "src", "--source", "flat/", "--out", "from-roots"});
  EXPECT_EQ(read("from-roots/Checkout.java"), checkout("from-jar"));
  EXPECT_THAT(error_of({"annotate", jar("shop"), "--source", "shop-sources.jar", "--in-place"}),
              HasSubstr("archive"));
}

TEST_F(Annotate, CopiesNeitherOverTheSourcesNorItsOwnCopies) {
  copy_shop();
  EXPECT_THAT(error_of({"annotate", jar("shop"), "--source", "src", "--out", "src/"}),
              HasSubstr("--in-place"));
  EXPECT_EQ(checkout("src"), original_checkout());
  for (int run = 0; run < 2; ++run) output_of({"annotate", jar("shop"), "--source", ".", "--out", "copy"});
  EXPECT_THAT(checkout("copy/src"), HasSubstr("/* jescape: "));
  EXPECT_FALSE(fs::exists(workspace.path("copy/copy")));
}

TEST_F(Annotate, PartsNoHardLinks) {
  copy_shop();
  fs::create_hard_link(workspace.path("src/com/acme/Money.java"), workspace.path("twin"));
  EXPECT_THAT(error_of({"annotate", jar("shop"), "--source", "src", "--in-place"}),
              HasSubstr("Money.java has several hard links"));
  EXPECT_EQ(checkout("src"), original_checkout());
}

TEST_F(Annotate, ThePatchAppliesToWhatTheCopyHolds) {
  copy_shop();
  std::string saved = "\xef\xbb\xbf" + replaced(original_checkout(), "\n", "\r\n");
  workspace.write("src/com/acme/Checkout.java", saved.erase(saved.size() - 2));
  output_of({"annotate", jar("shop"), "--source", "src", "--out", "copy"});
  workspace.write("marks.patch", output_of({"annotate", jar("shop"), "--source", "src", "--diff"}));
  EXPECT_EQ(checkout("src"), saved);
  const harness::Outcome applied = workspace.run({"git", "apply", "marks.patch"});
  ASSERT_EQ(applied.status, 0) << applied.err;
  EXPECT_NE(checkout("src"), saved);
  EXPECT_EQ(checkout("src"), checkout("copy"));
}

TEST_F(Annotate, LeavesSourceOfAnotherVersionAlone) {
  copy_shop();
  const std::string original = original_checkout();
  for (const std::string& edited :
       {"// a new first line\n" + original, replaced(original, "  private Checkout() {}\n", ""),
        replaced(original, "    var text =", "    id++;\n    var text ="),
        replaced(original, "new Order(id, items)", "order(id, items)"), original.substr(0, 300)}) {
    workspace.write("src/com/acme/Checkout.java", edited);
    const harness::Outcome outcome = jescape({"annotate", jar("shop"), "--source", "src", "--in-place"});
    EXPECT_THAT(outcome.err, HasSubstr("Checkout.java: the source does not match the classes")) << edited;
    EXPECT_EQ(checkout("src"), edited);
    EXPECT_THAT(read("src/com/acme/Money.java"), HasSubstr("/* jescape: "));
  }
}

TEST_F(Annotate, AcceptsTheLinesThatEcjGivesAnEnum) {
  workspace.write(
      "src/Kind.java",
      "// Kinds.\nenum Kind {\n  /** The first. */\n  A;\n  Object make() { return new int[1]; }\n}\n");
  ASSERT_EQ(workspace.run({"ecj", "-8", "-proc:none", "-g", "-d", "classes", "src"}).status, 0);
  output_of({"annotate", "classes", "--source", "src", "--in-place"});
  EXPECT_THAT(read("src/Kind.java"), AllOf(testing::StartsWith("// Kinds.\n"), HasSubstr("The first. */\n"),
                                           HasSubstr("ArgEscape[returned] new int[]")));
}

TEST_F(Annotate, SaysWhenThereAreNoLinesOrNoSources) {
  workspace.compile({{"Bare.java", "class Bare { Object get() { return new Object(); } }"}}, "bare",
                    {"-g:none"});
  EXPECT_THAT(error_of({"annotate", "bare", "--source", "bare-src", "--out", "copy"}),
              HasSubstr("no line numbers"));
  EXPECT_THAT(error_of({"annotate", jar("shop"), "--source", "bare-src"}),
              HasSubstr("no source file was found"));
  EXPECT_THAT(error_of({"annotate", jar("shop")}), HasSubstr("--source"));
  EXPECT_FALSE(fs::exists(workspace.path("copy")));
}

}  // namespace
}  // namespace jescape::cli
