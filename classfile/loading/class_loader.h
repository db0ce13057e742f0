// Names to linked classes.
//
// Invariants: a class is parsed without a lock and linked under one, after all its supertypes; only
// linked classes are handed out. Every class on a cycle of supertypes is Missing, whichever of them
// is asked for first.
#pragma once

#include <mutex>
#include <vector>

#include "classfile/files/catalog.h"
#include "classfile/loading/members.h"
#include "classfile/publish.h"

namespace jescape::classfile {

/// Every Class is one of these.
struct LoadedClass : Class {
  std::uint64_t hash = 0;
  std::atomic<LoadedClass*> below[2] = {};
  const Entry* entry = nullptr;
  /// Why a class that has an entry is Missing.
  llvm::StringRef problem;
  /// Its entry is a resource, or holds another class.
  bool is_stray = false;
  bool is_resource = false;
  std::atomic<bool> is_linked{false};
  /// The superclass, then the interfaces.
  llvm::ArrayRef<llvm::StringRef> supertype_names;
  mutable std::atomic<const Class*> array{nullptr};

  static const LoadedClass& of(const Class& type) { return static_cast<const LoadedClass&>(type); }
};

class ClassLoader {
 public:
  explicit ClassLoader(const Catalog& catalog);

  const LoadedClass& find(llvm::StringRef name) {
    LoadedClass& type = define(name);
    if (!type.is_linked.load(std::memory_order_acquire)) link(type);
    return type;
  }
  const Class& make_lambda_class(const DynamicCall& call);
  /// In no particular order.
  std::vector<const Class*> missing_classes() const;

 private:
  /// The one object for this name, linked or not.
  LoadedClass& define(llvm::StringRef name);
  LoadedClass* make_class();
  LoadedClass* make_missing(llvm::StringRef name);
  LoadedClass* make_array(llvm::StringRef name);
  LoadedClass* make_from(const Entry& entry);
  llvm::Error parse(const Entry& entry, LoadedClass& type);
  bool number_members(NewMembers members);
  void report(const Entry& entry, LoadedClass& missing, llvm::StringRef problem);

  void link(LoadedClass& root);
  void link_after_supertypes(LoadedClass& type, llvm::ArrayRef<LoadedClass*> supertypes);
  void break_cycle(LoadedClass& type);

  const Catalog& catalog_;
  Arena& arena_;
  PublishedSet<LoadedClass> classes_;
  std::mutex link_mutex_;
  std::atomic<std::uint64_t> class_count_{0}, field_count_{0}, method_count_{0};
};

}  // namespace jescape::classfile
