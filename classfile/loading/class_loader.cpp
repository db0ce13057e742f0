#include "classfile/loading/class_loader.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Support/xxhash.h>

#include <deque>

#include "classfile/descriptor.h"
#include "classfile/limits.h"
#include "classfile/linking/inheritance.h"
#include "classfile/loading/class_parser.h"
#include "classfile/loading/lambda_shape.h"
#include "classfile/names.h"
#include "support/error.h"
#include "support/side_table.h"

namespace jescape::classfile {
namespace {

/// A class that waits to be linked, as a node whose edges lead to the supertypes that wait too.
struct Unlinked {
  LoadedClass* type = nullptr;
  llvm::SmallVector<LoadedClass*, 4> supertypes;
  llvm::SmallVector<Unlinked*, 2> waits_for;
};

}  // namespace
}  // namespace jescape::classfile

template <>
struct llvm::GraphTraits<jescape::classfile::Unlinked*> {
  using NodeRef = jescape::classfile::Unlinked*;
  using ChildIteratorType = NodeRef*;
  static NodeRef getEntryNode(NodeRef node) { return node; }  // NOLINT(readability-identifier-naming)
  static NodeRef* child_begin(NodeRef node) { return node->waits_for.begin(); }
  static NodeRef* child_end(NodeRef node) { return node->waits_for.end(); }
};

namespace jescape::classfile {
namespace {

/// About the number of the JDK's classes and arrays that a large input reaches.
constexpr std::size_t usual_jdk_classes = 2000;
constexpr llvm::StringRef array_supertypes[] = {"java/lang/Object", "java/lang/Cloneable",
                                                "java/io/Serializable"};

bool is_linked(const LoadedClass* type) { return type->is_linked.load(std::memory_order_acquire); }

template <typename M>
bool assign_ids(llvm::MutableArrayRef<M> members, std::atomic<std::uint64_t>& count) {
  std::uint64_t id = count.fetch_add(members.size(), std::memory_order_relaxed);
  for (M& member : members) member.id = id++;
  return id <= max_dense_id;
}

}  // namespace

ClassLoader::ClassLoader(const Catalog& catalog)
    : catalog_(catalog), arena_(catalog.arena()), classes_(catalog.size() + usual_jdk_classes, arena_) {}

LoadedClass& ClassLoader::define(llvm::StringRef name) {
  return classes_.get_or_make(
      llvm::xxh3_64bits(name), [&](const LoadedClass& type) { return type.name == name; },
      [&] {
        if (name.starts_with("[")) return is_field_descriptor(name) ? make_array(name) : make_missing(name);
        const Entry* entry = catalog_.find(name);
        return entry ? make_from(*entry) : make_missing(name);
      });
}

LoadedClass* ClassLoader::make_class() {
  auto* type = new (arena_.allocate(sizeof(LoadedClass))) LoadedClass;
  type->id = class_count_.fetch_add(1, std::memory_order_relaxed);
  if (type->id >= max_dense_id) llvm::report_bad_alloc_error("too many classes");
  return type;
}

LoadedClass* ClassLoader::make_missing(llvm::StringRef name) {
  LoadedClass* type = make_class();
  type->name = arena_.save(name);
  make_placeholder(*type);
  type->is_linked = true;
  return type;
}

/// It recurses once for each of at most 255 dimensions.
LoadedClass* ClassLoader::make_array(llvm::StringRef name) {
  LoadedClass* type = make_class();
  type->name = arena_.save(name);
  type->kind = ClassKind::Array;
  type->supertype_names = array_supertypes;
  type->flags = access::public_ | access::final_;
  type->origin = Origin::Jdk;
  const llvm::StringRef element = name.drop_front();
  if (is_reference_type(element)) {
    const llvm::StringRef class_name = element.drop_front().drop_back();
    // `[L[I;` names no class. Taken as an array of `[I`, it could nest without bound.
    if (element.front() == 'L' && class_name.starts_with("[")) return make_missing(name);
    type->element = &find(element.front() == '[' ? element : class_name);
    type->flags &= type->element->flags;
    type->origin = type->element->origin;
    type->incomplete = type->element->incomplete;
  }
  return type;
}

bool ClassLoader::number_members(NewMembers members) {
  return assign_ids(members.fields, field_count_) && assign_ids(members.methods, method_count_);
}

llvm::Error ClassLoader::parse(const Entry& entry, LoadedClass& type) {
  auto content = catalog_.read(entry);
  if (!content) return content.takeError();
  type.is_resource = type.is_stray = !has_class_magic(*content);
  auto parsed = parse_class(*content, type, arena_);
  if (!parsed) return parsed.takeError();
  type.is_stray = parsed->header.name != entry.name;
  if (type.is_stray)
    return make_error("it holds the class " + to_utf8(parsed->header.name) + ", so no JVM loads it");
  if (!number_members(parsed->members)) return make_error("the program has more members than the limit");
  type.supertype_names = arena_.copy(parsed->header.supertypes);
  return llvm::Error::success();
}

LoadedClass* ClassLoader::make_from(const Entry& entry) {
  LoadedClass* type = make_class();
  type->name = entry.name;
  type->entry = &entry;
  type->origin = entry.origin;
  if (auto error = parse(entry, *type)) {
    report(entry, *type, llvm::toString(std::move(error)));
    type->is_linked = true;
  } else if (type->major_version > limits::newest_major_version) {
    catalog_.warn(entry.container->name() + ": class-file version " + std::to_string(type->major_version) +
                  " (Java " + std::to_string(java_release(type->major_version)) + ") is newer than Java " +
                  std::to_string(java_release(limits::newest_major_version)) +
                  ", the newest that is known; it is read as if it were that");
  }
  return type;
}

void ClassLoader::report(const Entry& entry, LoadedClass& missing, llvm::StringRef problem) {
  make_placeholder(missing);
  missing.problem = arena_.save(problem);
  // Damage to the input is for `load_inputs` to refuse.
  if (missing.is_resource || (entry.origin == Origin::Input && !missing.is_stray)) return;
  catalog_.warn(entry.location() + " is ignored: " + problem.str());
}

void ClassLoader::break_cycle(LoadedClass& type) {
  report(*type.entry, type, "cyclic inheritance: the class is its own supertype");
  type.is_linked.store(true, std::memory_order_release);
}

void ClassLoader::link_after_supertypes(LoadedClass& type, llvm::ArrayRef<LoadedClass*> supertypes) {
  const auto linked = arena_.make_array<const Class*>(supertypes.size());
  llvm::copy(supertypes, linked.begin());
  inherit(type, linked, arena_);
  type.is_linked.store(true, std::memory_order_release);
}

void ClassLoader::link(LoadedClass& root) {
  llvm::SmallVector<LoadedClass*, 8> direct;
  for (const llvm::StringRef name : root.supertype_names) direct.push_back(&define(name));
  if (llvm::all_of(direct, is_linked)) {
    const std::lock_guard lock(link_mutex_);
    if (!is_linked(&root)) link_after_supertypes(root, direct);
    return;
  }

  std::deque<Unlinked> nodes(1);
  nodes.front().type = &root;
  llvm::SmallDenseMap<LoadedClass*, Unlinked*, 16> node_of = {{&root, &nodes.front()}};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    Unlinked& node = nodes[next];
    for (const llvm::StringRef name : node.type->supertype_names) {
      LoadedClass* supertype = node.supertypes.emplace_back(&define(name));
      if (is_linked(supertype)) continue;
      Unlinked*& other = node_of[supertype];
      if (!other) (other = &nodes.emplace_back())->type = supertype;
      node.waits_for.push_back(other);
    }
  }

