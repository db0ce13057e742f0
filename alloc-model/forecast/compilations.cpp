#include "alloc-model/forecast/compilations.h"

#include "alloc-model/forecast/fates/call_closure.h"
#include "classfile/files/catalog.h"
#include "support/system/memory.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// About what each method takes apart from its compilation, in the costliest command.
constexpr std::size_t bytes_per_root = 5 << 10;

std::size_t bytes_of(const Compilation& made) {
  return sizeof made + made.forecast.allocations.size() * sizeof(Allocation) +
         made.calls.size() * sizeof(OpenCall) + made.unknown_calls.size() * sizeof(UnknownCall);
}

}  // namespace

Compilations::Kept* Compilations::keep(Compilation made) {
  const std::scoped_lock guard(mutex_);
  kept_bytes_ += bytes_of(made);
  Kept& kept = kept_.emplace_back();
  kept.compilation = std::move(made);
  return &kept;
}

const Compilation& Compilations::as_callee(const Method& method) {
  Kept& kept = *callees_.get_or_make(method.id, [&] { return keep(abridged(compiler_.compile(method))); });
  if (!kept.was_called.load(std::memory_order_relaxed))
    kept.was_called.store(true, std::memory_order_relaxed);
  return kept.compilation;
}

const Compilation& Compilations::in_full(const Method& method) {
  const Compilation& known = as_callee(method);
  if (!known.is_abridged) return known;
  return roots_.get_or_make(method.id, [&] { return keep(compiler_.compile(method)); })->compilation;
}

const Compilation* Compilations::find_in_full(const Method& method) {
  const Kept* known = callees_[method.id].load();
  if (known && known->compilation.is_abridged) known = roots_[method.id].load();
  return known ? &known->compilation : nullptr;
}

MethodForecast Compilations::follow_calls(const Compilation& root) {
  return forecasting::follow_calls(
      root, [&](const Method& callee) -> const Compilation& { return as_callee(callee); });
}

const MethodForecast& Compilations::with_callees(const Method& method) {
  return *closures_.get_or_make(method.id, [&] {
    MethodForecast closed = follow_calls(as_callee(method));
    const std::scoped_lock guard(mutex_);
    return &kept_closures_.emplace_back(std::move(closed));
  });
}

void Compilations::visit_root(const Method& method, llvm::function_ref<void(const Compilation&)> use) {
  if (const Compilation* known = find_in_full(method)) return use(*known);
  Compilation made = compiler_.compile(method);
  use(made);
  callees_.get_or_make(method.id, [&] { return keep(abridged(std::move(made))); });
}

/// Neighbours share callees. So those that were called lately stay, as far as they leave room for new ones.
void Compilations::drop_uncalled(std::size_t room) {
  kept_bytes_ = 0;
  kept_.remove_if([&](Kept& kept) {
    if (kept.was_called.exchange(false) && kept_bytes_ < room) {
      kept_bytes_ += bytes_of(kept.compilation);
      return false;
    }
    for (SideTable<Kept>* table : {&callees_, &roots_}) {
      Kept* expected = &kept;
      (*table)[kept.compilation.forecast.method->id].compare_exchange_strong(expected, nullptr);
    }
    return true;
  });
  compiler_.knowledge().program.catalog().release_pages();
  release_free_memory();
}

void Compilations::for_each_root(llvm::ArrayRef<const Method*> methods, const Progress& progress,
                                 llvm::function_ref<void(std::size_t, const Compilation&)> use) {
  std::atomic<std::size_t> done = 0;
  const std::size_t left =
      limits_.total_bytes - std::min(limits_.total_bytes, methods.size() * bytes_per_root);
  const std::size_t room = std::max(left, limits_.least_kept_bytes);
  bool is_short_of_memory = false;
  for (std::size_t first = 0; first < methods.size(); first += limits_.roots_per_round) {
    if (kept_bytes_ > room) {
      is_short_of_memory = true;
      drop_uncalled(room / 2);
    }
    parallel_for(std::min(limits_.roots_per_round, methods.size() - first), [&](std::size_t offset) {
      visit_root(*methods[first + offset], [&](const Compilation& root) { use(first + offset, root); });
      if (progress) progress(++done, methods.size());
    });
  }
  if (is_short_of_memory) drop_uncalled(0);
}

}  // namespace jescape::alloc_model::forecasting
