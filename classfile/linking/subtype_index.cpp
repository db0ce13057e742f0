#include "classfile/linking/subtype_index.h"

#include "classfile/descriptor.h"
#include "classfile/linking/proxies.h"
#include "classfile/loading/class_parser.h"
#include "support/parallel.h"

namespace jescape::classfile {
namespace {

/// More class files than this are worth threads. No package of the JDK has as many.
constexpr std::size_t worth_threads = 2000;

struct References {
  bool is_damaged = false;
  llvm::ArrayRef<llvm::StringRef> supertypes, mentioned, described;
};

bool is_in_package(llvm::StringRef name, llvm::StringRef package) {
  return name.starts_with(package) && package_of(name).size() == package.size();
}

bool has_text(const ConstantPool& pool, llvm::function_ref<bool(llvm::StringRef)> fits) {
  for (std::uint16_t index = 1; index < pool.size(); ++index) {
    if (const auto text = pool.utf8(index); text && fits(*text)) return true;
  }
  return false;
}

bool names_annotations(llvm::StringRef text) {
  return text == "RuntimeVisibleAnnotations" || text == "RuntimeVisibleParameterAnnotations" ||
         text == "AnnotationDefault";
}

void list_mentions(const ClassHeader& header, const ConstantPool& pool, SubtypeIndex::Mentions mentions,
                   llvm::SmallVectorImpl<llvm::StringRef>& mentioned,
                   llvm::SmallVectorImpl<llvm::StringRef>& described) {
  llvm::SmallVector<std::uint16_t, 64> classes;
  bool has_dynamic_call = false;
  for (std::uint16_t index = 1; index < pool.size(); ++index) {
    const PoolTag tag = pool.tag(index);
    if (tag == PoolTag::Class) classes.push_back(index);
    if (tag != PoolTag::InvokeDynamic) continue;
    has_dynamic_call = true;
    const llvm::StringRef made =
        class_in_descriptor(return_type(pool.dynamic_call_descriptor(index).value_or("()V")));
    if (!made.empty()) mentioned.push_back(made);
  }
  // Any class constant may then be a marker interface.
  if (has_dynamic_call && has_text(pool, [](llvm::StringRef text) { return text == "altMetafactory"; })) {
    mentions = SubtypeIndex::Mentions::All;
    mentioned.push_back("java/io/Serializable");
  }
  if (mentions == SubtypeIndex::Mentions::OfLambdas) return;
  const llvm::StringRef package = package_of(header.name);
  const auto is_wanted = [&](llvm::StringRef name) {
    return !name.empty() && name.front() != '[' &&
           (mentions == SubtypeIndex::Mentions::All || is_in_package(name, package) ||
            llvm::is_contained(proxy_makers, name));
  };
  for (const std::uint16_t index : classes) {
    if (const llvm::StringRef name = pool.class_name(index).value_or(""); is_wanted(name))
      mentioned.push_back(name);
  }
  if (header.name.starts_with("java/") || !has_text(pool, names_annotations)) return;
  for (std::uint16_t index = 1; index < pool.size(); ++index) {
    if (const llvm::StringRef name = class_in_descriptor(pool.utf8(index).value_or("")); is_wanted(name))
      described.push_back(name);
  }
}

References references_of(const Entry& entry, const Catalog& catalog, SubtypeIndex::Mentions mentions,
                         Arena& arena) {
  References references;
  auto content = catalog.read(entry);
  if (content && !has_class_magic(*content)) return references;
  references.is_damaged = llvm::errorToBool(
      !content ? content.takeError()
               : visit_class_header(*content, [&](const ClassHeader& header, const ConstantPool& pool) {
                   llvm::SmallVector<llvm::StringRef, 64> mentioned, described;
                   list_mentions(header, pool, mentions, mentioned, described);
                   references.described = arena.copy(described);
                   references.supertypes = arena.copy(header.supertypes);
                   references.mentioned = arena.copy(mentioned);
                 }));
  return references;
}

void add_once(llvm::TinyPtrVector<const Entry*>& entries, const Entry* entry) {
  if (entries.empty() || entries.back() != entry) entries.push_back(entry);
}

}  // namespace

SubtypeIndex::SubtypeIndex(const Catalog& catalog, Entries entries, Mentions mentions) {
  std::vector<References> all(entries.size());
  Arena arena;
  const auto read = [&](std::size_t index) {
    all[index] = references_of(*entries[index], catalog, mentions, arena);
  };
  if (entries.size() > worth_threads) {
    parallel_for(entries.size(), read);
  } else {
    for (std::size_t index = 0; index < entries.size(); ++index) read(index);
  }

  users_.reserve(entries.size());
  for (const auto [entry, references] : llvm::zip(entries, all)) {
    has_damage_ |= references.is_damaged;
    for (const llvm::StringRef name : references.supertypes) add_once(users_[name].extenders, entry);
    for (const llvm::StringRef name : references.mentioned) add_once(users_[name].mentioners, entry);
    for (const llvm::StringRef name : references.described) add_once(describers_[name], entry);
    if (references.supertypes.empty()) continue;
    const llvm::StringRef super = references.supertypes.front();
    if (super != "java/lang/Object" && !is_in_package(super, package_of(entry->name)))
      foreign_superclasses_.push_back(super);
  }
  llvm::sort(foreign_superclasses_);
  foreign_superclasses_.erase(llvm::unique(foreign_superclasses_), foreign_superclasses_.end());
}

SubtypeIndex::Entries SubtypeIndex::extenders_of(llvm::StringRef name) const {
  const auto found = users_.find(name);
  return found == users_.end() ? Entries() : Entries(found->second.extenders);
}

SubtypeIndex::Entries SubtypeIndex::mentioners_of(llvm::StringRef name) const {
  const auto found = users_.find(name);
  return found == users_.end() ? Entries() : Entries(found->second.mentioners);
}

SubtypeIndex::Entries SubtypeIndex::describers_of(llvm::StringRef name) const {
  const auto found = describers_.find(name);
  return found == describers_.end() ? Entries() : Entries(found->second);
}

std::vector<llvm::StringRef> SubtypeIndex::absent_supertypes(const Catalog& catalog) const {
  std::vector<llvm::StringRef> absent;
  for (const auto& [name, users] : users_) {
    if (!users.extenders.empty() && !catalog.find(name)) absent.push_back(name);
  }
  llvm::sort(absent);
  return absent;
}

bool SubtypeIndex::has_gap_in(llvm::StringRef package, const Catalog& catalog) const {
  return has_damage_ || llvm::any_of(users_, [&](const auto& slot) {
           return is_in_package(slot.first, package) && !catalog.find(slot.first);
         });
}

}  // namespace jescape::classfile
