// The language of the analysis: what a method does with references, in no order.
//
// A method's SSA, a model of a JDK method and a summary are all Bodies, so one solver applies them
// all. Invariant: a Body may list a flow that cannot happen; it never omits one that can.
#pragma once

#include <llvm/Support/Allocator.h>

#include <array>
#include <cstdint>

#include "analysis/results.h"
#include "ir/function.h"
#include "support/ids.h"

namespace jescape::analysis {

using classfile::Class;
using classfile::Field;
using classfile::Method;

/// The memory of one solver. Not llvm::BumpPtrAllocator itself: under AddressSanitizer our copy of its code
/// would replace the one in LLVM's library, and poison memory that the library does not unpoison.
using Scratch = llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 8192>;

/// A set of objects. In a Body, the parameters come first. `none` is always null, or no reference.
enum class Var : std::uint32_t {};

/// Stands for all the elements of an array.
extern const Field array_elements;
/// Stands for every field and element of an object.
extern const Field any_field;

/// The arguments that are constants, a bit for each of the first 16.
struct Constants {
  /// False or null.
  std::uint16_t zero = 0;
  /// True, or the name of one of the JDK's own charsets.
  std::uint16_t one = 0;

  static constexpr unsigned capacity = 16;
  Constants masked(std::uint16_t mask) const {
    return {std::uint16_t(zero & mask), std::uint16_t(one & mask)};
  }
  bool operator==(const Constants&) const = default;
};

struct Body;

struct Call {
  enum class Kind : std::uint8_t {
    Direct,
    Virtual,
    /// No call: the first argument escapes if it is an instance of one of `types`. Like a virtual
    /// call, it waits for a caller that knows the class.
    EscapeIfInstance,
    /// Likewise, but all the arguments escape, unless the first is of an internal class of the JDK.
    EscapeUnlessOfJdk,
  };
  Kind kind = Kind::Direct;
  /// If not, any unknown object will do for the result, and the callee need not be read for it.
  bool result_matters = true;
  /// It is made only with arguments of the receiver's class.
  bool among_peers = false;
  /// No handler that gets `thrown` leads to a return.
  bool is_rethrown = false;
  /// In a summary: it stands for several calls, and `place` is that of the first.
  bool is_merged = false;
  Constants constants = {};
  /// Gets what the callee throws; `none` lets that pass.
  Var thrown = none;
  Place place = {};
  const Method* method = nullptr;
  /// The static type of a virtual call's receiver.
  const Class* bound = nullptr;
  llvm::ArrayRef<Var> arguments = {};
  llvm::ArrayRef<const Class*> types = {};
  /// The call is known to run this, which is read in place of any summary.
  const Body* code = nullptr;
};

/// What is known of objects that are made or found.
struct Objects {
  const Class* type = nullptr;
  /// They dispatch as exactly `type`.
  bool exact = false;
  /// A model uses `type` for objects of several classes that it treats alike.
  bool stand_in = false;
  /// Fresh objects that the method returns, or the arrays inside such objects.
  bool returned = false;
  /// Shared objects: they came from unknown code or from a field that can change, so may just have been made.
  bool may_be_recent = false;
  /// Shared objects: the field that they were read from, if its classes may be known.
  const Field* field = nullptr;
  /// Shared objects: the static field that leads to them.
  const Field* static_root = nullptr;
  /// Fresh objects: some of the instructions of the Body's method that make them. A null Place is one that
  /// also makes such objects out of the summary's sight.
  llvm::ArrayRef<Place> origins = {};
};

struct Branch;

struct Flow {
  // clang-format off
  enum class Kind : std::uint8_t {
    New,     // target = fresh `objects`
    Shared,  // target = `objects` that have escaped globally already
    Clone,   // target = fresh objects of the classes of source, with empty fields
    Copy,    // target = source
    Cast,    // target = those of source that may be a `type`
    Reject,  // target = those of source that may be no `type`
    Load,    // target = source.field
    Store,   // target.field = source
    Escape,  // source escapes globally, for `reason`
    Return,  // source
    Throw,   // source
    Call,    // target = `call`
  };
  // clang-format on
  Kind kind = Kind::Copy;
  Reason reason = Reason::None;
  /// It happens only on the way to a throw.
  bool cold = false;
  Var target = none;
  Var source = none;
  /// The instruction, in a Body that has a function.
  ir::ValueId value = none;
  union {
    const Objects* objects = nullptr;
    const Class* type;
    const Field* field;
    const Call* call;
  };
  /// In a summary: the steps from the method's entry to the flow. For a call, they stop before it.
  const Trace* trace = nullptr;
  /// In a summary: a branch by which the method can return without letting `source` escape.
  const Branch* branch = nullptr;
};

struct Body {
  const Method* method = nullptr;
  std::uint32_t parameter_count = 0;
  std::uint32_t var_count = 0;
  llvm::ArrayRef<Flow> flows = {};
  /// In a summary: the parameters whose exact class would give a more precise one, a bit for each.
  std::uint16_t wants_class = 0;
  /// In a summary: what it returns may come from one of several targets of a call.
  bool guesses_result = false;
  /// Holds the objects that a solver follows along a stack.
  Var followed = none;

  /// In a Body made from SSA: the function, and the Var of each of its values.
  const ir::Function* function = nullptr;
  IdArrayRef<ir::ValueId, Var> var_of = {};
};

}  // namespace jescape::analysis
