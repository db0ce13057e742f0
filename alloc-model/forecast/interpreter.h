// An abstract interpreter that goes through a method as a steady state would, and inlines as C2 does.
//
// Invariant: a run depends on its method and its mode alone. All its limits count steps.
//
// Its parts: control.cpp (blocks and branches), loops.cpp, objects.cpp (allocation and fields), arrays.cpp,
// calls.cpp (dispatch), inlining.cpp, intrinsics.cpp and dynamic_calls.cpp (lambdas, strings, records).
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <deque>

#include "alloc-model/forecast/frame.h"
#include "alloc-model/forecast/knowledge.h"

namespace jescape::alloc_model::c2 {

enum class Mode : std::uint8_t {
  Inlined,      ///< Only what C2 inlines.
  Calls,        ///< Also the calls that stay, where it knows something about their arguments.
  Initializer,  ///< A class initialiser: all calls, and long loops turn by turn.
};

class Interpreter {
 public:
  /// This thread's interpreter for code that sees the statics of that level.
  static Interpreter& at_level(unsigned level);

  /// The results of these two are valid until the next run.
  Trace& compile(Knowledge& knowledge, const Method& root, Mode mode);
  /// All cells at the end, the first of which are the fields of the class. Empty if it never ends.
  llvm::ArrayRef<Value> initialize(Knowledge& knowledge, const Method& initializer);

 private:
  using Values = llvm::ArrayRef<Value>;
  using SiteKind = analysis::SiteKind;
  /// How a reference is used, which decides whether C2 can see through a merge.
  enum class Use : std::uint8_t { Read, Write, ClassTest, Dispatch };
  /// What a call that C2 inlines is worth: a run, the callee's own forecast, or less than it needs.
  enum class Effort : std::uint8_t { Enter, PassOver, GiveUp };
  /// What is known of a virtual call beyond its target.
  struct Dispatch {
    /// Set if only the profile tells C2 the class.
    bool by_profile = false;
    Cause refusal = {};
  };
  struct Case {
    const Method* target = nullptr;
    Value receiver = {};
  };
  /// The classes seen at one call instruction, and the scopes that were inlined on their evidence.
  struct Profile {
    llvm::SmallVector<const Class*, 4> classes;
    llvm::SmallVector<const Method*, 4> targets;
    llvm::SmallVector<ScopeId, 4> scopes;
  };

  // interpreter.cpp
  void start(Knowledge& knowledge, const Method& root, Mode mode);
  void run_root(const Method& root);
  Value run_method(const Method& method, const MethodFacts& facts, Values arguments, ScopeId scope);
  Value execute(ir::ValueId id, const ir::Instruction& at);
  Value arithmetic(const ir::Instruction& at);
  Value load_constant(const classfile::Constant& constant, ir::Type type);
  EventId record(Event event);
  DoubtId make_doubt(Doubt::Kind kind, const Method* callee = nullptr);
  void obstruct(const Object& object, const Cause& cause, ScopeId unless = 0);
  void obstruct(const Value& value, Obstacle obstacle, ScopeId unless = 0);
  /// The scope within the current one for the current instruction, and whether it is new.
  std::pair<ScopeId, bool> find_scope(const Method* callee);
  bool spend(std::uint32_t steps);
  bool is_tired() const { return steps_ > budget_; }
  /// It is clear that the method allocates, and that the bytes vary: only detail is left to find.
  bool is_settled() const { return mode_ == Mode::Calls && keeps_object_ && bytes_vary_; }
  Place here() const { return {frame_->method, frame_->bci}; }
  /// Set if the current instruction is never compiled, as its method is too large.
  std::optional<Cause> refusal_to_compile() const {
    const Method& method = *frame_->method;
    if (initialized_ || !rules().is_too_large(method)) return std::nullopt;
    return Cause{Obstacle::MethodTooLarge, here(), &method,
                 static_cast<std::uint32_t>(method.bytecode.size()), C2Rules::huge_method_size};
  }
  const C2Rules& rules() const { return knowledge_->rules; }
  const Value& operand(const ir::Instruction& at, std::size_t index) const {
    return value_of(frame_->function->operands(at)[index]);
  }
  const Value& value_of(ir::ValueId id) const {
    for (const Refinement& known : path_.refinements)
      if (known.id == id) return known.value;
    return frame_->values[id];
  }
  /// Ends the path: it throws, or a steady state does not take it.
  Value abandon() {
    path_.live = false;
    return {};
  }

