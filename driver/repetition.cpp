#include "driver/repetition.h"

#include <cmath>
#include <ranges>

#include "alloc-model/heap/attribution.h"
#include "classfile/program.h"
#include "support/parallel.h"

namespace jescape::driver {
namespace {

using classfile::Method;

/// A rate gets this many calls far.
constexpr unsigned rounds = 6;

struct Call {
  std::uint32_t callee;
  float turns;
};

/// Without the calls among the methods. Nothing else calls a private method, except that of a lambda.
float rate_from_outside(const Method& method, bool is_called) {
  if (method.is_class_initializer()) return 0;
  // A loop in `main` counts as one call.
  if (is_main(method)) return 1 / static_cast<float>(assumed_turns(1));
  const bool is_hidden = method.is_private() || (method.is_static() && method.is_package_private());
  return is_hidden && is_called ? 0 : 1;
}

std::vector<float> spread(llvm::ArrayRef<float> from_outside, llvm::ArrayRef<std::vector<Call>> calls) {
  std::vector<float> rates = from_outside;
  for (unsigned round = 0; round < rounds; ++round) {
    std::vector<float> added(rates.size());
    for (const auto [rate, its_calls] : llvm::zip_equal(rates, calls)) {
      for (const Call& call : its_calls) added[call.callee] += rate * call.turns;
    }
    // Few of many callers run at once, and few of many loops are long, so the root is taken.
    for (const auto [rate, own, more] : llvm::zip_equal(rates, from_outside, added))
      rate = own + std::min(more, std::sqrt(more));
  }
  return rates;
}

}  // namespace

bool is_main(const classfile::Method& method) {
  return method.name == "main" &&
         (method.descriptor == "([Ljava/lang/String;)V" || method.descriptor == "()V");
}

unsigned loop_depth_at(classfile::Place place, ir::Functions& functions) {
  const ir::Function* function = functions.of(*place.method);
  if (!function) return 0;
  // A load or a store of a local leaves no instruction, so the next one stands for it.
  const ir::Instruction* next = nullptr;
  for (const ir::Instruction& each : function->instructions) {
    if (each.bci >= place.bci && (!next || each.bci <= next->bci)) next = &each;
  }
  return next ? function->blocks[next->block].loop_depth : 0;
}

double assumed_turns(unsigned loop_depth) { return alloc_model::static_weight(1, loop_depth); }

CallRates::CallRates(llvm::ArrayRef<const Method*> methods, ir::Functions& functions)
    : rates_(methods.size()) {
  for (const auto [index, method] : llvm::enumerate(methods)) index_[method] = index;
  std::vector<std::vector<Call>> calls(methods.size());
  parallel_for(methods.size(), [&](std::size_t caller) {
    const ir::Function* function = functions.of(*methods[caller]);
    if (!function) return;
    for (const ir::Instruction& each : function->instructions) {
      if (each.op != ir::Op::Invoke) continue;
      const auto callee = index_.find(functions.program().resolve_method(*each.member));
      if (callee == index_.end() || callee->second == caller) continue;
      const ir::Block& block = function->blocks[each.block];
      calls[caller].push_back(
          {callee->second, block.ends_in_throw ? 0 : static_cast<float>(assumed_turns(block.loop_depth))});
    }
  });
  std::vector<bool> is_called(methods.size());
  for (const Call& call : calls | std::views::join) is_called[call.callee] = true;
  for (const auto [index, rate] : llvm::enumerate(rates_))
    rate = rate_from_outside(*methods[index], is_called[index]);
  rates_ = spread(rates_, calls);
}

float CallRates::of(const Method& method) const {
  const auto found = index_.find(&method);
  return found == index_.end() ? 1 : rates_[found->second];
}

}  // namespace jescape::driver
