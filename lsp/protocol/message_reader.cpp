#include "lsp/protocol/message_reader.h"

#include <llvm/ADT/StringExtras.h>

#include "support/error.h"

namespace jescape::lsp {
namespace {

constexpr llvm::StringLiteral length_field = "Content-Length:";
constexpr llvm::StringLiteral header_end = "\r\n\r\n";

/// LLVM's parser takes a frame of the stack for each level.
bool is_too_deep(llvm::StringRef json) {
  unsigned depth = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < json.size() && depth <= MessageReader::most_nesting; ++at) {
    const char letter = json[at];
    if (letter == '"') is_in_string = !is_in_string;
    if (is_in_string) {
      at += letter == '\\';
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if ((letter == ']' || letter == '}') && depth > 0) {
      --depth;
    }
  }
  return depth > MessageReader::most_nesting;
}

llvm::Expected<llvm::json::Value> parse(llvm::StringRef content) {
  if (is_too_deep(content)) return make_error("the JSON is nested too deeply");
  auto value = llvm::json::parse(content);
  if (!value) return in_context("the content is not JSON in UTF-8", value.takeError());
  return value;
}

}  // namespace

void MessageReader::feed(llvm::StringRef bytes) {
  buffer_.erase(0, std::exchange(read_, 0));
  buffer_ += bytes;
}

std::optional<llvm::Expected<llvm::json::Value>> MessageReader::next() {
  if (!length_) {
    if (llvm::Error error = read_header()) return error;
  }
  if (!length_ || unread().size() < *length_) return std::nullopt;
  const llvm::StringRef content = unread().take_front(*std::exchange(length_, std::nullopt));
  read_ += content.size();
  return parse(content);
}

llvm::Error MessageReader::read_header() {
  if (is_lost_) {
    const std::size_t start = unread().find_insensitive(length_field);
    is_lost_ = start == llvm::StringRef::npos;
    // The start of the name may be there already.
    read_ += is_lost_ ? unread().size() - unread().take_back(length_field.size()).size() : start;
    if (is_lost_) return llvm::Error::success();
  }
  const std::size_t end = unread().take_front(most_header_bytes).find(header_end);
  if (end == llvm::StringRef::npos) {
    return unread().size() < most_header_bytes ? llvm::Error::success()
                                               : lose_track(1, "the header does not end");
  }
  std::optional<std::size_t> length;
  for (llvm::StringRef field : llvm::split(unread().take_front(end), "\r\n")) {
    std::uint64_t number = 0;
    if (field.consume_front_insensitive(length_field) && llvm::to_integer(field.trim(), number, 10))
      length = number;
  }
  // What seemed to be the header may be the rest of a content, followed by a true header.
  if (!length) return lose_track(1, "the header has no Content-Length");
  if (*length > most_content_bytes)
    return lose_track(end, "the content is over " + llvm::Twine(most_content_bytes >> 20) + " MiB");
  read_ += end + header_end.size();
  length_ = length;
  return llvm::Error::success();
}

llvm::Error MessageReader::lose_track(std::size_t skipped, const llvm::Twine& why) {
  read_ += skipped;
  is_lost_ = true;
  return make_error(why);
}

}  // namespace jescape::lsp