  Value contradict() {
    confused_at_ = here();
    return abandon();
  }

  // control.cpp
  void run_blocks(ir::BlockId first, ir::BlockId last);
  void run_block(ir::BlockId id);
  void take_phi(ir::ValueId id);
  void note_merge(const Value& value);
  void take_path(Path& waiting);
  void release(Path& path);
  void copy_path(Path& into, const Path& from);
  void merge(Path& into, Path& from);
  void merge(Outcome& into, const Value& value);
  void jump(ir::BlockId target);
  bool may_enter(ir::BlockId target) const;
  void terminate(const ir::Instruction& at);
  void raise(const Value& exception);
  // branches.cpp
  void branch(const ir::Instruction& at);
  Test test_numbers(const ir::Instruction& at);
  Test test_references(const ir::Instruction& at);
  void choose(const ir::Instruction& at);
  void take_side(const Side& side, ir::BlockId target);
  void begin_fork(Taint taint, bool raises_doubt);

  // loops.cpp
  void run_loop(ir::BlockId header);
  void run_turn(Loop& loop);
  void carry(Loop& loop, Value& next, const Value& previous);
  bool should_turn_again(const Loop& loop) const;
  void run_to_fixpoint(Loop& loop);
  bool widen(Loop& loop, Value& into, Value next);
  void note_exit_test(const ir::Instruction& at, Relation relation, ir::ValueId left, ir::ValueId right);
  void leave_loops(ir::BlockId target);

  // objects.cpp
  Object& allocate(const Class& type, SiteKind kind, Range bytes, std::size_t cell_count);
  Object& new_instance(const Class& type, SiteKind kind, bool may_be_cached = false);
  Object& long_lived(const Class& type, std::size_t cell_count);
  void give_cells(Object& object, std::size_t count);
  llvm::MutableArrayRef<Value> cells_of(const Object& object);
  Values readable_cells(const Object& object);
  Value get_field(const Value& base, const Field& field);
  Value read_field(const Value& base, const Object& object, const Field& field);
  void put_field(const Value& base, const Field& field, const Value& value);
  Value get_static(const Field& field);
  void put_static(const Field& field, const Value& value);
  void store_into(const Value& base, const Value& value);
  Value loaded(const Object& holder, Value value);
  void use(const Value& value, Use kind);
  void touch(const Object& object);
  void forget(Values values, bool even_finals = false);
  Value cast(const Value& value, const Class& type);
  Value instance_of(const Value& value, const Class& type);
  void lock(const Value& value, ScopeId held_in);

  // arrays.cpp
  Value new_array(const Class& type, const Value& length, SiteKind kind = SiteKind::Array);
  Value new_matrix(const Class& type, Values lengths);
  Value array_length(const Value& array);
  Value unknown_element(const Class* type, Taint taint);
  Value read_elements(const Value& array, Range indexes);
  void write_elements(const Value& array, Range indexes, const Value& value);
  void index_into(const Value& array, const Value& index, bool is_store);
  void copy_elements(const Value& source, const Value& from, const Value& target, const Value& to,
                     const Value& count);
  Value copy_of(const Class& type, const Value& source, const Value& from, const Value& length,
                bool is_clone);

  // calls.cpp
  Value invoke(const ir::Instruction& at, Values arguments);
  Value call_virtual(const Class& owner, const Method& resolved, Values arguments);
  Value call_by_name(llvm::StringRef owner, llvm::StringRef name, llvm::StringRef descriptor,
                     Values arguments);
  bool infer_classes(Value& receiver);
  void add_case(llvm::SmallVectorImpl<Case>& cases, const Method* target, const Value& receiver,
                const Object* object);
  Dispatch consult_profile(const Method& resolved, const Value& receiver, llvm::ArrayRef<Case> cases);
  Value call_cases(llvm::ArrayRef<Case> cases, const Method& resolved, Values arguments,
                   const Dispatch& dispatch, bool guessed);
  Value call_unknown(Doubt::Kind kind, const Method* callee, Values arguments, llvm::StringRef descriptor);
  // inlining.cpp
  Value call(const Method& target, Values arguments, const Dispatch& dispatch);
  Cause refusal_to_inline(const Method& target, const MethodFacts& facts) const;
  Effort effort_for(const Method& target, const MethodFacts& facts, Values arguments) const;
  bool should_explore(const Method& target, Values arguments) const;
  Value enter(const Method& target, const MethodFacts& facts, Values arguments, ScopeId scope);
  Value pass_over(const Method& target, Values arguments, ScopeId scope);
  void cross(Values values, ScopeId scope);

