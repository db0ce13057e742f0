#include "lsp/text/line_map.h"

#include <gmock/gmock.h>
#include <llvm/ADT/STLExtras.h>

#include <random>
#include <ranges>

namespace jescape::lsp {
namespace {

using testing::ElementsAre;

/// For each compiled line, where it stands now; 0 if nowhere.
std::vector<std::uint32_t> moves(llvm::StringRef compiled, llvm::StringRef edited) {
  const LineMap map(compiled, edited, source::Language::Java);
  std::vector<std::uint32_t> lines;
  for (std::uint32_t line = 1; line <= source::split_lines(compiled).size(); ++line) {
    lines.push_back(map.edited_line(line).value_or(0));
    EXPECT_EQ(map.compiled_line(lines.back()).value_or(0), lines.back() == 0 ? 0 : line);
  }
  return lines;
}

TEST(LineMap, UnchangedLinesMoveAndChangedOnesLeave) {
  EXPECT_THAT(moves("a();\nb();\nc();\nd();", "x();\na();\nb(1);\nc();"), ElementsAre(2, 0, 4, 0));
}

TEST(LineMap, CommentsSpacesAndLineBreaksDoNotCount) {
  EXPECT_THAT(moves("\xef\xbb\xbf"
                    "a(1, 2);\r\nb(\"\"\"\r\n x\"\"\");\r\n",
                    "\ta(1,2); // why\n\nb(\"\"\"\n x\"\"\");\n"),
              ElementsAre(1, 3, 4));
}

TEST(LineMap, ALineInsideANewCommentIsGone) {
  EXPECT_THAT(moves("a();\nb();\nc();", "a();\n/*\nb();\n*/\nc();"), ElementsAre(1, 0, 5));
}

TEST(LineMap, OfEqualNeighboursNoneIsGuessed) {
  EXPECT_THAT(moves("a();\nx();\nx();\nb();", "a();\nx();\nb();"), ElementsAre(1, 0, 0, 3));
  EXPECT_THAT(moves("a();\nx();\nb();", "a();\nx();\nx();\nb();"), ElementsAre(1, 0, 4));
}

TEST(LineMap, AnEqualLineStaysWithItsMethod) {
  const std::string first = "void a() {\nx();\n}\n", second = "void b() {\nx();\n}\n";
  EXPECT_THAT(moves(first + second, second), ElementsAre(0, 0, 0, 1, 2, 3));
  EXPECT_THAT(moves(first + second, first), ElementsAre(1, 2, 3, 0, 0, 0));
  EXPECT_THAT(moves(first, first + second), ElementsAre(1, 2, 3));
  EXPECT_THAT(moves(first, second + first), ElementsAre(4, 5, 6));
}

TEST(LineMap, AFileInAnotherEncodingFitsItsBuffer) {
  EXPECT_THAT(moves("a(\"caf\xe9\");", "\na(\"café\");"), ElementsAre(2));
  EXPECT_THAT(moves("a(\"cafè\");", "a(\"café\");"), ElementsAre(0));
}

// Methods have names of their own and draw their statements from a few. One method is edited, copied or
// deleted, or has a statement added or deleted; each line remembers where it came from.
TEST(LineMap, NoLineGoesToAnothersPlace) {
  struct Line {
    std::string text;
    std::uint32_t origin;
  };
  std::mt19937 random(18);
  const auto below = [&](std::size_t limit) { return random() % limit; };
  const auto statement = [&] { return "s" + std::to_string(below(3)) + "();"; };
  std::size_t mapped = 0, kept = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::vector<Line>> methods(2 + below(3));
    std::string compiled;
    std::uint32_t count = 0;
    for (const auto [index, method] : llvm::enumerate(methods)) {
      method.push_back({"void m" + std::to_string(index) + "() {", ++count});
      for (std::size_t left = 1 + below(4); left > 0; --left) method.push_back({statement(), ++count});
      method.push_back({"}", ++count});
      for (const Line& line : method) compiled += line.text + "\n";
    }
    const auto chosen = methods.begin() + below(methods.size());
    const auto inside = chosen->begin() + 1 + below(chosen->size() - 2);
    std::vector<Line> copy = *chosen;
    for (Line& line : copy) line.origin = 0;
    copy.front().text = "void copy() {";
    switch (below(5)) {
      case 0: chosen->insert(inside, {statement(), 0}); break;
      case 1: chosen->erase(inside); break;
      case 2: *inside = {"other();", 0}; break;
      case 3: methods.insert(chosen + below(2), copy); break;
      default: methods.erase(chosen);
    }
    std::string edited;
    std::vector<std::uint32_t> origins = {0};
    for (const Line& line : methods | std::views::join) {
      edited += line.text + "\n";
      origins.push_back(line.origin);
      kept += line.origin != 0;
    }
    for (const auto [index, now] : llvm::enumerate(moves(compiled, edited))) {
      if (now == 0) continue;
      ASSERT_EQ(origins[now], index + 1) << compiled << "became\n" << edited;
      ++mapped;
    }
  }
  EXPECT_GT(mapped, kept * 9 / 10);
}

}  // namespace
}  // namespace jescape::lsp
