#include "alloc-model/forecast/recorded/recorded_run.h"

#include <llvm/ADT/STLExtras.h>

namespace jescape::alloc_model {
namespace {

using classfile::Method;
using classfile::Place;

/// C1MaxInlineSize.
constexpr std::size_t c1_inline_size = 35;
/// With this many samples, a site that makes 3% of a root's bytes has one in 19 of 20 recordings.
constexpr std::uint64_t telling_samples = 100;

}  // namespace

std::uint32_t RecordedRun::add_call() {
  tree_.emplace_back();
  return tree_.size() - 1;
}

/// The last of the frames is the root.
void RecordedRun::add_compiled(llvm::ArrayRef<RecordedFrame> frames, std::uint64_t samples) {
  const auto [entry, is_new] = roots_.try_emplace(frames.back().place.method);
  Root& root = entry->second;
  if (is_new) root.call = add_call();
  root.samples += samples;
  for (std::uint32_t caller = root.call; frames.size() > 1; frames = frames.drop_back()) {
    const RecordedFrame& callee = frames.drop_back().back();
    if (!callee.place.method) return;
    const auto [call, is_first] =
        tree_index_.try_emplace({caller, frames.back().place.bci, callee.place.method});
    if (is_first) call->second = add_call();
    caller = call->second;
    (callee.is_inlined ? tree_[caller].samples_inlined : tree_[caller].samples_called) += samples;
    ever_inlined_[callee.place.method] |= callee.is_inlined;
    if (!callee.is_inlined) return;
    root.is_optimized |= callee.place.method->bytecode.size() > c1_inline_size;
  }
}

void RecordedRun::add_stack(llvm::ArrayRef<RecordedFrame> frames, std::uint64_t samples) {
  for (const auto [index, frame] : llvm::enumerate(frames)) {
    const Method* method = frame.place.method;
    if (!method) continue;
    methods_.insert(method);
    if (!method->is_static()) add_instance(*method->owner, samples);
    if (frame.is_root) add_compiled(frames.take_front(index + 1), samples);
    auto& callees = calls_[{method, frame.place.bci}];
    const auto add_callee = [&](const Method* callee) {
      if (callee && !llvm::is_contained(callees, callee)) callees.push_back(callee);
    };
    if (index == 0) continue;
    if (const classfile::Class* lambda = frames[index - 1].lambda)
      llvm::for_each(llvm::make_pointer_range(lambda->methods), add_callee);
    else
      add_callee(frames[index - 1].place.method);
  }
}

bool RecordedRun::shows_allocations_of(const Method& root) const {
  return coverage_ == Coverage::EveryObject ||
         (coverage_ == Coverage::Sampled && roots_.lookup(&root).samples >= telling_samples);
}

llvm::ArrayRef<const Method*> RecordedRun::callees_at(Place place) const {
  const auto found = calls_.find({place.method, place.bci});
  if (found == calls_.end()) return {};
  return found->second;
}

std::optional<bool> RecordedRun::was_ever_inlined(const Method& callee) const {
  const auto found = ever_inlined_.find(&callee);
  // Where it was inlined, C2 may have removed all that would show it.
  if (found == ever_inlined_.end() || (!found->second && coverage_ == Coverage::WhatC2Left))
    return std::nullopt;
  return found->second;
}

std::optional<bool> RecordedRun::was_inlined(llvm::ArrayRef<Place> calls, const Method& callee) const {
  const auto root = calls.empty() ? roots_.end() : roots_.find(calls.front().method);
  if (root == roots_.end()) return std::nullopt;
  std::uint32_t call = root->second.call;
  for (const auto [index, place] : llvm::enumerate(calls)) {
    const auto next =
        tree_index_.find({call, place.bci, index + 1 < calls.size() ? calls[index + 1].method : &callee});
    if (next == tree_index_.end()) return std::nullopt;
    call = next->second;
  }
  if (tree_[call].samples_inlined >= tree_[call].samples_called) return true;
  // Of an object that C2 removes, a recording has only the samples from before, when C1 had compiled the
  // root. So has a short one for most roots, and C1 refuses some small callees for their operand stack.
  const bool may_be_of_c1 = coverage_ == Coverage::WhatC2Left ? !root->second.is_optimized
                                                              : !shows_allocations_of(*root->first) &&
                                                                    callee.bytecode.size() <= c1_inline_size;
  return may_be_of_c1 ? std::nullopt : std::optional(false);
}

}  // namespace jescape::alloc_model
