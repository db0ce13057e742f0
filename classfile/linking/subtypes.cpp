#include "classfile/linking/subtypes.h"

#include <llvm/ADT/SetVector.h>

#include "classfile/attributes.h"
#include "classfile/constant_pool.h"
#include "classfile/descriptor.h"
#include "classfile/hierarchy.h"
#include "classfile/linking/proxies.h"
#include "classfile/loading/lambda_shape.h"

namespace jescape::classfile {

bool is_extensible(const Class& type) {
  if (type.is_missing()) return true;
  // A protected nested class is public in its class file, and a private one is package-private.
  if (!type.is_public() || type.is_final() || type.is_array() || !permitted_subclasses(type).empty())
    return false;
  return type.is_interface() || llvm::any_of(type.methods, [](const Method& method) {
           return method.is_constructor() && method.has(access::public_ | access::protected_);
         });
}

/// Gathers the direct subtypes of one type.
class Subtypes::Search {
 public:
  Search(Program& program, const Class& type) : program_(program), type_(type) {}

  void add_named(llvm::StringRef name) {
    const Class& found = program_.find(name);
    result_.may_lack_some |= found.is_missing();
    if (found.super == &type_ || llvm::is_contained(found.interfaces, &type_)) classes_.push_back(&found);
  }

  void add_from(const SubtypeIndex& index) {
    for (const Entry* entry : index.extenders_of(type_.name)) add_named(entry->name);
    if (!type_.is_interface()) return;
    for (const Entry* entry : index.mentioners_of(type_.name)) {
      const Class& host = program_.find(entry->name);
      result_.may_lack_some |= host.is_missing();
      if (!host.is_missing()) add_lambdas_of(host);
    }
  }

  /// After all the subtypes are added. The index is of the classes that may ask for a proxy.
  void look_for_proxies(const SubtypeIndex& index) {
    const auto any_host = [&](SubtypeIndex::Entries entries, auto asks) {
      return llvm::any_of(entries, [&](const Entry* entry) {
        const Class& host = program_.find(entry->name);
        return !host.is_missing() && asks(host);
      });
    };
    const auto hands_it_over = [&](const Class& host) { return hands_over(host, type_); };
    const auto proxies_any = [](const Class& host) {
      return host.origin == Origin::Input && !is_jdk(host) && proxies_any_interface(host);
    };
    const auto is_used_for_any = [&](llvm::StringRef maker) {
      return any_host(index.mentioners_of(maker), proxies_any);
    };
    const auto is_remote = [](const Class* type) { return type->name == remote_interface; };
    // What nothing in sight implements is there to be implemented at run time.
    result_.may_be_proxied |= classes_.empty() && type_.is_abstract();
    if (result_.may_be_proxied || !type_.is_interface()) return;
    result_.may_be_proxied = type_.has(access::annotation) || is_marked_for_framework(type_) ||
                             any_host(index.mentioners_of(type_.name), hands_it_over) ||
                             any_host(index.describers_of(type_.name), hands_it_over) ||
                             llvm::any_of(proxy_makers, is_used_for_any) ||
                             llvm::any_of(type_.shortcuts.all_interfaces, is_remote);
  }

  void note_gap(bool has_gap) { result_.may_lack_some |= has_gap; }

  const DirectSubtypes* finish(Arena& arena) {
    result_.classes = arena.copy(classes_);
    return arena.make<DirectSubtypes>(result_);
  }

 private:
  void add_lambdas_of(const Class& host) {
    for (std::uint16_t index = 1; index < host.pool->size(); ++index) {
      if (host.pool->tag(index) != PoolTag::InvokeDynamic) continue;
      const DynamicCall* call = host.pool->dynamic_call(index);
      if (!call) continue;
      if (call->kind == DynamicCall::Kind::Lambda) {
        if (llvm::is_contained(lambda_shape(*call)->interfaces, type_.name))
          classes_.push_back(&program_.lambda_class(*call));
      } else if (call->kind == DynamicCall::Kind::Other) {
        // A bootstrap method that we do not know may make a class of its own.
        result_.may_be_proxied |= class_in_descriptor(return_type(call->descriptor)) == type_.name;
      }
    }
  }

