#include "alloc-model/forecast/run/value.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "classfile/hierarchy.h"

namespace jescape::alloc_model::forecasting {
namespace {

using ObjectList = llvm::SmallVector<const Object*, 16>;

/// Beyond this many, objects give way to their summaries.
constexpr std::size_t distinct_limit = 12;
constexpr std::size_t hard_limit = 64;

void add(ObjectList& objects, const Object* object) {
  if (!llvm::is_contained(objects, object) && !llvm::is_contained(objects, object->summary))
    objects.push_back(object);
}

void summarize(ObjectList& objects, bool fresh) {
  if (objects.size() <= distinct_limit) return;
  ObjectList fewer;
  for (const Object* object : objects) add(fewer, object->is_fresh() == fresh ? object->summary : object);
  objects = std::move(fewer);
}

Truth are_identical(const Object& left, const Object& right) {
  if (&left == &right) return left.is_many ? Truth::Unknown : Truth::True;
  if (left.type != right.type || left.node != right.node) return Truth::False;
  if (left.is_many || right.is_many) return Truth::Unknown;
  if (left.is_literal && right.is_literal) return left.text == right.text ? Truth::True : Truth::False;
  if (left.constant && right.constant) return left.constant == right.constant ? Truth::True : Truth::False;
  return left.level == right.level ? Truth::False : Truth::Unknown;
}

bool may_alias_unknown(const Value& known, const Class* bound) {
  return bound && llvm::any_of(known.objects(), [&](const Object* object) {
           return (!object->is_fresh() || object->is_many) &&
                  classfile::may_be_instance(*object->type, *bound);
         });
}

}  // namespace

Truth are_identical(const Value& left, const Value& right) {
  const bool both_null = left.may_be_null && right.may_be_null;
  if (both_null) return left.may_be_object() || right.may_be_object() ? Truth::Unknown : Truth::True;
  if (left.sole_object() && right.sole_object() && !left.may_be_null && !right.may_be_null)
    return are_identical(*left.sole_object(), *right.sole_object());
  if ((left.bound() && right.bound()) || may_alias_unknown(left, right.bound()) ||
      may_alias_unknown(right, left.bound()))
    return Truth::Unknown;
  for (const Object* one : left.objects())
    for (const Object* other : right.objects())
      if (are_identical(*one, *other) != Truth::False) return Truth::Unknown;
  return Truth::False;
}

void Lattice::set_objects(Value& value, llvm::ArrayRef<const Object*> objects) {
  if (objects == value.objects()) return;
  value.object_count = objects.size();
  if (objects.size() <= 1)
    value.referents.objects = objects.empty() ? nullptr : &objects.front()->self;
  else
    value.referents.objects = objects.copy(memory_).data();
}

void Lattice::join_references(Value& into, const Value& other) {
  const Class*& bound = into.referents.bound;
  if (other.bound()) {
    if (!bound || into.source != other.source) into.source = bound ? nullptr : other.source;
    if (!bound || into.parameter != other.parameter) into.parameter = bound ? 0 : other.parameter;
    if (!bound || classfile::is_subtype(*bound, *other.bound()))
      bound = other.bound();
    else if (!classfile::is_subtype(*other.bound(), *bound))
      bound = top_;
  }
  into.may_be_null = into.may_be_null || other.may_be_null;
  if (other.object_count == 0) return;

  ObjectList objects(into.objects());
  for (const Object* object : other.objects())
    if (object->is_fresh() || bound != top_ || into.source || into.parameter) add(objects, object);
  summarize(objects, false);
  summarize(objects, true);
  if (objects.size() > distinct_limit && !llvm::all_of(objects, std::mem_fn(&Object::is_fresh))) {
    llvm::erase_if(objects, std::not_fn(&Object::is_fresh));
    bound = top_;
    into.source = nullptr;
    into.parameter = 0;
  }
  set_objects(into, llvm::ArrayRef(objects).take_front(hard_limit));
}

bool Lattice::join(Value& into, const Value& other, Taint test) {
  if (!other.is_set()) return false;
  if (!into.is_set()) {
    into = other;
    return true;
  }
  // Only code that no verifier accepts mixes numbers with references.
  if (into.kind != other.kind) return false;
  into.taint |= other.taint;
  into.settled = (into.settled || !into.may_be_object()) && (other.settled || !other.may_be_object());
  into.depend_on(other);
  if (same_contents(into, other)) {
    if (into.source != other.source) into.source = nullptr;
    if (into.parameter != other.parameter) into.parameter = 0;
    return false;
  }
  into.taint |= test;
  into.folded = false;
  const Value before = into;
  if (into.is_reference())
    join_references(into, other);
  else
    into.range = into.range.hull(other.range);
  return !same_contents(before, into);
}

bool Lattice::widen(Value& into, const Value& other) {
  const Value before = into;
  if (!join(into, other)) return before.folded != into.folded;
  if (before.kind == Value::Kind::Number) {
    const Range limits = any_int.contains(into.range) ? any_int : any_long;
    if (into.range.low < before.range.low) into.range.low = into.range.low >= 0 ? 0 : limits.low;
    if (into.range.high > before.range.high) into.range.high = limits.high;
  }
  return true;
}

}  // namespace jescape::alloc_model::forecasting
