#include "alloc-model/forecast/default_profile.h"

#include <llvm/ADT/STLExtras.h>

#include "alloc-model/forecast/jdk/classes.h"
#include "analysis/classes/class_flow.h"
#include "classfile/nest.h"

namespace jescape::alloc_model::forecasting {
namespace {

constexpr std::size_t most_classes = 8, most_targets = 12;
/// A value with more possibilities than this is not expected to hit one of them.
constexpr std::uint64_t vast = 1U << 16;

/// The JDK's special cases for one long among all: zero seconds, an inflated decimal.
bool is_special_case(const Branch& branch) {
  return branch.compares_longs && branch.frame.facts->is_jdk && branch.left.range.width() > vast &&
         branch.frame.current_block().loop_depth == 0;
}

/// Such as `(n & 15) == 0`, where each outcome is taken to be as likely as any other.
bool samples_small_range(const Branch& branch) {
  const ir::Function& function = *branch.frame.function;
  return !branch.frame.facts->is_jdk && branch.left.range.width() < vast &&
         function[function.operands(branch.frame.current()).front()].op == ir::Op::Arithmetic;
}

bool is_ever_reset(const Field& field, ir::Functions& functions) {
  return llvm::any_of(classfile::nest_of(functions.program(), *field.owner), [&](const Class* member) {
    return llvm::any_of(member->methods, [&](const Method& method) {
      const ir::Function* function = method.is_class_initializer() ? nullptr : functions.of(method);
      return function && llvm::any_of(function->instructions, [&](const ir::Instruction& at) {
               return at.op == ir::Op::PutStatic && at.member->name == field.name &&
                      (*function)[function->operands(at).back()].op != ir::Op::New;
             });
    });
  });
}

}  // namespace

/// The program's own objects may each be new to their getters, but a static is set once for the whole run.
bool DefaultProfile::guards_lazy_getter(const Branch& branch) const {
  const Frame& frame = branch.frame;
  const Field* field = branch.left.source;
  if (!field || branch.left.object_count > 0 ||
      !initializes(*frame.function, frame.current_block().successors[*branch.equal_side], *field))
    return false;
  return frame.facts->is_jdk || *set_once_.get_or_make(field->id, [&] {
    return knowledge_.arena.make<bool>(field->is_static() && field->is_private() &&
                                       !is_ever_reset(*field, knowledge_.functions));
  });
}

/// In a long-lived concurrent or sorted map, such a key may have been there all along.
bool DefaultProfile::looks_up_lasting_key(const Frame& frame) const {
  return knowledge_.facts(*frame.method->owner).keeps_keys && !frame.method->is_static() &&
         frame.function->parameter_count > 2 && !frame.values[ir::parameter_value(0)].has_fresh_object() &&
         !frame.values[ir::parameter_value(1)].has_fresh_object();
}

Odds DefaultProfile::odds(const Branch& branch) const {
  Odds odds = odds_of_equality(branch);
  if (branch.frame.current().op == ir::Op::If)
    odds.guarded_side = guards_.guarded_side(branch, odds.rests_on_state);
  odds.rests_on_state |= odds.guarded_side.has_value();
  return odds;
}

Odds DefaultProfile::odds_of_equality(const Branch& branch) const {
  const Value &left = branch.left, &right = branch.right;
  Odds odds{.rests_on_state = (left.taint | right.taint) == from_state};
  if (!branch.equal_side) return odds;
  if (!left.is_reference()) {
    if (!right.range.is_exact()) return odds;
    if (is_special_case(branch)) odds.if_equal = Odds::Frequency::Rare;
    if (samples_small_range(branch)) odds.rarity = std::max<std::int64_t>(left.range.high, 0) + 1;
  } else if (!right.may_be_object()) {
    if (guards_lazy_getter(branch)) odds.if_equal = Odds::Frequency::WarmUp;
    // It asks whether something long-lived is there yet, as a cache does.
    odds.rests_on_state |=
        (left.taint & from_state) && (!branch.frame.facts->is_jdk || looks_up_lasting_key(branch.frame));
  }
  return odds;
}

/// The classes that the field or parameter from which it came can hold.
std::optional<Receivers> DefaultProfile::by_origin(const Method& root, const Value& receiver) const {
  if (!receiver.source && receiver.parameter == 0) return std::nullopt;
  analysis::ClassFlow& flow = analysis_.class_flow();
  const analysis::ClassSet& set =
      receiver.source ? flow.of_field(*receiver.source) : flow.of_parameter(root, receiver.parameter - 1);
  if (!set.known || set.classes.size() > most_classes) return std::nullopt;
  const Class* bound = receiver.bound();
  Receivers found;
  for (const Class* type : set.classes)
    if (classfile::may_be_instance(*type, *bound)) found.classes.push_back(type);
  if (found.classes.empty() && receiver.object_count == 0) return std::nullopt;
  // A concrete class of the JDK is taken for itself: the map in a HashSet is not a LinkedHashMap.
  if (receiver.source && is_jdk(*receiver.source->owner) && bound != &knowledge_.object_class &&
      (llvm::is_contained(found.classes, bound) ||
       llvm::is_contained(receiver.objects(), &knowledge_.facts(*bound).any)))
    found.classes = {bound};
  return found;
}

/// A string stands for all the texts of the JDK, so that it need not be searched.
Receivers DefaultProfile::by_texts(const Method& resolved) const {
  const llvm::ArrayRef<const Method*> targets = *text_readers_.get_or_make(resolved.id, [&] {
    llvm::SmallVector<const Method*> found{classfile::select_method(knowledge_.string_class, resolved)};
    for (const Class* type : knowledge_.program.classes_of(classfile::Origin::Input)) {
      if (!type->is_abstract() && !is_jdk(*type) && classfile::is_subtype(*type, *resolved.owner))
        add_once(found, classfile::select_method(*type, resolved));
    }
    return knowledge_.arena.make<llvm::ArrayRef<const Method*>>(knowledge_.arena.copy(found));
  });
  if (targets.size() > most_targets) return {.targets = {nullptr}};
  return {.targets = {targets.begin(), targets.end()}};
}

Receivers DefaultProfile::by_hierarchy(const Class& bound, const Method& resolved) const {
  if (&bound == resolved.owner && jdk::reads_text(resolved)) return by_texts(resolved);
  if (const Class* only = jdk::only_implementation(knowledge_.program, bound))
    return {.targets = {classfile::select_method(*only, resolved)}};
  // A type that others could extend is taken for what is in sight. But the JDK's are there to be implemented
  // elsewhere, unless they are concrete.
  const bool is_of_jdk = bound.origin == classfile::Origin::Jdk || &bound == &knowledge_.object_class;
  const classfile::Targets& found = (is_of_jdk ? analysis_.hierarchy() : in_sight_).targets(bound, resolved);
  const bool is_open = found.open && !found.by_proxy;
  if (!found.missing && (is_open || found.methods.empty()) && !bound.is_interface() &&
      &bound != &knowledge_.object_class && !(is_of_jdk && bound.is_abstract())) {
    const Method* own = classfile::select_method(bound, resolved);
    return {.targets = {own && !own->is_abstract() ? own : nullptr}};
  }
  if (is_open || found.methods.empty()) return {.targets = {nullptr}};
  if (found.methods.size() <= most_targets) return {.targets = {found.methods.begin(), found.methods.end()}};
  return {.targets = {nullptr}, .many = is_of_jdk ? llvm::ArrayRef<const Method*>() : found.methods};
}

Receivers DefaultProfile::receivers(const Frame& /*frame*/, const Method& root, const Value& receiver,
                                    const Method& resolved) const {
  if (std::optional<Receivers> found = by_origin(root, receiver)) return std::move(*found);
  return by_hierarchy(*receiver.bound(), resolved);
}

}  // namespace jescape::alloc_model::forecasting
