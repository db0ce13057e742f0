#include "classfile/files/zip/manifest.h"

#include <llvm/ADT/StringExtras.h>

#include <optional>

#include "support/system/paths.h"

namespace jescape::classfile {
namespace {

/// The headers of the main section, with continued lines joined.
std::vector<std::string> main_headers(llvm::StringRef text) {
  std::vector<std::string> headers;
  text.consume_front("\xEF\xBB\xBF");
  while (!text.empty()) {
    llvm::StringRef line = text.take_until([](char letter) { return letter == '\r' || letter == '\n'; });
    if (line.empty()) break;
    text = text.drop_front(line.size());
    text.consume_front("\r");
    text.consume_front("\n");
    if (!line.consume_front(" ") || headers.empty()) headers.emplace_back();
    headers.back() += line;
  }
  return headers;
}

std::optional<std::string> local_path(llvm::StringRef url) {
  if (url.consume_front_insensitive("file:")) {
    if (url.consume_front("//") && !url.starts_with("/") && !url.consume_front("localhost"))
      return std::nullopt;
  } else if (url.split('/').first.contains(':')) {
    return std::nullopt;
  }
  std::string path;
  while (!url.empty()) {
    std::uint8_t byte = url.front();
    const bool escaped = byte == '%' && url.size() >= 3 && llvm::tryGetHexFromNibbles(url[1], url[2], byte);
    path += static_cast<char>(byte);
    url = url.drop_front(escaped ? 3 : 1);
  }
  return path_in_url(path).str();
}

}  // namespace

Manifest parse_manifest(llvm::StringRef text) {
  Manifest manifest;
  for (const llvm::StringRef header : main_headers(text)) {
    const auto [name, value] = header.split(':');
    if (name.equals_insensitive("Multi-Release"))
      manifest.multi_release = value.trim().equals_insensitive("true");
    if (!name.equals_insensitive("Class-Path")) continue;
    llvm::SmallVector<llvm::StringRef> urls;
    llvm::SplitString(value, urls);
    for (const llvm::StringRef url : urls) {
      if (auto path = local_path(url)) manifest.class_path.push_back(std::move(*path));
    }
  }
  return manifest;
}

}  // namespace jescape::classfile
