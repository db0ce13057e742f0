// Subtyping, and which methods a virtual call can reach.
//
// Invariant: an answer depends on the question and the Program alone, never on which classes
// happen to be loaded. Lists are sorted by name. Safe to use from any thread.
#pragma once

#include <memory>

#include "classfile/class.h"

namespace jescape::classfile {

class Program;

/// Whether `type` is known to be `ancestor` or a subtype of it, arrays included.
bool is_subtype(const Class& type, const Class& ancestor);
/// Whether an object of exactly that class may pass a cast to `target`. Missing classes make it possible.
bool may_be_instance(const Class& exact, const Class& target);
/// Whether one object may be an instance of both types.
bool may_overlap(const Class& left, const Class& right);

/// The method that a virtual or interface call of `resolved` runs on an object of exactly that class
/// (JVMS 5.4.6). It is abstract if the call throws for want of an implementation; null if a missing class
/// hides the answer.
const Method* select_method(const Class& exact, const Method& resolved);
/// The method that `invokespecial` runs from code in `caller`; null if a missing class hides it.
const Method* select_special(const Class& caller, const Class& named, const Method& resolved);

enum class World : std::uint8_t { Open, Closed };

struct Targets {
  /// Code out of sight may run as well, or instead; `methods` may then be incomplete.
  bool open = false;
  /// It is open because a class is missing.
  bool missing = false;
  /// It is open only because a framework may make a class at run time. `methods` is then complete.
  bool by_proxy = false;
  /// Not abstract. Those of lambdas' classes are among them.
  llvm::ArrayRef<const Method*> methods;
};

class Hierarchy {
 public:
  Hierarchy(Program& program, World world);
  ~Hierarchy();

  World world() const { return world_; }

  /// What a virtual call of `resolved` reaches on any instance of `bound`. In the open world a call
  /// is open if code in another package could override the method: final, sealed, private and
  /// package-private types are closed, unless an open subtype reopens them. In both worlds it is open if
  /// a proxy may get it. The same question gives the same object.
  const Targets& targets(const Class& bound, const Method& resolved);

  /// The classes in sight that can be instantiated and are `bound` or below it, lambdas' included,
  /// in any world. For a public type of the JDK this loads the whole JDK.
  llvm::ArrayRef<const Class*> concrete_subtypes(const Class& bound);

 private:
  struct State;
  World world_;
  std::unique_ptr<State> state_;
};

}  // namespace jescape::classfile