  const std::lock_guard lock(link_mutex_);
  for (auto component = llvm::scc_begin(&nodes.front()); !component.isAtEnd(); ++component) {
    for (Unlinked* node : *component) {
      if (is_linked(node->type)) continue;
      if (component.hasCycle()) {
        break_cycle(*node->type);
      } else {
        link_after_supertypes(*node->type, node->supertypes);
      }
    }
  }
}

const Class& ClassLoader::make_lambda_class(const DynamicCall& call) {
  const LambdaShape shape = *lambda_shape(call);
  LoadedClass& type = *make_class();
  type.kind = ClassKind::Lambda;
  type.flags = access::final_ | access::synthetic;
  type.name = arena_.save((call.host->name + "$$Lambda$" + llvm::Twine(call.pool_index)).str());
  type.entry = LoadedClass::of(*call.host).entry;
  type.origin = call.host->origin;
  type.major_version = call.host->major_version;
  type.source_file = call.host->source_file;
  type.lambda = arena_.make<Lambda>(shape.lambda);

  const auto captures = parameter_types(call.descriptor);
  const NewMembers members{arena_.make_array<Field>(captures.size()),
                           arena_.make_array<Method>(shape.descriptors.size())};
  for (auto [index, field] : llvm::enumerate(members.fields)) {
    field.flags = access::private_ | access::final_;
    field.name = arena_.save("arg$" + std::to_string(index + 1));
    field.descriptor = captures[index];
  }
  for (auto [index, method] : llvm::enumerate(members.methods)) {
    method.flags = access::public_;
    method.name = call.name;
    method.descriptor = shape.descriptors[index];
  }
  adopt_members(type, members, arena_);
  if (!number_members(members)) llvm::report_bad_alloc_error("too many methods");

  llvm::SmallVector<const Class*, 4> supertypes = {&find("java/lang/Object")};
  for (const llvm::StringRef name : shape.interfaces) supertypes.push_back(&find(name));
  inherit(type, arena_.copy(supertypes), arena_);
  return type;
}

std::vector<const Class*> ClassLoader::missing_classes() const {
  std::vector<const Class*> missing;
  classes_.for_each([&](const LoadedClass& type) {
    if (is_linked(&type) && type.is_missing() && !type.is_stray) missing.push_back(&type);
  });
  return missing;
}

}  // namespace jescape::classfile
