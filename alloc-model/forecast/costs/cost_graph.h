// What each method of a program adds to the heap, instruction by instruction: its own objects, those of the
// libraries that it calls, and its calls of the program's other methods. Unlike a forecast, which lists the
// nearest allocations, it is complete, and an edit changes little of it but the edited method's part.
//
// Invariant: it points into its Forecaster. Each method is judged as C2 compiles it as a root.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>

#include <mutex>

#include "alloc-model/forecast/compilations.h"
#include "classfile/hierarchy.h"
#include "ir/functions.h"

namespace jescape::alloc_model {

/// What one instruction leaves on the heap each time that it runs. What lies behind a guard is listed only if
/// the guard is the method's own.
struct Cost {
  const ir::Instruction* instruction = nullptr;
  /// The method of the program through which the cost comes. If null, `bytes` tells all of it.
  const classfile::Method* callee = nullptr;
  /// One of the callee's `implementations` runs.
  bool is_virtual = false;
  /// A library calls it back for each element of something.
  bool is_repeated = false;
  std::uint32_t bytes = 0;
  bool is_exact = false;
  /// It makes a builder with no capacity, whose growth is part of `bytes`.
  bool is_unsized = false;
  /// The surest of the allocations that it stands for.
  Allocation example = {};
};

struct MethodCosts {
  /// In the order of the code.
  std::vector<Cost> costs;
  /// Its own calls, on the steady path, of code that is not in sight.
  std::vector<Doubt> unknown_calls;
  /// The forecast gave up on it, so only its calls of the program's methods are listed.
  bool is_outline = false;
};

class CostGraph {
 public:
  struct Sources {
    ir::Functions& functions;
    classfile::Hierarchy& in_sight;
    forecasting::Compilations& compilations;
  };
  /// `methods` are the program's. Bridges, accessors and lambdas' classes stand for what they call.
  CostGraph(Sources sources, llvm::ArrayRef<const classfile::Method*> methods);
  /// Once for each of them, from any thread. It keeps little of the compilation.
  void add(const forecasting::Compilation& compilation);
  /// Adds what the calls among them cost. Only then can it be read.
  void finish();

  const MethodCosts& of(const classfile::Method& method) const { return nodes_[index_.at(&method)].costs; }
  /// Those among the program's methods, sorted by name. Of a method of the JDK, those that some call may run.
  std::vector<const classfile::Method*> implementations(const classfile::Method& callee) const;

  /// An instruction that costs heap on the steady path of an entry point.
  struct Way {
    /// The calls down to the instruction's method, the innermost first.
    std::vector<Place> callers;
    Certainty certainty = Certainty::Known;
  };
  using PlaceKey = std::pair<const classfile::Method*, std::uint32_t>;
  /// For each of `places` that has one, the surest and then the shortest. An object that a caller's
  /// compilation removes, or a branch that its arguments rule out, has none.
  llvm::DenseMap<PlaceKey, Way> ways_to(llvm::ArrayRef<Place> places,
                                        llvm::ArrayRef<const classfile::Method*> entries) const;

 private:
  struct Node;
  /// One of the things that a compilation leaves on the heap.
  struct Part {
    Allocation allocation;
    /// The frames that are compiled with the root.
    CallStack stack;
    const forecasting::OpenCall* call = nullptr;
    /// What `call` runs of the program.
    const Node* target = nullptr;
  };
  struct OwnCall {
    forecasting::OpenCall call;
    const Node* target = nullptr;
  };
  /// A method, or the many implementations of one, which all its calls share.
  struct Node {
    const classfile::Method* method = nullptr;
    /// On the steady path of the method, or of any that it calls.
    std::optional<Allocation> surest;
    MethodCosts costs;
    /// Until `finish` has priced them.
    std::vector<OwnCall> own_calls;
    bool is_group = false;
    /// Of a group: those of the program, and the first few of libraries.
    llvm::SmallVector<const Node*, 0> members;
    llvm::SmallVector<const classfile::Method*, 0> in_libraries;
  };
  using PartVisitor = llvm::function_ref<void(Part)>;

  const classfile::Method& behind(const classfile::Method& method) const;
  const Node* node_behind(const classfile::Method& method) const;
  const Node* node_of(const forecasting::OpenCall& call) const;
  void visit_parts(const classfile::Method& root, const forecasting::Compilation& compilation,
                   PartVisitor visit, llvm::function_ref<void(const OwnCall&)> visit_own) const;
  static void visit_part(const OwnCall& own, PartVisitor visit);
  void spread_surest();
  const classfile::Method* first_own_frame(const CallStack& stack) const;
  void drop_idle_calls(Node& node) const;
  void add_costs(Node& node, const ir::Instruction& instruction, llvm::ArrayRef<const Part*> parts) const;
  void itemize(Node& node, llvm::ArrayRef<Part> parts) const;

  Sources sources_;
  std::vector<Node> nodes_;
  llvm::DenseMap<const classfile::Method*, std::size_t> index_;
  /// By the list of implementations. Each is made when a call first needs it.
  mutable llvm::DenseMap<const classfile::Method* const*, std::unique_ptr<Node>> groups_;
  mutable std::mutex groups_mutex_;
  /// By a method of the JDK: the members of its groups.
  llvm::DenseMap<const classfile::Method*, std::vector<const classfile::Method*>> in_groups_;
};

}  // namespace jescape::alloc_model
