// Tells the text of a comment that `annotate` wrote from one that a person wrote or added to.
//
// Invariant: the comments stay in users' files, so each wording that a release has written stays here.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace jescape::source {

/// Whether `annotate` could have put all of this between `/* jescape: ` and ` */`.
bool is_mark_text(llvm::StringRef text);

}  // namespace jescape::source
