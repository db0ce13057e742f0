// The direct subtypes of a class, found by looking no further than access control requires.
//
// Invariant: an answer depends on the class and the Program alone. Safe to use from any thread.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <mutex>
#include <optional>
#include <vector>

#include "classfile/linking/subtype_index.h"
#include "classfile/program.h"
#include "support/side_table.h"

namespace jescape::classfile {

/// Whether code in another package can declare a direct subtype that can be instantiated.
bool is_extensible(const Class& type);

struct DirectSubtypes {
  /// Lambdas' classes are among them.
  llvm::ArrayRef<const Class*> classes;
  /// A missing class may be one too.
  bool may_lack_some = false;
  /// One may be made at run time; see classfile/linking/proxies.h.
  bool may_be_proxied = false;
};

class Subtypes {
 public:
  explicit Subtypes(Program& program) : program_(program), catalog_(program.catalog()) {}

  /// For an extensible type this indexes the input and the class path, and the JDK too if the type is in
  /// one of its packages. For any other it indexes at most one package.
  const DirectSubtypes& direct(const Class& type);
  /// Whether a container makes the objects of this class, and so may hand out proxies in their place.
  bool is_managed(const Class& type);
  /// The classes of a package whose superclass lies in another, and is or may be `ancestor` or below it.
  std::vector<const Class*> entering(llvm::StringRef package, const Class& ancestor);
  /// The classes of a package that extend a class directly.
  std::vector<const Class*> extenders_in(llvm::StringRef package, const Class& type);
  /// Whether a class of that package is missing.
  bool has_gap(llvm::StringRef package);
  /// The classes of the input and the class path that have an absent supertype.
  llvm::ArrayRef<const Class*> incomplete_classes();

 private:
  struct Scope {
    std::once_flag once;
    std::optional<SubtypeIndex> index;
    bool has_gap = false;
  };
  class Search;

  const Scope& package_scope(llvm::StringRef package);
  const SubtypeIndex& application_index();
  const SubtypeIndex& jdk_index();

  Program& program_;
  const Catalog& catalog_;
  SideTable<const DirectSubtypes> direct_;
  SideTable<const bool> managed_;
  std::mutex packages_mutex_;
  llvm::StringMap<Scope> packages_;
  Scope application_, jdk_;
  std::once_flag incomplete_once_;
  std::vector<const Class*> incomplete_;
};

}  // namespace jescape::classfile
