#include "gate/matching/matching.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <map>

#include "gate/matching/pairing.h"

namespace jescape::gate {

namespace {

/// An edit that makes something allocate mostly adds to it, so what is kept counts more than what is new.
double likeness_of(const TokenSet& base, const TokenSet& head) {
  if (base.empty() && head.empty()) return 1;
  return 0.8 * base.share_in(head, 0.5) + 0.2 * head.share_in(base, 0);
}

double likeness_of(const SiteShape& base, const SiteShape& head) {
  // Equal arguments say little when there are none, or when all they give is an array's length.
  const double kept = base.inputs.share_in(head.inputs, 0.55);
  const double inputs =
      base.arguments == head.arguments
          ? 0.35 + 0.65 * kept
          : 0.35 * (base.inputs.share_in(head.inputs, 0) + head.inputs.share_in(base.inputs, 0));
  return (inputs + likeness_of(base.uses, head.uses)) / 2;
}

Candidate candidate_of(const MethodRecord& method) {
  const auto escaping = llvm::count_if(method.sites, [](const SiteRecord& site) { return site.escapes(); });
  return {method.body, mix(static_cast<Hash>(method.allocates), escaping)};
}

Candidate candidate_of(const ClassRecord& type) {
  Candidate sum;
  for (const MethodRecord& method : type.methods) {
    if (method.is_initializer()) continue;
    const Candidate part = candidate_of(method);
    sum.look += mix(hash_name(method.name), part.look);
    sum.state += part.state;
  }
  return sum;
}

/// The lambdas, or the anonymous classes, that are written in one method.
template <typename Record>
struct Siblings {
  std::vector<const Record*> base;
  std::vector<const Record*> head;

  /// `lives_on` tells that the very code of one in the base is still there, if perhaps in another place.
  std::vector<Pair> pairs(llvm::function_ref<bool(const Record&)> lives_on) const {
    const std::vector<Candidate> before = candidates(base);
    const std::vector<Candidate> after = candidates(head);
    // The only one, put to the same use, is the same one however its body was rewritten.
    const double sole = base.size() == 1 && head.size() == 1 ? 0.21 : 0;
    return pair_up(before, after, [&](std::size_t left, std::size_t right) {
      if (before[left].state != after[right].state && lives_on(*base[left]) &&
          candidate_of(*base[left]).look != candidate_of(*head[right]).look)
        return 0.0;
      const Nest& was = *base[left]->nest;
      const Nest& now = *head[right]->nest;
      return 0.7 * likeness_of(was.traits, now.traits) + 0.3 * likeness_of(was.context, now.context) + sole;
    });
  }

