// Paths as text.
//
// Invariant: a path is UTF-8 and has `/` between its names, on Windows too. One that comes from outside goes
// through `with_slashes`, so that no other code, and no output, depends on how the user spelled it.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>

#include <optional>
#include <string>
#include <vector>

namespace jescape {

using PathStyle = llvm::sys::path::Style;

/// Where a backslash is a letter of a name, it stays.
std::string with_slashes(llvm::StringRef path);

/// The elements of a list such as a class path, each with slashes. On Windows `;` parts them, and so does a
/// colon that is not a drive's, since a team shares its files of settings.
std::vector<std::string> split_path_list(llvm::StringRef list, PathStyle style = PathStyle::native);

/// What a path that was written in a file of `folder` stands for.
std::string path_from(llvm::StringRef folder, llvm::StringRef written);

/// With no `.`, no `..` that undoes a name, and no `/` at the end. Links are not followed.
std::string normal_path(llvm::StringRef path);
/// From the root, and normal.
std::string absolute_path(llvm::StringRef path);

/// The path that is written after `file:` or its host, where a drive has a slash before it: `/C:/lib`.
llvm::StringRef path_in_url(llvm::StringRef path, PathStyle style = PathStyle::native);

/// What a `file:` URL or a relative one names. Nothing for another scheme or another host.
std::optional<std::string> path_of_url(llvm::StringRef url, PathStyle style = PathStyle::native);

/// Whether it is the folder or lies below it. Both are normal.
bool is_within(llvm::StringRef path, llvm::StringRef folder);

/// Whether the path, put after any folder, names something below that folder.
bool stays_below(llvm::StringRef relative, PathStyle style = PathStyle::native);

}  // namespace jescape
