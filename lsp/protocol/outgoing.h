// The messages that the server writes to standard output. One thread at a time may send.
#pragma once

#include <llvm/Support/JSON.h>

namespace jescape::lsp {

namespace json = llvm::json;

enum class ErrorCode : std::int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
};

enum class MessageType : std::uint8_t { Error = 1, Warning, Info, Log };

void send_result(json::Value id, json::Value result);
void send_error(json::Value id, ErrorCode code, llvm::StringRef message);
void send_notification(llvm::StringRef method, json::Object params);
/// No answer is waited for.
void send_request(llvm::StringRef method, std::optional<json::Object> params = std::nullopt);

/// A warning is shown to the user, and less goes to the client's log. The text may have several lines.
void send_message(MessageType type, llvm::StringRef text);

}  // namespace jescape::lsp