  // intrinsics.cpp
  std::optional<Value> run_intrinsic(const Method& method, Intrinsic intrinsic, Values arguments);
  Value keep_arguments(const Method& method, Values arguments, Obstacle obstacle);
  Value box(const Method& method, const Value& value);
  Value class_of(const Value& value);
  Value clone(const Value& original);
  Value copy_as(const Value& mirror, Values arguments);
  Value new_array_of(const Value& element, const Value& length);
  Value component_type(const Method& method, const Value& mirror);
  Value enum_constants(const Method& method, const Value& mirror);
  std::optional<Value> new_entry(const Method& method, Values arguments);
  Value guess(const Value& made);
  void capture_stack_trace(const Value& exception);
  // dynamic_calls.cpp
  Value invoke_dynamic(const classfile::DynamicCall& call, Values arguments);
  Value literal(llvm::StringRef text);
  Range printed_length(const Value& value, llvm::StringRef descriptor);
  Value new_string(Range length);
  Value concatenate(const classfile::DynamicCall& call, Values arguments);
  std::optional<Value> run_builder_method(const Method& method, Values arguments);
  Value run_record_method(const classfile::DynamicCall& call, Values arguments);
  Value switch_on_type(const classfile::DynamicCall& call, Values arguments);

  Knowledge* knowledge_ = nullptr;
  unsigned level_ = 0;
  Mode mode_ = Mode::Inlined;
  /// The class whose initialiser runs. Its fields are the first cells.
  const Class* initialized_ = nullptr;
  /// Off in a second run, if the first found no way to the end.
  bool skips_rare_paths_ = true;
  bool skipped_rare_path_ = false;
  /// A long-lived map soon has all of a few constant keys, unless the method also removes some.
  bool skips_new_entries_ = true;
  bool skipped_entry_ = false;
  bool saw_removal_ = false;

  Trace trace_;
  Lattice lattice_;
  Path path_;
  /// The memory of paths that have ended. Were it left with their blocks, a long method would hold it all.
  std::vector<std::vector<Value>> spare_cells_;
  /// Kept from run to run for their memory. `frame_` is the one at `depth_ - 1`.
  std::deque<Frame> frames_;
  Frame* frame_ = nullptr;
  std::size_t depth_ = 0;
  ScopeId scope_ = 0;
  /// The innermost loop that is running, in any frame.
  Loop* loop_ = nullptr;
  /// Where loops that never end lead.
  Outcome endless_;
  /// How many frames are in a `try` that catches a particular exception and carries on.
  unsigned catchers_ = 0;
  /// Inside the first run of one of the JDK's lazy getters, whose objects are long-lived.
  bool warming_up_ = false;

  std::uint32_t next_cell_ = 0;
  std::uint32_t steps_ = 0;
  /// Beyond the budget it explores no more than it must; beyond the limit it gives up.
  std::uint32_t budget_ = 0;
  std::uint32_t limit_ = 0;
  std::optional<Place> gave_up_at_;
  /// Where a path ended in a way that real code would not, which shows that a guess was wrong.
  std::optional<Place> confused_at_;
  bool keeps_object_ = false;
  bool bytes_vary_ = false;
  /// Running counts of what the compiled code holds.
  std::uint32_t safepoints_ = 0;
  std::uint32_t tests_ = 0;
  std::uint32_t barriers_ = 0;
  std::uint32_t code_bytes_ = 0;

  /// What a loop meets again in each turn, by scope and instruction.
  using Position = std::tuple<std::uint32_t, std::uint32_t, const void*>;
  Position position(const void* detail) const { return {scope_, frame_->instruction, detail}; }
  llvm::DenseMap<Position, ScopeId> scopes_;
  llvm::DenseMap<Position, NodeId> nodes_;
  llvm::DenseMap<Position, std::uint32_t> locks_;
  llvm::DenseMap<Position, Value> phis_;
  llvm::DenseMap<const ir::Instruction*, Profile> profiles_;
  llvm::DenseMap<llvm::StringRef, const Object*> literals_;
};

/// The taints of all of them.
Taint taint_of(llvm::ArrayRef<Value> values);

}  // namespace jescape::alloc_model::c2
