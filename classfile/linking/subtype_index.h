// Who extends, implements or mentions each class, among some class files. It reads only their headers,
// so that a question about one type loads only the classes that matter to it.
//
// Invariant: lists keep the order of the entries given, so they are the same on every run.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/TinyPtrVector.h>

#include <vector>

#include "classfile/files/catalog.h"

namespace jescape::classfile {

class SubtypeIndex {
 public:
  using Entries = llvm::ArrayRef<const Entry*>;

  /// Which of the classes that a constant pool names are recorded as mentioned.
  enum class Mentions : std::uint8_t {
    /// Only those that may be a lambda's interface.
    OfLambdas,
    /// Those, all of the mentioning class's own package, and the makers of proxies.
    OfOwnPackage,
    All,
  };

  SubtypeIndex(const Catalog& catalog, Entries entries, Mentions mentions);

  /// The classes that have it as their superclass or as a direct interface.
  Entries extenders_of(llvm::StringRef name) const;
  /// The classes that may make lambdas of it, or load its class literal.
  Entries mentioners_of(llvm::StringRef name) const;
  /// The classes that have run-time annotations and its descriptor, by which an annotation would name it.
  Entries describers_of(llvm::StringRef name) const;
  /// The superclasses that lie in another package than a class that extends them, but for Object; sorted.
  llvm::ArrayRef<llvm::StringRef> foreign_superclasses() const { return foreign_superclasses_; }
  /// Sorted.
  std::vector<llvm::StringRef> absent_supertypes(const Catalog& catalog) const;
  /// Whether an entry is damaged, or a class of this package is mentioned and absent.
  bool has_gap_in(llvm::StringRef package, const Catalog& catalog) const;

 private:
  struct Users {
    llvm::TinyPtrVector<const Entry*> extenders, mentioners;
  };

  llvm::DenseMap<llvm::StringRef, Users> users_;
  llvm::DenseMap<llvm::StringRef, llvm::TinyPtrVector<const Entry*>> describers_;
  std::vector<llvm::StringRef> foreign_superclasses_;
  bool has_damage_ = false;
};

}  // namespace jescape::classfile
