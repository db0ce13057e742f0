#include "classfile/hierarchy.h"

#include <llvm/ADT/SetVector.h>

#include "classfile/linking/inheritance.h"
#include "classfile/linking/subtypes.h"
#include "classfile/names.h"
#include "classfile/publish.h"

namespace jescape::classfile {
namespace {

/// About the number of different virtual calls for each class of the input.
constexpr std::size_t calls_per_class = 4;
constexpr std::size_t usual_jdk_calls = 2000;

struct Answer {
  const Class* bound = nullptr;
  const Method* resolved = nullptr;
  Targets targets;
  std::uint64_t hash = 0;
  std::atomic<Answer*> below[2] = {};
};

using Worklist = llvm::SmallSetVector<const Class*, 16>;

/// Walks down from a bound, as far as a subtype could select another method.
class TargetSearch {
 public:
  TargetSearch(Subtypes& subtypes, World world, const Method& resolved)
      : subtypes_(subtypes), world_(world), resolved_(resolved), signature_(resolved) {}

  Targets run(const Class& bound, Arena& arena) {
    types_.insert(&bound);
    for (std::size_t next = 0; next < types_.size() && !targets_.open; ++next) visit(*types_[next]);
    if (passed_extensible_ && !targets_.open) add_from_incomplete_classes(bound);
    may_be_proxied_ |= methods_.empty();
    targets_.by_proxy = may_be_proxied_ && !targets_.open;
    targets_.open |= may_be_proxied_;
    const auto methods = arena.copy(methods_);
    llvm::sort(methods, [](const Method* left, const Method* right) { return name_less(*left, *right); });
    targets_.methods = methods;
    return targets_;
  }

 private:
  void visit(const Class& type) {
    if (type.is_missing()) return open_for_missing_class();
    const Method* selected = select(type);
    const bool is_concrete = !type.is_abstract() && may_be_instance(type, *resolved_.owner);
    if (is_concrete) add(selected);
    // A container wraps its objects in a proxy of their interfaces, or in a subclass.
    const bool can_be_wrapped =
        types_.front()->is_interface() || (!type.is_final() && selected && !selected->is_final());
    may_be_proxied_ = may_be_proxied_ || (is_concrete && can_be_wrapped && subtypes_.is_managed(type));
    if (type.is_final() || type.is_array() || targets_.open) return;
    if (selected && selected->is_final()) return add(selected);
    if (!is_extensible(type)) return descend(type);
    if (resolved_.is_package_private() && !is_exposed(type)) return descend_within_package(type, selected);
    // Annotations are proxies, and these take over `equals`, `hashCode` and `toString`.
    if (world_ == World::Open || (is_object(type) && resolved_.is_public())) {
      targets_.open = true;
      return;
    }
    passed_extensible_ = true;
    // Arrays implement two interfaces, with the methods of Object.
    if (type.name == "java/io/Serializable" || type.name == "java/lang/Cloneable") add(selected);
    descend(type);
  }

  /// As `select_method`, in constant time along a chain of classes that add nothing.
  const Method* select(const Class& type) {
    const auto inherited = selected_.find(type.super);
    const bool adds_nothing = inherited != selected_.end() && !type.is_interface() &&
                              type.interfaces.empty() && !declared_method(type, signature_);
    const Method* selected = adds_nothing ? inherited->second : select_method(type, resolved_);
    return selected_[&type] = selected;
  }

  /// Whether a public or protected override lets other packages override a package-private method.
  bool is_exposed(const Class& type) const {
    const Method* selected = selected_.lookup(&type);
    for (const Class* at = selected ? selected->owner : &type; at && at != resolved_.owner; at = at->super) {
      const Method* method = declared_method(*at, signature_);
      if (method && method->has(access::public_ | access::protected_) &&
          at->package() == resolved_.owner->package())
        return true;
    }
    return false;
  }

  void descend(const Class& type) {
    const DirectSubtypes& direct = subtypes_.direct(type);
    if (direct.may_lack_some) open_for_missing_class();
    may_be_proxied_ |= direct.may_be_proxied;
    types_.insert(direct.classes.begin(), direct.classes.end());
  }

