#include "lsp/protocol/uris.h"

#include "source/repository_paths.h"

namespace jescape::lsp {

std::optional<std::string> path_of_uri(llvm::StringRef uri, PathStyle style) {
  if (!uri.starts_with_insensitive("file:/")) return std::nullopt;
  std::optional<std::string> path = path_of_url(uri, style);
  // On Windows another host is that of a share: `//host/share`.
  if (!path && llvm::sys::path::is_style_windows(style))
    path = path_of_url("file://" + uri.split(':').second.str(), style);
  return path && path->find('\0') == std::string::npos ? path : std::nullopt;
}

std::string uri_of_path(llvm::StringRef path) {
  const char* start = path.starts_with("//") ? "file:" : path.starts_with("/") ? "file://" : "file:///";
  return start + source::as_uri(path);
}

}  // namespace jescape::lsp
