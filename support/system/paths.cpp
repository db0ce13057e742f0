#include "support/system/paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace jescape {
namespace {

namespace path = llvm::sys::path;

bool starts_with_drive(llvm::StringRef text) {
  return !text.empty() && llvm::isAlpha(text.front()) && text.drop_front().starts_with(":/");
}

/// Where to look for the end of the first element: past its drive, and what a list may put before one.
std::size_t end_of_drive(llvm::StringRef list) {
  llvm::StringRef rest = list.ltrim("@\" \t");
  rest.consume_front("//?/");
  return starts_with_drive(rest) ? list.find(':') + 1 : 0;
}

}  // namespace

std::string with_slashes(llvm::StringRef path) { return path::convert_to_slash(path); }

std::vector<std::string> split_path_list(llvm::StringRef list, PathStyle style) {
  const std::string slashed = path::convert_to_slash(list, style);
  std::vector<std::string> elements;
  for (llvm::StringRef rest = slashed;;) {
    const std::size_t end =
        path::is_style_windows(style) ? rest.find_first_of(";:", end_of_drive(rest)) : rest.find(':');
    elements.push_back(rest.take_front(end).str());
    if (end == llvm::StringRef::npos) return elements;
    rest = rest.drop_front(end + 1);
  }
}

std::string path_from(llvm::StringRef folder, llvm::StringRef written) {
  llvm::SmallString<128> result(path::is_absolute_gnu(written) ? "" : folder);
  path::append(result, written);
  return with_slashes(result);
}

std::string normal_path(llvm::StringRef path) {
  llvm::SmallString<128> result(path);
  path::remove_dots(result, /*remove_dot_dot=*/true);
  return result.empty() && !path.empty() ? "." : with_slashes(result);
}

std::string absolute_path(llvm::StringRef path) {
  llvm::SmallString<128> result(path);
  // That fails only if the working folder is gone, and so will what is done with the path.
  std::ignore = llvm::sys::fs::make_absolute(result);
  return normal_path(result);
}

llvm::StringRef path_in_url(llvm::StringRef path, PathStyle style) {
  return path::is_style_windows(style) && starts_with_drive(path.ltrim('/')) ? path.ltrim('/') : path;
}

std::optional<std::string> path_of_url(llvm::StringRef url, PathStyle style) {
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
  return path_in_url(path, style).str();
}

bool is_within(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.starts_with('/'));
}

bool stays_below(llvm::StringRef relative, PathStyle style) {
  const std::string slashed = path::convert_to_slash(relative, style);
  // On Windows a colon leads to a drive, or to a hidden stream of a file.
  if (relative.contains('\0') || (path::is_style_windows(style) && relative.contains(':'))) return false;
  return !slashed.starts_with('/') && !llvm::is_contained(llvm::split(slashed, '/'), "..");
}

}  // namespace jescape
