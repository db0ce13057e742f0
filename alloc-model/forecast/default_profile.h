// The profile of a program that nobody has recorded: guesses from its code. docs/forecast.md lists them.
#pragma once

#include "alloc-model/forecast/guards.h"
#include "analysis/analysis.h"

namespace jescape::alloc_model::forecasting {

class DefaultProfile : public Profile {
 public:
  DefaultProfile(Knowledge& knowledge, analysis::Analysis& analysis)
      : knowledge_(knowledge), analysis_(analysis), in_sight_(knowledge.program, classfile::World::Closed) {}

  Receivers receivers(const Frame& frame, const Method& root, const Value& receiver,
                      const Method& resolved) const override;
  Odds odds(const Branch& branch) const override;
  classfile::Hierarchy& in_sight() const { return in_sight_; }

 private:
  std::optional<Receivers> by_origin(const Method& root, const Value& receiver) const;
  Receivers by_hierarchy(const Class& bound, const Method& resolved) const;
  Receivers by_texts(const Method& resolved) const;
  Odds odds_of_equality(const Branch& branch) const;
  bool guards_lazy_getter(const Branch& branch) const;
  bool looks_up_lasting_key(const Frame& frame) const;

  Knowledge& knowledge_;
  analysis::Analysis& analysis_;
  // These only cache.
  /// What C2 sees once all classes are loaded.
  mutable classfile::Hierarchy in_sight_;
  mutable Guards guards_{knowledge_, in_sight_};
  mutable SideTable<const bool> set_once_;
  mutable SideTable<const llvm::ArrayRef<const Method*>> text_readers_;
};

}  // namespace jescape::alloc_model::forecasting
