#include "driver/estimates/runs.h"

#include <cmath>

namespace jescape::driver {
namespace {

using classfile::Method;
using classfile::Place;

/// Most loops are short, and the long ones are seldom nested.
constexpr double turns_of_a_loop = 2, most_turns = 4;
/// Guesses that are multiplied overrate the far corners of a program, which this power takes back.
constexpr double distrust = 1.5;
/// Most tests in the JDK pick one of several ways to the same result, and the forecast has dropped the
/// others.
constexpr double trust_in_jdk_odds = 0.25;
constexpr double chance_behind_state = 0.25, chance_of_an_exception = 0.01;
/// Against an implementation whose class is in use.
constexpr double weight_of_unused = 0.02;
/// A large object that is this seldom made is mostly a buffer that is then kept.
constexpr double seldom = 0.25, most_bytes_if_seldom = 128;

}  // namespace

double bytes_of(const alloc_model::Allocation& allocation, const Runs& runs) {
  const double size = allocation.bytes.value_or(allocation.usual_bytes);
  return runs.times() * (runs.chance > seldom ? size : std::min(size, most_bytes_if_seldom));
}

double Runs::times() const { return std::pow(chance, distrust) * std::min(turns, most_turns) * count; }

RunGuesser::RunGuesser(BlockOdds& odds, const ClassesInUse& in_use,
                       llvm::ArrayRef<alloc_model::Allocation> allocations, llvm::ArrayRef<OpenCall> calls)
    : odds_(odds), in_use_(in_use) {
  for (const alloc_model::Allocation& allocation : allocations) note_callees(allocation.stack, nullptr);
  for (const OpenCall& call : calls) {
    for (const Method* target : call.targets()) note_callees(call.stack, target);
  }
}

void RunGuesser::note_callees(const alloc_model::CallStack& stack, const Method* callee) {
  for (const Place place : stack.frames()) {
    if (callee) callees_[{place.method, place.bci}].insert(callee);
    callee = place.method;
  }
}

double RunGuesser::share_of(const Method& target, llvm::ArrayRef<const Method*> targets) const {
  if (targets.size() < 2) return 1;
  if (in_use_.empty()) return 1.0 / targets.size();
  const auto weight_of = [&](const Method* method) {
    return in_use_.contains(method->owner) ? 1 : weight_of_unused;
  };
  // They are counted, so that their order cannot change the sum.
  const double used =
      llvm::count_if(targets, [&](const Method* each) { return in_use_.contains(each->owner); });
  return weight_of(&target) / (used + weight_of_unused * (targets.size() - used));
}

Runs RunGuesser::along(const alloc_model::CallStack& stack, const Method* callee) {
  Runs runs;
  for (const Place place : stack.frames()) {
    const BlockOdds::Odds odds = odds_.at(place);
    const bool is_jdk = classfile::is_jdk(*place.method->owner);
    runs.chance *= is_jdk ? std::pow(odds.chance, trust_in_jdk_odds) : odds.chance;
    if (callee) runs.chance *= share_of(*callee, callees_[{place.method, place.bci}].getArrayRef());
    if (!is_jdk) runs.turns *= std::pow(turns_of_a_loop, odds.loop_depth);
    if (place.method->owner->name == "java/lang/Throwable") runs.chance *= chance_of_an_exception;
    callee = place.method;
  }
  return runs;
}

template <typename Event>
Runs RunGuesser::of_event(const Event& event, const Method* callee) {
  if (event.count && !event.doubt) return {.count = static_cast<double>(*event.count)};
  Runs runs = along(event.stack, callee);
  if (event.is_unavoidable && !event.doubt) runs.chance = 1;
  if (event.doubt.kind == alloc_model::Doubt::Kind::LongLivedState) runs.chance *= chance_behind_state;
  return runs;
}

Runs RunGuesser::of(const alloc_model::Allocation& allocation) { return of_event(allocation, nullptr); }
Runs RunGuesser::of(const OpenCall& call, const Method& target) { return of_event(call, &target); }

Runs RunGuesser::of(const alloc_model::CallStack& stack, const Method& target,
                    llvm::ArrayRef<const Method*> targets) {
  return along(stack, nullptr) * Runs{.chance = share_of(target, targets)};
}

}  // namespace jescape::driver