  static std::vector<Candidate> candidates(const std::vector<const Record*>& records) {
    std::vector<Candidate> list;
    for (const Record* record : records) {
      list.push_back(candidate_of(*record));
      list.back().look = mix(list.back().look, record->nest->context.hash());
      list.back().kin = {record->nest->context.hash(), record->nest->traits.hash()};
    }
    return list;
  }
};

/// The methods of one name.
llvm::ArrayRef<MethodRecord> overloads(const ClassRecord& type, llvm::StringRef name) {
  const llvm::ArrayRef<MethodRecord> methods = type.methods;
  return {llvm::partition_point(methods, [&](const MethodRecord& method) { return method.name < name; }),
          llvm::partition_point(methods, [&](const MethodRecord& method) { return method.name <= name; })};
}

const MethodRecord* find_method(const ClassRecord& type, llvm::StringRef name, llvm::StringRef parameters) {
  const auto named = overloads(type, name);
  const auto* found = llvm::partition_point(
      named, [&](const MethodRecord& method) { return method.parameters < parameters; });
  return found != named.end() && found->parameters == parameters ? found : nullptr;
}

const MethodRecord* namesake(const ClassRecord& owner, const MethodRecord& method, const ClassRecord& other) {
  if (const MethodRecord* same = find_method(other, method.name, method.parameters)) return same;
  const auto named = overloads(other, method.name);
  return named.size() == 1 && overloads(owner, method.name).size() == 1 ? &named.front() : nullptr;
}

/// The bodies that `other` does not have under the same name.
llvm::DenseSet<std::uint32_t> moved_bodies(const ClassRecord& type, const ClassRecord& other) {
  llvm::DenseSet<std::uint32_t> bodies;
  for (const MethodRecord& method : type.methods) {
    const MethodRecord* twin = method.nest ? &method : namesake(type, method, other);
    if (!twin || twin->body != method.body) bodies.insert(method.body);
  }
  return bodies;
}

using ClassesByHome = llvm::DenseMap<llvm::StringRef, std::vector<const ClassRecord*>>;

ClassesByHome numbered_classes(const Snapshot& snapshot) {
  ClassesByHome found;
  for (const ClassRecord& type : snapshot.classes) {
    if (type.nest) found[type.nest->home_class].push_back(&type);
  }
  return found;
}

}  // namespace

Matching::Matching(const Snapshot& base, const Snapshot& head) {
  // Classes with no home are the children of a class with no name.
  const ClassRecord nowhere;
  std::vector<ClassPair> pending = {{&nowhere, &nowhere}};
  for (const ClassRecord& type : head.classes) {
    const ClassRecord* found = type.nest ? nullptr : base.find(type.name);
    if (found) pending.emplace_back(found, &type);
  }
  for (const auto& [snapshot, sign] : {std::pair{&base, -1}, {&head, 1}}) {
    for (const ClassRecord& type : snapshot->classes) {
      for (const MethodRecord& method : type.methods) gained_bodies_[method.body] += sign;
    }
  }
  const auto lives_on = [&](const ClassRecord& type) {
    return llvm::all_of(type.methods, [&](const MethodRecord& method) {
      return method.is_initializer() || gained_bodies_.lookup(method.body) >= 0;
    });
  };
  ClassesByHome base_children = numbered_classes(base);
  ClassesByHome head_children = numbered_classes(head);
  while (!pending.empty()) {
    const auto [before, after] = pending.back();
    pending.pop_back();
    match_named_methods(*before, *after);
    match_lambdas(*before, *after);
    std::map<std::string, Siblings<ClassRecord>> homes;
    for (const ClassRecord* child : std::exchange(base_children[before->name], {})) {
      homes[home_in_head(*before, *child->nest)].base.push_back(child);
    }
    for (const ClassRecord* child : std::exchange(head_children[after->name], {})) {
      homes[child->nest->home].head.push_back(child);
    }
    for (const auto& [home, siblings] : homes) {
      for (const Pair pair : siblings.pairs(lives_on)) {
        pending.emplace_back(siblings.base[pair.base], siblings.head[pair.head]);
        class_names_[pending.back().first->name] = pending.back().second->name;
      }
    }
  }
}

void Matching::link(const MethodRecord& base, const MethodRecord& head) {
  methods_[&head] = &base;
  heads_[&base] = &head;
}

void Matching::match_named_methods(const ClassRecord& base, const ClassRecord& head) {
  const auto left_base = moved_bodies(base, head);
  const auto came_to_head = moved_bodies(head, base);
  for (const MethodRecord& method : head.methods) {
    const MethodRecord* before = method.nest ? nullptr : namesake(head, method, base);
    if (!before || before->nest) continue;
    // Both bodies live on under other names: the name was handed over, and nothing was edited.
    const bool renamed =
        before->body != method.body && left_base.contains(method.body) && came_to_head.contains(before->body);
    if (!renamed) link(*before, method);
  }
}

std::string Matching::home_in_head(const ClassRecord& base, const Nest& nest) const {
  const std::size_t open = nest.home.rfind('(');
  if (open == std::string::npos) return nest.home;
  const llvm::StringRef key = nest.home;
  const MethodRecord* home = find_method(base, key.take_front(open), key.drop_front(open));
  const MethodRecord* now = home ? heads_.lookup(home) : nullptr;
  return now ? now->key() : "";
}

void Matching::match_lambdas(const ClassRecord& base, const ClassRecord& head) {
  std::map<std::string, Siblings<MethodRecord>> homes;
  for (const MethodRecord& method : base.methods) {
    if (method.nest) homes[home_in_head(base, *method.nest)].base.push_back(&method);
  }
  for (const MethodRecord& method : head.methods) {
    if (method.nest) homes[method.nest->home].head.push_back(&method);
  }
  const auto lives_on = [&](const MethodRecord& lambda) { return gained_bodies_.lookup(lambda.body) >= 0; };
  for (const auto& [home, siblings] : homes) {
    for (const Pair pair : siblings.pairs(lives_on)) {
      link(*siblings.base[pair.base], *siblings.head[pair.head]);
      method_names_[{&head, siblings.base[pair.base]->name}] = siblings.head[pair.head]->name;
    }
  }
}

std::vector<const SiteRecord*> Matching::base_sites(const ClassRecord& owner,
                                                    const MethodRecord& head) const {
  using analysis::SiteKind;
  const MethodRecord& base = *base_of(head);
  // What a site makes, in the head's names. A class or lambda that is gone gets a name that nothing has.
  const auto maker = [&](const SiteRecord& site, bool in_base) {
    llvm::StringRef name = site.callee.empty() ? site.type : site.callee;
    if (site.kind != SiteKind::New && site.kind != SiteKind::Lambda) {
      return mix(static_cast<Hash>(site.kind), hash_name(name));
    }
    if (in_base && is_numbered(name)) {
      name = site.kind == SiteKind::New ? class_names_.lookup(name) : method_names_.lookup({&owner, name});
    }
    return mix(static_cast<Hash>(site.kind), hash_text(name));
  };
  std::vector<Hash> makers[2];
  std::vector<Candidate> candidates[2];
  for (const bool in_base : {true, false}) {
    for (const SiteRecord& site : (in_base ? base : head).sites) {
      const Hash made_by = makers[in_base].emplace_back(maker(site, in_base));
      candidates[in_base].push_back(
          {mix(made_by, site.shape.hash()), site.escapes(), {made_by, site.shape.arguments}});
    }
  }
  const auto likeness = [&](std::size_t left, std::size_t right) {
    const SiteRecord& was = base.sites[left];
    const SiteRecord& now = head.sites[right];
    // A `new` that became a factory's call accounts for the old site, but is never blamed as that site.
    const bool comparable = makers[true][left] == makers[false][right] ||
                            (was.escapes() == now.escapes() && was.type == now.type);
    if (!comparable) return 0.0;
    // Other parameters disguise the arguments, so the one that leaves by the same way is the same one.
    const bool leaves_alike =
        was.escapes() && now.escapes() && was.shape.uses.tokens() == now.shape.uses.tokens();
    const double least = leaves_alike && base.parameters != head.parameters ? 0.9 : 0;
    return std::max(least, likeness_of(was.shape, now.shape));
  };
  std::vector<const SiteRecord*> before(head.sites.size());
  for (const Pair pair : pair_up(candidates[true], candidates[false], likeness)) {
    before[pair.head] = &base.sites[pair.base];
  }
  return before;
}

}  // namespace jescape::gate
