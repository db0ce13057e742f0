#include "analysis/results.h"

#include <llvm/Support/ErrorHandling.h>

namespace jescape::analysis {

llvm::StringRef name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::NoEscape: return "NoEscape";
    case Verdict::ArgEscape: return "ArgEscape";
    case Verdict::GlobalEscape: return "GlobalEscape";
  }
  llvm_unreachable("no such verdict");
}

llvm::StringRef name_of(SiteKind kind) {
  switch (kind) {
    case SiteKind::New: return "new";
    case SiteKind::Array: return "array";
    case SiteKind::Lambda: return "lambda";
    case SiteKind::Concat: return "concat";
    case SiteKind::Box: return "box";
    case SiteKind::Call: return "call";
  }
  llvm_unreachable("no such kind of site");
}

llvm::StringRef name_of(Reason reason) {
  switch (reason) {
    case Reason::None: return "none";
    case Reason::Returned: return "returned";
    case Reason::Thrown: return "thrown";
    case Reason::Argument: return "argument";
    case Reason::StaticField: return "static-field";
    case Reason::SharedObject: return "shared-object";
    case Reason::Thread: return "thread";
    case Reason::Reference: return "reference";
    case Reason::Finalizer: return "finalizer";
    case Reason::Interned: return "interned";
    case Reason::StringContents: return "string-contents";
    case Reason::UnknownCallee: return "unknown-callee";
    case Reason::ManyCallees: return "many-callees";
    case Reason::NativeCode: return "native-code";
    case Reason::Reflection: return "reflection";
    case Reason::MissingClass: return "missing-class";
    case Reason::Budget: return "budget";
  }
  llvm_unreachable("no such reason");
}

llvm::StringRef name_of(Extent extent) {
  switch (extent) {
    case Extent::None: return "none";
    case Extent::EveryPath: return "every-path";
    case Extent::SomePaths: return "some-paths";
    case Extent::ThrowOnly: return "throw-only";
  }
  llvm_unreachable("no such extent");
}

llvm::StringRef name_of(Guess guess) {
  switch (guess) {
    case Guess::None: return "none";
    case Guess::Merged: return "merged";
    case Guess::Callee: return "callee";
  }
  llvm_unreachable("no such guess");
}

}  // namespace jescape::analysis
