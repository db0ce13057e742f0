#include "source/repository_paths.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace jescape::source {

namespace {

std::string real_path(llvm::StringRef path) {
  llvm::SmallString<128> real;
  return llvm::sys::fs::real_path(path, real) ? "" : real.str().str();
}

std::string repository_of(llvm::StringRef path) {
  while (!path.empty() && !llvm::sys::fs::exists(path + "/.git")) path = llvm::sys::path::parent_path(path);
  return path.str();
}

/// Empty if the file is not below `root`.
llvm::StringRef below(llvm::StringRef root, llvm::StringRef file) {
  return !root.empty() && file.consume_front(root.rtrim('/')) && file.consume_front("/") ? file : "";
}

}  // namespace

std::string as_uri(llvm::StringRef path) {
  std::string uri;
  for (const char letter : path) {
    const bool is_plain = llvm::isAlnum(letter) || llvm::StringRef("/-._~$").contains(letter);
    uri += is_plain ? std::string(1, letter) : "%" + llvm::toHex(llvm::StringRef(&letter, 1));
  }
  return uri;
}

RepositoryPaths::RepositoryPaths(Sources& sources) : sources_(sources), root_(real_path(".")) {
  if (std::string repository = repository_of(root_); !repository.empty()) root_ = std::move(repository);
}

std::string RepositoryPaths::of(const classfile::Class& type) {
  const std::lock_guard lock(mutex_);
  std::string& path = known_[&type];
  if (!path.empty()) return path;
  const SourceFile* file = sources_.find(type);
  if (!file) {
    // A malformed class may call its source anything.
    llvm::SmallString<128> implied("/" + sources_.path_of(type));
    llvm::sys::path::remove_dots(implied, true);
    return path = implied.str().ltrim('/').str();
  }
  path = from_root(file->disk_path);
  if (path.empty()) path = file->relative_path;
  return path;
}

std::string RepositoryPaths::of_file(llvm::StringRef path) const {
  const std::string rooted = from_root(path);
  return rooted.empty() ? llvm::sys::path::filename(path).str() : rooted;
}

std::string RepositoryPaths::from_root(llvm::StringRef path) const {
  const std::string real = real_path(path);
  const llvm::StringRef rooted = below(root_, real);
  return (rooted.empty() ? below(repository_of(real), real) : rooted).str();
}

}  // namespace jescape::source
