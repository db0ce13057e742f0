// Cuts a stream of bytes into the protocol's messages: a header with `Content-Length`, then JSON.
//
// Invariants: any bytes may be fed, in pieces of any size; memory is bounded by the largest message that is
// allowed; and after bytes that are no message, reading goes on at the next `Content-Length`.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/JSON.h>

#include <optional>
#include <string>

namespace jescape::lsp {

class MessageReader {
 public:
  static constexpr std::size_t most_header_bytes = 4 << 10;
  static constexpr std::size_t most_content_bytes = 64 << 20;
  static constexpr unsigned most_nesting = 200;

  void feed(llvm::StringRef bytes);
  /// The next message, or what is wrong with it. Nothing until more is fed.
  std::optional<llvm::Expected<llvm::json::Value>> next();

 private:
  llvm::StringRef unread() const { return llvm::StringRef(buffer_).drop_front(read_); }
  /// Sets `length_` if the whole header is there.
  llvm::Error read_header();
  llvm::Error lose_track(std::size_t skipped, const llvm::Twine& why);

  std::string buffer_;
  std::size_t read_ = 0;
  /// Of the content that comes next.
  std::optional<std::size_t> length_;
  bool is_lost_ = false;
};

}  // namespace jescape::lsp
