#include "lsp/protocol/outgoing.h"

#include <llvm/ADT/StringExtras.h>

#include "support/output_files.h"
#include "support/system/process.h"
#include "support/text.h"

namespace jescape::lsp {
namespace {

void send(json::Object message) {
  message["jsonrpc"] = "2.0";
  std::string content;
  llvm::raw_string_ostream(content) << json::Value(std::move(message));
  // If the client is gone, so is standard input, and that ends the server.
  std::ignore = write_descriptor(standard_output, [&](llvm::raw_ostream& out) {
    out << "Content-Length: " << content.size() << "\r\n\r\n" << content;
  });
}

}  // namespace

void send_result(json::Value id, json::Value result) {
  send(json::Object{{"id", std::move(id)}, {"result", std::move(result)}});
}

void send_error(json::Value id, ErrorCode code, llvm::StringRef message) {
  send(json::Object{
      {"id", std::move(id)},
      {"error", json::Object{{"code", static_cast<int>(code)}, {"message", printable(message)}}}});
}

void send_notification(llvm::StringRef method, json::Object params) {
  send(json::Object{{"method", method}, {"params", std::move(params)}});
}

void send_request(llvm::StringRef method, std::optional<json::Object> params) {
  static std::int64_t requests = 0;
  json::Object message{{"id", ++requests}, {"method", method}};
  if (params) message["params"] = std::move(*params);
  send(std::move(message));
}

void send_message(MessageType type, llvm::StringRef text) {
  std::string message = "jescape:";
  const char* separator = " ";
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    message += std::exchange(separator, "\n") + printable(line);
  // VS Code makes a link of `[text](command:...)` in a message, and a file's name could spell one.
  for (std::size_t at = 0; (at = message.find("](", at)) != std::string::npos;) message.insert(++at, " ");
  send_notification(type <= MessageType::Warning ? "window/showMessage" : "window/logMessage",
                    json::Object{{"type", static_cast<int>(type)}, {"message", std::move(message)}});
}

}  // namespace jescape::lsp
