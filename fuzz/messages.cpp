// What an editor sends: it is cut into the same messages whether it comes whole or in pieces. Each message is
// also taken for a source that was edited into the next.
#include "lsp/protocol/message_reader.h"
#include "lsp/protocol/params.h"
#include "lsp/text/line_map.h"

namespace {

using namespace jescape;

/// A null stands for each error.
std::vector<llvm::json::Value> messages_in(llvm::StringRef bytes, std::size_t piece) {
  std::vector<llvm::json::Value> messages;
  lsp::MessageReader reader;
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    reader.feed(bytes.substr(at, piece));
    while (auto message = reader.next())
      messages.push_back(llvm::expectedToOptional(std::move(*message)).value_or(nullptr));
  }
  return messages;
}

void check_order(llvm::StringRef compiled, llvm::StringRef edited) {
  const lsp::LineMap map(compiled, edited, source::Language::Java);
  std::uint32_t last = 0;
  for (std::uint32_t line = 0; line <= compiled.size(); ++line) {
    const std::optional<std::uint32_t> now = map.edited_line(line);
    if (now && std::exchange(last, *now) >= *now) llvm::report_fatal_error("lines have changed their order");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const llvm::StringRef bytes(reinterpret_cast<const char*>(data), size);
  const std::vector<llvm::json::Value> messages = messages_in(bytes, size);
  if (messages != messages_in(bytes, 1 + size % 61)) llvm::report_fatal_error("the pieces matter");
  llvm::StringRef previous;
  for (const llvm::json::Value& message : messages) {
    const llvm::StringRef text = lsp::field(message, "params.textDocument.text").getAsString().value_or("");
    check_order(std::exchange(previous, text), text);
  }
  return 0;
}
