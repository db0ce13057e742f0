// Descriptors, names and instructions.
#include <gmock/gmock.h>

#include "classfile/descriptor.h"
#include "classfile/names.h"
#include "classfile/opcodes.h"
#include "tests/classfile/builders.h"

namespace jescape::classfile::testing {
namespace {

TEST(Descriptors, AreSplitAndChecked) {
  EXPECT_THAT(parameter_types("(I[[La/B;J)V"), ::testing::ElementsAre("I", "[[La/B;", "J"));
  EXPECT_EQ(return_type("(La)b;)[Lc)d;"), "[Lc)d;");
  for (const char* valid : {"()V", "(La)b;)I", "([Z)[La;"}) EXPECT_TRUE(is_method_descriptor(valid)) << valid;
  for (const char* invalid : {"", "(", "()", "(V)V", "(L;)V", "(La)V", "()[V", "()II", "I"}) {
    EXPECT_FALSE(is_method_descriptor(invalid)) << invalid;
  }
  EXPECT_TRUE(is_field_descriptor(std::string(255, '[') + "I"));
  EXPECT_FALSE(is_field_descriptor(std::string(256, '[') + "I"));
}

TEST(Names, AreSpelledAsInJava) {
  EXPECT_EQ(java_type("[[Ljava/util/Map$Entry;"), "java.util.Map$Entry[][]");
  EXPECT_EQ(java_type("J"), "long");
}

TEST(Names, WhatDoesNotDecodeIsReplaced) {
  const std::string replacement = "\xEF\xBF\xBD";
  EXPECT_EQ(to_utf8("\xED\xA0\xB5x"), replacement + "x");
  EXPECT_EQ(to_utf8("\xED\xB2\xB3"), replacement);
  EXPECT_EQ(to_utf8("a\xE2\x82"), "a" + replacement);
  EXPECT_EQ(to_utf8("\xFF\x80"), replacement + replacement);
}

TEST(Instructions, HaveLengthsOnlyWhenWhole) {
  const auto length = [](const std::string& code, std::uint32_t bci = 0) {
    return instruction_length(bytes_of(code), bci);
  };
  const auto words = [](std::initializer_list<std::int32_t> values) {
    std::string text;
    for (const std::int32_t value : values) text += big_endian(value, 4);
    return text;
  };
  EXPECT_EQ(length("\xB9xxxx"), 5U);
  EXPECT_EQ(length("\xB9xxx"), std::nullopt);
  EXPECT_EQ(length("\xCA"), std::nullopt);
  EXPECT_EQ(length("\xC4\x84xxxx"), 6U);
  EXPECT_EQ(length("\xC4\xA9xx"), 4U);
  EXPECT_EQ(length("\xC4\xB1xx"), std::nullopt);
  EXPECT_EQ(length("x\xAAxx" + words({0, 1, 2, 0, 0}), 1), 23U);
  EXPECT_EQ(length("xxx\xAB" + words({0, 1, 0, 0}), 3), 17U);
  EXPECT_EQ(length("xxx\xAA" + words({0, INT32_MIN, INT32_MAX}), 3), std::nullopt);
  EXPECT_EQ(length("xxx\xAB" + words({0, -1}), 3), std::nullopt);
}

}  // namespace
}  // namespace jescape::classfile::testing
