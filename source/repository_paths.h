// Paths of source files as a code host wants them: from the root of the repository.
//
// Invariant: no path is absolute or leads upwards, so none tells where the checkout lies.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <mutex>
#include <string>

#include "source/sources.h"

namespace jescape::source {

/// With what a URI may not hold written as `%20` and so on.
std::string as_uri(llvm::StringRef path);

/// Safe to use from any thread, while nothing else uses the Sources.
class RepositoryPaths {
 public:
  explicit RepositoryPaths(Sources& sources);

  /// For a class whose source is not on disk, the path that its package implies.
  std::string of(const classfile::Class& type);
  /// For a file that lies in no repository and not below the working folder, its name.
  std::string of_file(llvm::StringRef path) const;

 private:
  /// Empty if there is no root above the file.
  std::string from_root(llvm::StringRef path) const;

  Sources& sources_;
  /// The repository that holds the working folder, else that folder.
  std::string root_;
  std::mutex mutex_;
  llvm::DenseMap<const classfile::Class*, std::string> known_;
};

}  // namespace jescape::source
