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
      if (auto path = path_of_url(url)) manifest.class_path.push_back(std::move(*path));
    }
  }
  return manifest;
}

}  // namespace jescape::classfile
