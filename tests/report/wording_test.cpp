// The terminal and the shared words, on texts alone.
#include "report/wording.h"

#include <gmock/gmock.h>

#include "report/forecast/wording.h"
#include "report/terminal.h"
#include "source/lexing/mark_grammar.h"

namespace jescape::report {
namespace {

TEST(Marks, MayNameAnyObstacle) {
  using alloc_model::Obstacle;
  for (auto index = static_cast<int>(Obstacle::Escapes); index <= static_cast<int>(Obstacle::TooComplex);
       ++index) {
    const std::string note = "NoEscape new A, heap[" + name_of(static_cast<Obstacle>(index)).str() + "]";
    EXPECT_TRUE(source::is_mark_text(note)) << note;
  }
}

TEST(Terminal, EscapesControlsAndAlignsWideCharacters) {
  EXPECT_EQ(printable("a\x1b[2J\n\xc2\x9b\xe2\x80\xae\xff\xc3\xa9"),
            "a\\x1b[2J\\x0a\\xc2\\x9b\\xe2\\x80\\xae\\xff\xc3\xa9");
  std::string text;
  llvm::raw_string_ostream stream(text);
  Terminal out(stream, false);
  Table table("lrl");
  table.add({"\xe4\xb8\xad", "1", ""});
  table.add({"abc", "10", "x"});
  table.print(out, 0);
  EXPECT_EQ(text, "\xe4\xb8\xad    1\nabc  10  x\n");
}

TEST(Wording, RoundsFiguresWithoutMisleading) {
  EXPECT_EQ(count_of(1234567, "class"), "1,234,567 classes");
  EXPECT_EQ(format_bytes(1536), "1.5 KiB");
  EXPECT_EQ(format_bytes(1024 * 1024 - 1), "1.0 MiB");
  EXPECT_EQ(format_share(1, 1000), "<1%");
  EXPECT_EQ(format_share(999, 1000), ">99%");
}

}  // namespace
}  // namespace jescape::report
