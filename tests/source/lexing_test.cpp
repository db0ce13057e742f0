// The lexer and the marks, on texts alone.
#include <gmock/gmock.h>

#include <random>

#include "source/lexing/mark_grammar.h"
#include "source/lexing/marks.h"
#include "source/line.h"

namespace jescape::source {
namespace {

std::string marked(const std::string& text, Language language, const LineTexts& marks) {
  const LexedSource source = lex_marked(text, language);
  EXPECT_EQ(source.problem, "") << text;
  return with_marks(text, source, marks);
}

std::vector<std::string> code_of(const std::string& text, Language language) {
  std::vector<std::string> tokens;
  for (const Token& token : lex(text, language).code)
    tokens.push_back(std::to_string(token.line) + token.text.str());
  return tokens;
}

TEST(Marks, GoBeforeWhatRunsPastTheLine) {
  const LineTexts first = {{1, "NoEscape x"}};
  EXPECT_EQ(marked("a = \"\"\"\n\"\"\";", Language::Java, first),
            "a = /* jescape: NoEscape x */ \"\"\"\n\"\"\";");
  EXPECT_EQ(marked("f(s\"\"\"\n\"\"\")", Language::Scala, first),
            "f( /* jescape: NoEscape x */s\"\"\"\n\"\"\")");
  EXPECT_EQ(marked("f() /* a /* b */\n*/", Language::Kotlin, first),
            "f() /* jescape: NoEscape x */ /* a /* b */\n*/");
  EXPECT_EQ(marked("f() /* a /* b */\ng()", Language::Java, first),
            "f() /* a /* b */ /* jescape: NoEscape x */\ng()");
}

TEST(Marks, ALineInsideATemplateIsNotedWhereItsStringStarts) {
  EXPECT_EQ(marked("val a = \"\"\"\n${ B(\"}\") }\n\"\"\"", Language::Kotlin, {{2, "NoEscape x"}}),
            "val a = /* jescape: for line 2: NoEscape x */ \"\"\"\n${ B(\"}\") }\n\"\"\"");
}

TEST(Marks, NamesCannotEndTheCommentOrStartAnEscape) {
  EXPECT_EQ(marked("f();", Language::Java, {{1, "NoEscape a*/b\\u000a\nc\xc3\xa9"}}),
            "f(); /* jescape: NoEscape a<U+002A>/b<U+005C>u000a<U+000A>c<U+00E9> */");
  EXPECT_EQ(marked("\xc3\xa9();", Language::Java, {{1, "NoEscape \xc3\xa9"}}),
            "\xc3\xa9(); /* jescape: NoEscape \xc3\xa9 */");
}

TEST(Marks, ChangeNoTokenAndComeOutAgain) {
  const std::vector<std::string> pieces = {"a",        " ",
                                           "\t",       "\n",
                                           "\r\n",     "\r",
                                           "/",        "*",
                                           "// c ",    "/* c */",
                                           "/* c\n*/", "\"s /*\"",
                                           "'\"'",     "\"\"\"\nt\n\"\"\" ",
                                           "{",        "}",
                                           "\xe9",     "/* jescape: mine */"};
  std::mt19937 random(1);
  int tried = 0;
  for (int round = 0; round < 3000; ++round) {
    const auto language = static_cast<Language>(round % 3);
    std::string text;
    for (int piece = 0; piece < 12; ++piece) text += pieces[random() % pieces.size()];
    if (!lex(text, language).problem.empty()) continue;
    ++tried;
    LineTexts marks;
    for (std::uint32_t line = 1; line <= split_lines(text).size(); ++line) {
      if (random() % 2 == 0) marks[line] = "NoEscape new */ \", heap";
    }
    const std::string once = marked(text, language, marks);
    ASSERT_EQ(code_of(once, language), code_of(text, language)) << text;
    ASSERT_EQ(marked(once, language, marks), once) << text;
    ASSERT_EQ(marked(once, language, {}), text);
  }
  EXPECT_GT(tried, 1500);
}

TEST(Marks, AreOnlyWhatAnnotateWrites) {
  for (const char* text :
       {"NoEscape new int[1] (24 B), scalar replaced x2; GlobalEscape[static-field] new Object (16 B), heap",
        "for line 12: ArgEscape[returned] the Runnable lambda (16 B), heap; lock (elidable; C2 keeps it) x3",
        "NoEscape the concatenated String, never allocated", "NoEscape the List from adds (a, b)(), heap",
        "NoEscape the Long box (1.5 KiB), could be on the stack", "lock (not elidable)",
        "COST 2.0 GiB (41%) [eager-log]; NoEscape String concat, heap[merged] x2; +3 more",
        "total 24 B (<1%)", "~96 B/call; GlobalEscape[static-field]",
        "ArgEscape[returned] new int[]; NoEscape, scalar replaced",
        "NoEscape new A, could be on the stack (b is 9 bytes; C2 inlines up to 8); NoEscape new B, heap"}) {
    EXPECT_TRUE(is_mark_text(text)) << text;
  }
  for (const std::string text :
       {"", "NoEscape", "NoEscape new Point", "ArgEscape[returned] intended", "cost 2 GiB",
        "~96 B/call too much", "NoEscape is wrong here", "GlobalEscape[static-field] is meant", "lock (mine)",
        "for line 3: see above", "NoEscape new Point (24 B), scalar replaced; really?",
        "NoEscape new Point (24 B), heap, I think", "NoEscape new Point, could be on the stack (ask Kim)",
        "lock (not elidable) and slow"}) {
    const std::string line = "f(); /* jescape: " + text + " */";
    EXPECT_EQ(marked(line, Language::Java, {}), line);
  }
}

TEST(Lexer, RefusesWhatItCannotReadAsTheCompilerDoes) {
  EXPECT_EQ(lex("a\n/* b", Language::Java).problem, "line 2 has a comment that does not end");
  EXPECT_EQ(lex("val a = <p>\n</p>", Language::Scala).problem, "line 1 has an XML literal");
  EXPECT_THAT(lex(std::string("\xff\xfe"
                              "a\0",
                              4),
                  Language::Java)
                  .problem,
              testing::HasSubstr("UTF-16"));
  EXPECT_EQ(lex("f('sym, '\"', a < b)", Language::Scala).problem, "");
  EXPECT_EQ(lex("fun `it's \"odd`() = \"\"\"\\\"\"\"", Language::Kotlin).problem, "");
}

TEST(Lexer, FindsThePackage) {
  EXPECT_EQ(declared_package(lex("/* package no; */ package a.b;\nclass C {}", Language::Java)), "a/b");
  EXPECT_EQ(declared_package(lex("@file:JvmName(\"X\")\npackage a.`in`\nimport c.d", Language::Kotlin)),
            "a/in");
  EXPECT_EQ(declared_package(lex("package a\npackage b\nclass C", Language::Scala)), "a/b");
  EXPECT_EQ(declared_package(lex("class C {}", Language::Java)), "");
}

TEST(SourceLine, InlinedKotlinGetsTheLineOfItsCall) {
  const char* map =
      "SMAP\nA.kt\nKotlin\n*S Kotlin\n*F\n+ 1 A.kt\nAKt\n+ 2 B.kt\nBKt\n*L\n1#1,10:1\n70#2,3:11\n9#2:14\n"
      "*S KotlinDebug\n*F\n+ 1 A.kt\nAKt\n*L\n5#1:11,3\n*E\n";
  EXPECT_EQ(map_inlined_line(map, 7), 7U);
  EXPECT_EQ(map_inlined_line(map, 13), 5U);
  EXPECT_EQ(map_inlined_line(map, 14), std::nullopt);
}

}  // namespace
}  // namespace jescape::source
