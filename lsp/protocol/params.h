// Reading what the client sends, in which any field may be absent or of another type.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <optional>

namespace jescape::lsp {

/// The value at a path such as `textDocument.uri`; null if there is none.
inline const llvm::json::Value& field(const llvm::json::Value& value, llvm::StringRef path) {
  static const llvm::json::Value absent = nullptr;
  const llvm::json::Value* reached = &value;
  for (const llvm::StringRef name : llvm::split(path, '.')) {
    const llvm::json::Object* object = reached->getAsObject();
    reached = object ? object->get(name) : nullptr;
    if (!reached) return absent;
  }
  return *reached;
}

/// The `line` of the position at that path.
inline std::optional<std::uint32_t> line_at(const llvm::json::Value& value, llvm::StringRef path) {
  const std::int64_t line = field(field(value, path), "line").getAsInteger().value_or(-1);
  if (line < 0) return std::nullopt;
  return std::min<std::int64_t>(line, INT32_MAX);
}

}  // namespace jescape::lsp
