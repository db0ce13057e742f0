// All the code in sight: the input, its class path and a JDK.
//
// Invariants: a name gives one Class for the life of the Program, whichever thread asks first. The
// input wins over the JDK, and the JDK over the class path. Every member function is safe to call from
// any thread.
#pragma once

#include <llvm/Support/Error.h>

#include <memory>
#include <string>
#include <vector>

#include "classfile/class.h"

namespace jescape::classfile {

class Catalog;
class Subtypes;

struct ProgramOptions {
  std::vector<std::string> inputs;
  /// As typed after `--classpath`: lists joined by `:`, `lib/*` and `@file`.
  std::vector<std::string> classpath;
  /// Empty: JAVA_HOME, then the `java` on PATH.
  std::string jdk_home;
};

struct JdkInfo {
  std::string home;
  /// 8, 17, 25...
  unsigned feature = 0;
  /// `17.0.15`.
  std::string version;
};

class Program {
 public:
  /// Indexes the names in all containers. No class is parsed yet.
  static llvm::Expected<std::unique_ptr<Program>> open(const ProgramOptions& options);
  ~Program();

  const JdkInfo& jdk() const;

  /// The names of the input's classes, sorted, without `module-info`.
  llvm::ArrayRef<llvm::StringRef> input_names() const;
  /// Parses those classes of the input, in parallel. A damaged one is an error: the first in the order given.
  /// An entry that turns out to be a resource, or to hold another class, is left out of the result.
  llvm::Expected<std::vector<const Class*>> load_inputs(llvm::ArrayRef<llvm::StringRef> names);
  /// Where a class was read, for messages: `app.jar: com/acme/Main.class`.
  std::string location_of(const Class& type) const;

  /// A class or array by its name in a class file, with its supertypes. Missing if absent or damaged.
  const Class& find(llvm::StringRef name);
  /// The class of a field descriptor; null for a primitive type or void.
  const Class* type_of(llvm::StringRef descriptor);
  const Class& array_of(const Class& element);
  /// The class of the objects that a call of kind Lambda makes, named `Host$$Lambda$POOLINDEX`.
  const Class& lambda_class(const DynamicCall& call);

  /// The class that a reference names.
  const Class& owner_of(const MemberRef& ref);
  /// Resolution as in JVMS 5.4.3.2 to 5.4.3.4, signature-polymorphic methods included. Null if
  /// there is no such member, or a missing class may hide the one that would be found.
  const Field* resolve_field(const MemberRef& ref);
  const Method* resolve_method(const MemberRef& ref);

  /// The readable Ordinary classes of a package (`java/util`), from all origins, sorted. Loads them once.
  llvm::ArrayRef<const Class*> classes_in_package(llvm::StringRef package);
  /// All readable Ordinary classes of one origin, sorted. Loads them once.
  llvm::ArrayRef<const Class*> classes_of(Origin origin);

  /// The classes that were asked for and are Missing, sorted.
  std::vector<const Class*> missing_classes() const;
  /// What did not stop the work, sorted: absent class-path entries, damaged libraries, unknown versions.
  std::vector<std::string> warnings() const;

  /// For the rest of classfile/: the class files behind all this, and what the hierarchies of both worlds
  /// share.
  const Catalog& catalog() const;
  Subtypes& subtypes();

 private:
  struct State;
  explicit Program(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace jescape::classfile
