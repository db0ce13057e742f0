// What the stacks of a profile show of a run: which methods each call ran, what was inlined into which root,
// and which instructions ran at all.
//
// Invariant: its lists are in the order in which the stacks were added. Once those are in, it never changes,
// and is safe to use from any thread.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>

#include <optional>

#include "classfile/class.h"

namespace jescape::alloc_model {

struct RecordedFrame {
  /// The method is null if it is not in the program.
  classfile::Place place = {};
  /// Into the next frame.
  bool is_inlined = false;
  /// It is the root of a compilation, by either of the JVM's compilers.
  bool is_root = false;
  /// The class of the lambda through which the next frame called it, if it did.
  const classfile::Class* lambda = nullptr;
};

class RecordedRun {
 public:
  /// How much of what the run allocated it can show.
  enum class Coverage : std::uint8_t {
    WhatC2Left,  ///< Escape analysis was on, so an allocation with no sample may still have run.
    Sampled,
    EveryObject,
  };

  explicit RecordedRun(Coverage coverage) : coverage_(coverage) {}

  /// The innermost frame comes first.
  void add_stack(llvm::ArrayRef<RecordedFrame> frames, std::uint64_t samples);
  /// An instruction that ran, though no frame stands for it.
  void add_place(classfile::Place place) { calls_.try_emplace({place.method, place.bci}); }
  /// A `new` whose own object was sampled in compiled code.
  void add_compiled_allocation(classfile::Place place) {
    compiled_allocations_.insert({place.method, place.bci});
  }
  void add_instance(const classfile::Class& type, std::uint64_t samples) { classes_[&type] += samples; }

  bool has_run(const classfile::Method& method) const { return methods_.contains(&method); }
  bool has_run(classfile::Place place) const { return calls_.contains({place.method, place.bci}); }
  bool allocates_when_compiled(classfile::Place place) const {
    return compiled_allocations_.contains({place.method, place.bci});
  }
  bool has_every_object() const { return coverage_ == Coverage::EveryObject; }
  /// Whether an allocation in the compiled code of `root` would have a sample if it ran with any frequency.
  bool shows_allocations_of(const classfile::Method& root) const;
  /// What the instruction was seen to call. For a lambda, those are the methods of its class.
  llvm::ArrayRef<const classfile::Method*> callees_at(classfile::Place place) const;
  /// The classes of which an object was made, or a method ran on one, each with the samples that show it.
  const auto& classes() const { return classes_; }
  /// `calls` leads from the root to the call of `callee`, with no frames of lambdas' classes.
  std::optional<bool> was_inlined(llvm::ArrayRef<classfile::Place> calls,
                                  const classfile::Method& callee) const;
  /// At any call of it from compiled code. Nothing if the run does not tell.
  std::optional<bool> was_ever_inlined(const classfile::Method& callee) const;

 private:
  /// A method within the compiled code of a root, or called from it.
  struct Call {
    std::uint64_t samples_inlined = 0;
    std::uint64_t samples_called = 0;
  };
  struct Root {
    std::uint32_t call = 0;
    std::uint64_t samples = 0;
    /// It has inlined more than C1 would.
    bool is_optimized = false;
  };
  /// The caller's index, the offset in it, and the callee.
  using CallKey = std::tuple<std::uint32_t, std::uint32_t, const classfile::Method*>;

  void add_compiled(llvm::ArrayRef<RecordedFrame> frames, std::uint64_t samples);
  std::uint32_t add_call();

  Coverage coverage_;
  llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>,
                 llvm::SmallVector<const classfile::Method*, 2>>
      calls_;
  llvm::DenseSet<std::pair<const classfile::Method*, std::uint32_t>> compiled_allocations_;
  llvm::DenseSet<const classfile::Method*> methods_;
  llvm::MapVector<const classfile::Class*, std::uint64_t> classes_;
  llvm::DenseMap<const classfile::Method*, Root> roots_;
  llvm::DenseMap<CallKey, std::uint32_t> tree_index_;
  std::vector<Call> tree_;
  llvm::DenseMap<const classfile::Method*, bool> ever_inlined_;
};

}  // namespace jescape::alloc_model
