#include <gmock/gmock.h>

#include "lsp/protocol/message_reader.h"
#include "lsp/protocol/uris.h"

namespace jescape::lsp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string framed(const std::string& content) {
  return "Content-Length: " + std::to_string(content.size()) + "\r\n\r\n" + content;
}

/// Each message or error as text. They must be the same in pieces of any size.
std::vector<std::string> read(llvm::StringRef bytes) {
  std::vector<std::vector<std::string>> ways;
  for (const std::size_t piece : {bytes.size(), std::size_t{1}, std::size_t{7}}) {
    std::vector<std::string>& texts = ways.emplace_back();
    MessageReader reader;
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
      reader.feed(bytes.substr(at, piece));
      while (auto message = reader.next()) {
        llvm::raw_string_ostream text(texts.emplace_back());
        *message ? text << **message : text << llvm::toString(message->takeError());
      }
    }
  }
  EXPECT_THAT(ways, testing::Each(ways.front()));
  return ways.front();
}

TEST(MessageReader, LengthsCountBytesAndFieldsComeInAnyOrderAndCase) {
  EXPECT_THAT(read(framed("\"é\"") + "Content-Type: x\r\ncontent-length:2\r\n\r\n{}" + framed("[1]")),
              ElementsAre("\"é\"", "{}", "[1]"));
}

TEST(MessageReader, GoesOnAfterWhatIsNoMessage) {
  const std::pair<std::string, const char*> faults[] = {
      {framed("{"), "not JSON"},
      {framed("\"\xff\""), "not JSON"},
      {framed(""), "not JSON"},
      {framed(std::string(20'000, '[')), "too deeply"},
      {"Content-Type: x\r\n\r\n{}", "no Content-Length"},
      {"Content-Length: -2\r\n\r\n{}", "no Content-Length"},
      {"Content-Length: 99999999999\r\n\r\n{}", "over 64 MiB"},
      {"{\"a\": 1}\n", "no Content-Length"},
      {std::string(10'000, 'x'), "does not end"},
  };
  for (const auto& [bytes, error] : faults)
    EXPECT_THAT(read(bytes + framed("7")), ElementsAre(HasSubstr(error), "7"));
}

TEST(MessageReader, BracketsInStringsAreNoNesting) {
  const std::string text = "\"\\\"" + std::string(1000, '{') + "\"";
  EXPECT_THAT(read(framed(text)), ElementsAre(text));
}

TEST(Uris, NameFilesOnEachSystem) {
  EXPECT_EQ(path_of_uri("file:///a%20b/%C3%A9.java", PathStyle::posix), "/a b/é.java");
  EXPECT_EQ(path_of_uri("file:/a/B.java", PathStyle::posix), "/a/B.java");
  EXPECT_EQ(path_of_uri("file:///c%3A/a/B.java", PathStyle::windows), "c:/a/B.java");
  EXPECT_EQ(path_of_uri("file://host/share/B.java", PathStyle::windows), "//host/share/B.java");
  for (const char* other :
       {"untitled:A.java", "jdt://contents/A.java", "A.java", "file://host/A.java", "file:///%00"})
    EXPECT_EQ(path_of_uri(other, PathStyle::posix), std::nullopt) << other;

  EXPECT_EQ(uri_of_path("/a (b)/é#.java"), "file:///a%20%28b%29/%C3%A9%23.java");
  EXPECT_EQ(uri_of_path("C:/a/B.java"), "file:///C%3A/a/B.java");
  EXPECT_EQ(uri_of_path("//host/share/B.java"), "file://host/share/B.java");
}

}  // namespace
}  // namespace jescape::lsp