  /// Subclasses in other packages can only inherit the method, but theirs may be back in its package.
  void descend_within_package(const Class& type, const Method* selected) {
    const llvm::StringRef package = resolved_.owner->package();
    add(selected);
    if (subtypes_.has_gap(package)) return open_for_missing_class();
    for (const Class* subclass : subtypes_.extenders_in(package, type)) types_.insert(subclass);
    for (const Class* subclass : subtypes_.entering(package, type)) {
      if (is_subtype(*subclass, type)) {
        types_.insert(subclass);
      } else {
        visit_possible_subclasses(*subclass);
      }
    }
  }

  /// `root` has a missing superclass, so it may be below the bound. That matters if it or a subclass in the
  /// package declares the method.
  void visit_possible_subclasses(const Class& root) {
    Worklist pending;
    pending.insert(&root);
    for (std::size_t next = 0; next < pending.size(); ++next) {
      if (declared_method(*pending[next], signature_)) return open_for_missing_class();
      for (const Class* subclass : subtypes_.extenders_in(root.package(), *pending[next]))
        pending.insert(subclass);
    }
  }

  /// A class may be below the bound by way of its missing supertype.
  void add_from_incomplete_classes(const Class& bound) {
    for (const Class* type : subtypes_.incomplete_classes()) {
      const Method* method = declared_method(*type, signature_);
      if (method && !method->has(access::private_ | access::static_) && may_be_instance(*type, bound))
        add(method);
    }
  }

  void add(const Method* selected) {
    if (!selected) return open_for_missing_class();
    if (!selected->is_abstract()) methods_.insert(selected);
  }

  void open_for_missing_class() { targets_.open = targets_.missing = true; }

  Subtypes& subtypes_;
  const World world_;
  const Method& resolved_;
  const Signature signature_;
  Worklist types_;
  llvm::SmallDenseMap<const Class*, const Method*, 16> selected_;
  llvm::SmallSetVector<const Method*, 16> methods_;
  bool passed_extensible_ = false;
  bool may_be_proxied_ = false;
  Targets targets_;
};

}  // namespace

struct Hierarchy::State {
  explicit State(Program& program)
      : arena(program.catalog().arena()),
        subtypes(program.subtypes()),
        answers(calls_per_class * program.input_names().size() + usual_jdk_calls, arena) {}

  Targets search(World world, const Class& bound, const Method& resolved) {
    if (resolved.has(access::private_ | access::static_ | access::final_)) {
      Targets only;
      if (!resolved.is_abstract()) only.methods = *arena.make<const Method*>(&resolved);
      return only;
    }
    const Class& narrowest = is_subtype(*resolved.owner, bound) ? *resolved.owner : bound;
    return TargetSearch(subtypes, world, resolved).run(narrowest, arena);
  }

  Arena& arena;
  Subtypes& subtypes;
  PublishedSet<Answer> answers;
  SideTable<const llvm::ArrayRef<const Class*>> concrete;
};

Hierarchy::Hierarchy(Program& program, World world)
    : world_(world), state_(std::make_unique<State>(program)) {}
Hierarchy::~Hierarchy() = default;

const Targets& Hierarchy::targets(const Class& bound, const Method& resolved) {
  const auto matches = [&](const Answer& answer) {
    return answer.bound == &bound && answer.resolved == &resolved;
  };
  const auto make = [&] {
    return state_->arena.make<Answer>(&bound, &resolved, state_->search(world_, bound, resolved));
  };
  const std::uint64_t hash = llvm::detail::combineHashValue(bound.id, resolved.id);
  return state_->answers.get_or_make(hash, matches, make).targets;
}

llvm::ArrayRef<const Class*> Hierarchy::concrete_subtypes(const Class& bound) {
  return *state_->concrete.get_or_make(bound.id, [&] {
    Worklist types;
    types.insert(&bound);
    std::vector<const Class*> concrete;
    for (std::size_t next = 0; next < types.size(); ++next) {
      const Class& type = *types[next];
      if (!type.is_abstract() && !type.is_missing()) concrete.push_back(&type);
      const auto direct = state_->subtypes.direct(type).classes;
      types.insert(direct.begin(), direct.end());
    }
    llvm::sort(concrete, [](const Class* left, const Class* right) { return left->name < right->name; });
    return state_->arena.make<llvm::ArrayRef<const Class*>>(state_->arena.copy(concrete));
  });
}

}  // namespace jescape::classfile
