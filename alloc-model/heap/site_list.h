// Merges, ranks and selects the sites of an answer.
#pragma once

#include <llvm/Support/Error.h>

#include <vector>

#include "alloc-model/heap/site_bytes.h"

namespace jescape::alloc_model {

/// The globs of `--without`. One matches a site by `Class#method`, `Class` or `File.java:LINE`, of the line
/// in the input or of the allocation, or by its type. A class may go without its package.
class SiteSelector {
 public:
  /// The globs must outlive the selector.
  explicit SiteSelector(llvm::ArrayRef<std::string> globs);

  /// Sets `left_out`.
  void mark(SiteBytes& site);
  /// An error for a glob that has marked nothing.
  llvm::Error check_all_used() const;

 private:
  struct Glob {
    llvm::StringRef text;
    bool is_used = false;
  };

  std::vector<Glob> globs_;
};

/// One entry for each line, type and finding: those that are on the heap under C2 first, each by bytes.
std::vector<SiteBytes> rank_sites(std::vector<SiteBytes> sites);

}  // namespace jescape::alloc_model
