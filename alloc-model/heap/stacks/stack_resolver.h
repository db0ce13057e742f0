// Finds the frames of a profile in the program.
//
// Invariant: a resolved stack starts at the instruction that the program's author would call the allocation,
// and ends before the first frame that cannot be found. Frames that the JVM generated are left out.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

#include "alloc-model/heap/site_bytes.h"
#include "alloc-model/profile/profile.h"
#include "analysis/stacks/sighting.h"
#include "ir/functions.h"

namespace jescape::alloc_model {

struct ResolvedStack {
  /// Innermost first; empty if the allocation was not found.
  std::vector<classfile::Place> places;
  /// For each of them, how many instructions fit its frame equally well.
  std::vector<std::uint32_t> fits;
  /// Those of them that an object can be followed through.
  analysis::Sighting sighting;
  /// The instruction of the first of them.
  const ir::Instruction* instruction = nullptr;
  /// From this index on, no loop lies between a frame and the start of its thread: each is entered once.
  std::size_t first_lasting = 0;
  /// All its frames, found or not, as indexes into the resolver's.
  std::vector<std::uint32_t> frames;
  CodeLine allocation;
  /// The innermost frame of the input, else the allocation.
  CodeLine site;
  /// A frame in the input does not agree with its class file.
  std::optional<CodeLine> mismatch;
  bool reaches_input = false;
};

class StackResolver {
 public:
  StackResolver(const Profile& profile, ir::Functions& functions);

  /// `choices` says, for the first places, which of the instructions that fit to take; else it is the first.
  ResolvedStack resolve(const SampledStack& stack, llvm::ArrayRef<std::uint32_t> choices = {});
  /// Those of all stacks so far.
  std::vector<CodeLine> take_frames() { return std::move(frames_); }

 private:
  struct Found {
    classfile::Place place = {};
    const ir::Instruction* instruction = nullptr;
    bool is_in_loop = false;
    /// The profile's method, offset or line is not that of the class file.
    bool differs = false;
    std::uint32_t fits = 0;
  };
  using Test = llvm::function_ref<bool(const ir::Instruction&)>;

  const classfile::Class& class_of(const ProfiledFrame& frame);
  std::size_t allocating_frame(const SampledStack& stack);
  Found find(const ProfiledFrame& frame, std::uint32_t choice, Test fits);
  Found find_allocation(const ProfiledFrame& frame, llvm::StringRef type, std::uint32_t choice);
  Found find_fused_concat(const ProfiledFrame& frame, std::uint32_t choice);
  Found find_call(const ProfiledFrame& frame, const ProfiledFrame& callee, std::uint32_t choice);
  void add_to_sighting(ResolvedStack& result, llvm::ArrayRef<ProfiledFrame> callees) const;
  CodeLine line_of(const ProfiledFrame& frame, classfile::Place place);
  classfile::Place place_as_recorded(const ProfiledFrame& frame);
  std::uint32_t number_frame(const ProfiledFrame& frame, classfile::Place place);

  const Profile& profile_;
  ir::Functions& functions_;
  /// By the profile's methods; null until asked for.
  std::vector<const classfile::Class*> classes_;
  /// By method, offset, line, callee and choice.
  llvm::DenseMap<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t>, Found>
      calls_;
  std::vector<CodeLine> frames_;
  /// By the frame's method, offset and line, and the place that was found for it.
  llvm::DenseMap<
      std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, const classfile::Method*, std::uint32_t>,
      std::uint32_t>
      frame_numbers_;
};

}  // namespace jescape::alloc_model