  Program& program_;
  const Class& type_;
  std::vector<const Class*> classes_;
  DirectSubtypes result_;
};

const DirectSubtypes& Subtypes::direct(const Class& type) {
  return *direct_.get_or_make(type.id, [&] {
    Search search(program_, type);
    if (type.is_final() || type.is_array()) return search.finish(catalog_.arena());
    if (const auto permitted = permitted_subclasses(type); !permitted.empty()) {
      for (const llvm::StringRef name : permitted) search.add_named(name);
    } else if (!is_extensible(type)) {
      const Scope& scope = package_scope(type.package());
      search.add_from(*scope.index);
      search.note_gap(scope.has_gap);
      search.look_for_proxies(*scope.index);
    } else {
      search.add_from(application_index());
      if (catalog_.is_jdk_package(type.package())) search.add_from(jdk_index());
      search.look_for_proxies(application_index());
    }
    return search.finish(catalog_.arena());
  });
}

bool Subtypes::is_managed(const Class& type) {
  static constexpr bool yes = true, no = false;
  if (!type.pool || is_jdk(type)) return false;
  return *managed_.get_or_make(type.id, [&] {
    if (!is_marked_for_framework(type)) return &no;
    const auto makes_it = [&](const Entry* entry) { return instantiates(program_.find(entry->name), type); };
    return llvm::any_of(package_scope(type.package()).index->mentioners_of(type.name), makes_it) ? &no : &yes;
  });
}

std::vector<const Class*> Subtypes::extenders_in(llvm::StringRef package, const Class& type) {
  std::vector<const Class*> classes;
  for (const Entry* entry : package_scope(package).index->extenders_of(type.name))
    classes.push_back(&program_.find(entry->name));
  return classes;
}

std::vector<const Class*> Subtypes::entering(llvm::StringRef package, const Class& ancestor) {
  std::vector<const Class*> classes;
  for (const llvm::StringRef name : package_scope(package).index->foreign_superclasses()) {
    const Class& super = program_.find(name);
    if (may_be_instance(super, ancestor)) llvm::append_range(classes, extenders_in(package, super));
  }
  return classes;
}

bool Subtypes::has_gap(llvm::StringRef package) { return package_scope(package).has_gap; }

llvm::ArrayRef<const Class*> Subtypes::incomplete_classes() {
  std::call_once(incomplete_once_, [&] {
    const SubtypeIndex& index = application_index();
    const std::vector<llvm::StringRef> absent = index.absent_supertypes(catalog_);
    llvm::SetVector<llvm::StringRef> names(absent.begin(), absent.end());
    for (std::size_t next = 0; next < names.size(); ++next) {
      for (const Entry* entry : index.extenders_of(names[next])) {
        if (names.insert(entry->name)) incomplete_.push_back(&program_.find(entry->name));
      }
    }
  });
  return incomplete_;
}

const Subtypes::Scope& Subtypes::package_scope(llvm::StringRef package) {
  std::unique_lock lock(packages_mutex_);
  Scope& scope = packages_[package];
  lock.unlock();
  std::call_once(scope.once, [&] {
    scope.index.emplace(catalog_, catalog_.entries_in(package), SubtypeIndex::Mentions::OfOwnPackage);
    scope.has_gap = scope.index->has_gap_in(package, catalog_);
  });
  return scope;
}

const SubtypeIndex& Subtypes::application_index() {
  std::call_once(application_.once, [&] {
    std::vector<const Entry*> entries = catalog_.entries_of(Origin::Input);
    llvm::append_range(entries, catalog_.entries_of(Origin::Library));
    application_.index.emplace(catalog_, entries, SubtypeIndex::Mentions::All);
  });
  return *application_.index;
}

const SubtypeIndex& Subtypes::jdk_index() {
  std::call_once(jdk_.once, [&] {
    jdk_.index.emplace(catalog_, catalog_.entries_of(Origin::Jdk), SubtypeIndex::Mentions::OfLambdas);
    catalog_.release_pages();
  });
  return *jdk_.index;
}

}  // namespace jescape::classfile
