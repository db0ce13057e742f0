// What running code does where the bytecode leaves it open: which receivers a call sees, and which way a test
// goes. C2 compiles by its own profile, so this decides both what is allocated and what is inlined.
//
// Invariant: an answer depends on its question alone. Safe to use from any thread.
#pragma once

#include <array>

#include "alloc-model/forecast/run/cursor.h"

namespace jescape::alloc_model::forecasting {

/// A test that the values do not decide. It is the current instruction of `frame`.
struct Branch {
  const Frame& frame;
  /// For a test of one value, `right` is zero or null.
  const Value& left;
  const Value& right;
  /// Of a test for equality: the successor that equal values take.
  std::optional<std::size_t> equal_side = {};
  bool compares_longs = false;
};

struct Odds {
  enum class Frequency : std::uint8_t {
    Usual,
    Rare,    ///< Left out, unless the method cannot end without it.
    WarmUp,  ///< It ran once, and what it made is long-lived. The other side finds the same.
  };
  /// Of the side that equal values take.
  Frequency if_equal = Frequency::Usual;
  /// That side is taken in about one of so many runs of the test.
  std::uint32_t rarity = 1;
  /// Long-lived state decides, so only a run can tell whether a side is ever taken.
  bool rests_on_state = false;
  /// The successor that a steady state is not expected to take.
  std::optional<std::size_t> guarded_side = {};
  /// The successor that a recorded run did not take, so that C2 has left it out.
  std::optional<std::size_t> untaken_side = {};
};

/// What stands behind a reference whose class the run does not know.
struct Receivers {
  /// If `targets` is empty, these are all its classes.
  llvm::SmallVector<const Class*, 8> classes = {};
  /// Else the methods that may run. A null stands for those that are not known.
  llvm::SmallVector<const Method*, 4> targets = {};
  /// What that null stands for, where those are in sight, and too many to run one by one.
  llvm::ArrayRef<const Method*> many = {};
  /// They come of a run, so they leave no doubt.
  bool is_observed = false;
  /// The run shows only that their classes are at work, and not that they come to this call.
  bool is_tentative = false;
};

class Profile {
 public:
  virtual ~Profile() = default;

  /// For the call that is the current instruction of `frame`, while `root` is compiled.
  virtual Receivers receivers(const Frame& frame, const Method& root, const Value& receiver,
                              const Method& resolved) const = 0;
  virtual Odds odds(const Branch& branch) const = 0;

  /// Whether C2 inlined `callee` at the current instruction, which lies `level` inlined calls deep. Nothing
  /// if no run has shown it.
  virtual std::optional<bool> was_inlined(const Cursor& /*cursor*/, std::uint32_t /*level*/,
                                          const Method& /*callee*/) const {
    return std::nullopt;
  }
  /// The same, at any call of it.
  virtual std::optional<bool> was_ever_inlined(const Method& /*callee*/) const { return std::nullopt; }
  /// Whether a run has shown the method at work.
  virtual bool has_run(const Method& /*method*/) const { return false; }
  /// Whether a run would have shown the current instruction, a `new`, and did not.
  virtual bool never_allocates(const Cursor& /*cursor*/, const Method& /*root*/) const { return false; }
  /// Whether compiled code was seen to make the object of the `new` at `place`.
  virtual bool allocates_when_compiled(Place /*place*/) const { return false; }
  /// Only the fates of the root's own objects are wanted, for few roots, so a run may take more steps.
  virtual bool is_recorded() const { return false; }
};

}  // namespace jescape::alloc_model::forecasting
