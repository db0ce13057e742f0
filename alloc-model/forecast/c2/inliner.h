// Which calls C2 inlines (opto/bytecodeInfo.cpp), and which loops it unrolls (opto/loopTransform.cpp).
//
// Invariant: a scope that has stopped being dissolved never dissolves again.
#pragma once

#include <functional>

#include "alloc-model/forecast/c2/machine_code.h"
#include "alloc-model/forecast/profile.h"
#include "alloc-model/forecast/run/run.h"

namespace jescape::alloc_model::forecasting {

/// What is known of a virtual call beyond its target.
struct Dispatch {
  /// Set if only its profile tells C2 the class.
  bool by_profile = false;
  Cause refusal = {};
};

class Inliner {
 public:
  /// Gives the bytes of machine code that a method compiles to by itself.
  using Measure = std::function<std::uint32_t(const Method&)>;

  /// MaxTrivialSize: such a callee is inlined however seldom the call runs.
  static constexpr std::uint32_t trivial_size = 6;

  Inliner(Run& run, MachineCode& code, const Profile& profile, Measure measure)
      : run_(run), code_(code), profile_(profile), measure_(std::move(measure)) {}
  void start() { seen_.clear(); }

  /// Around each frame of the run.
  void enter(const Method& method, ScopeId scope);
  void leave();
  /// That of the method into which C2 compiles the current one.
  ScopeId unit_scope() const { return units_.back().scope; }

  /// The current method is too large to inline already, whatever follows.
  bool is_oversized() const { return code_.bytes() - sizes_.back().code_before > most_code_bytes(); }

  /// Set if the current instruction is never compiled, as its method is too large.
  std::optional<Cause> refusal_to_compile() const {
    const Method& method = *run_.cursor.frame().method;
    if (!run_.rules.is_too_large(method) || run_.job.is_initializer()) return std::nullopt;
    return Cause{Obstacle::MethodTooLarge, run_.here(), &method,
                 static_cast<std::uint32_t>(method.bytecode.size()), C2Rules::huge_method_size};
  }

  /// For a virtual call whose objects are all known, and for one whose targets are a guess.
  Dispatch dispatch(const Method& resolved, const Value& receiver, llvm::ArrayRef<const Method*> targets);
  Dispatch dispatch_on_guess(const Method& resolved, std::size_t targets) const;
  /// For one whose targets were seen in a run.
  Dispatch dispatch_as_observed(const Method& resolved, std::uint32_t targets) const;

  /// At the current instruction, if a recording shows it.
  std::optional<bool> was_inlined(const Method& callee) const {
    return profile_.was_inlined(run_.cursor, units_.back().level, callee);
  }
  /// Before the call `scope` runs. Says whether it is inlined so far.
  bool decide(ScopeId scope, bool is_new, const MethodFacts& facts, const Dispatch& dispatch, Effort effort);
  /// After it has run, from `code_before` on. Says whether it is still inlined.
  bool review(ScopeId scope, const MethodFacts& facts, std::uint32_t code_before, bool takes_object);

  /// After the turns that were run one by one, from `code_before` on.
  void review(const Loop& loop, bool has_ended, std::uint32_t code_before);
  /// The current instruction is a call or a loop in the compiled code, so the loop around it is not unrolled.
  void keep_loop();

 private:
  /// A method that is compiled by itself, with all that is inlined into it.
  struct Unit {
    const Method* method = nullptr;
    ScopeId scope = ScopeId::Root;
    /// How many inlined calls deep the run is.
    std::uint32_t level = 0;
  };
  /// Of one frame of the run.
  struct Sizes {
    std::uint32_t code_before = 0;
    /// Of all that has been inlined into it so far.
    std::uint32_t bytecode = 0;
  };
  /// The classes seen at one call instruction, and the scopes that were inlined on their evidence.
  struct Seen {
    llvm::SmallVector<const Class*, 4> classes;
    llvm::SmallVector<const Method*, 4> targets;
    llvm::SmallVector<ScopeId, 4> scopes;
  };

  Cause refusal_to_inline(const Method& callee, const MethodFacts& facts) const;
  Cause refusal_as_recorded(Scope& call, const Cause& by_rules);
  bool is_never_inlined(const Method& callee) const;
  bool is_slight(const Method& callee) const;
  std::uint32_t most_code_bytes() const;
  bool is_cold(const Method& callee) const;

  Run& run_;
  MachineCode& code_;
  const Profile& profile_;
  Measure measure_;
  std::vector<Unit> units_;
  std::vector<Sizes> sizes_;
  /// Of the frame that was left last.
  std::uint32_t callee_bytecode_ = 0;
  llvm::DenseMap<const ir::Instruction*, Seen> seen_;
};

}  // namespace jescape::alloc_model::forecasting
