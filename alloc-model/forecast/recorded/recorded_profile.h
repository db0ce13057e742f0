// The profile of a program that was recorded. Where the recording is silent, the guesses hold.
#pragma once

#include "alloc-model/forecast/profile.h"
#include "alloc-model/forecast/recorded/recorded_run.h"

namespace jescape::alloc_model::forecasting {

class RecordedProfile : public Profile {
 public:
  RecordedProfile(const RecordedRun& run, const Profile& guesses) : run_(run), guesses_(guesses) {}

  Receivers receivers(const Frame& frame, const Method& root, const Value& receiver,
                      const Method& resolved) const override;
  Odds odds(const Branch& branch) const override;
  std::optional<bool> was_inlined(const Cursor& cursor, std::uint32_t level,
                                  const Method& callee) const override;
  std::optional<bool> was_ever_inlined(const Method& callee) const override {
    return run_.was_ever_inlined(callee);
  }
  bool has_run(const Method& method) const override { return run_.has_run(method); }
  bool never_allocates(const Cursor& cursor, const Method& root) const override;
  bool allocates_when_compiled(Place place) const override { return run_.allocates_when_compiled(place); }
  bool is_recorded() const override { return true; }

 private:
  const Method* likeliest_target(const Method& caller, const Class& bound, const Method& resolved) const;
  bool was_taken(const Frame& frame, std::size_t side) const;

  const RecordedRun& run_;
  const Profile& guesses_;
};

}  // namespace jescape::alloc_model::forecasting
