// Files as the protocol names them.
#pragma once

#include <optional>
#include <string>

#include "support/system/paths.h"

namespace jescape::lsp {

/// Nothing if it names no file, as for an unsaved buffer or an entry of a jar.
std::optional<std::string> path_of_uri(llvm::StringRef uri, PathStyle style = PathStyle::native);
/// The path is absolute.
std::string uri_of_path(llvm::StringRef path);

}  // namespace jescape::lsp
