// Blocks run in their order, each once with all the paths that have come to it joined.
#include "alloc-model/forecast/interpreter.h"

namespace jescape::alloc_model::c2 {
namespace {

using ir::BlockId;
using ir::Op;
using ir::ValueId;

/// Joining or copying this many cells counts as a step.
constexpr std::size_t cells_per_step = 16;
constexpr std::size_t most_spare_paths = 64;

bool carries_on(const Frame& frame, const ir::Handler& handler) {
  return handler.caught && !frame.facts->is_jdk && handler.block > frame.block &&
         !frame.function->blocks[handler.block].ends_in_throw;
}

/// A handler of everything is a safety net. One of a particular class may be how the program works.
bool expects_exception(const Frame& frame) {
  return llvm::any_of(frame.function->blocks[frame.block].handlers, [&](const ir::Handler& handler) {
    return carries_on(frame, handler) && !is_jdk(*handler.caught);
  });
}

bool same_allocations(const Value& left, const Value& right) {
  return left.bound() == right.bound() &&
         std::ranges::equal(left.objects(), right.objects(), {}, &Object::node, &Object::node);
}

}  // namespace

void Interpreter::run_blocks(BlockId first, BlockId last) {
  for (BlockId id = first; id <= last; ++id) {
    const BlockId loop_end = frame_->facts->blocks[id].loop_end;
    if (loop_end != none && !(loop_ && loop_->frame == frame_ && loop_->header == id)) {
      run_loop(id);
      id = loop_end;
    } else if (Path& waiting = frame_->waiting[id]; waiting.live) {
      take_path(waiting);
      run_block(id);
    }
  }
}

void Interpreter::take_path(Path& waiting) {
  std::swap(path_, waiting);
  release(waiting);
}

void Interpreter::release(Path& path) {
  path.live = false;
  std::vector<Value> cells = std::exchange(path.cells, {});
  if (cells.capacity() != 0 && spare_cells_.size() < most_spare_paths)
    spare_cells_.push_back(std::move(cells));
}

void Interpreter::copy_path(Path& into, const Path& from) {
  if (into.cells.capacity() == 0 && !spare_cells_.empty()) {
    into.cells = std::move(spare_cells_.back());
    spare_cells_.pop_back();
  }
  into = from;
}

void Interpreter::run_block(BlockId id) {
  Frame& frame = *frame_;
  const ir::Function& function = *frame.function;
  const ir::Block& block = function.blocks[id];
  frame.block = id;
  frame.bci = function[block.begin].bci;
  while (trace_.doubts[path_.doubt].depth == depth_ && trace_.doubts[path_.doubt].until <= id)
    path_.doubt = trace_.doubts[path_.doubt].outer;
  const unsigned catches = !block.handlers.empty() && expects_exception(frame);
  catchers_ += catches;
  const bool was_warming_up = std::exchange(warming_up_, warming_up_ || frame.warm_up == id);
  const EventId before = path_.last_event;

  path_.live = spend(block.end - block.begin);
  for (ValueId value = block.begin; value < block.terminator() && path_.live; ++value) {
    const ir::Instruction& at = function[value];
    frame.instruction = value;
    frame.bci = at.bci;
    if (at.op == Op::Phi)
      take_phi(value);
    else
      frame.values[value] = execute(value, at);
  }
  if (frame.warm_up == id) {
    frame.warm_up = none;
    path_.last_event = before;
  }
  warming_up_ = was_warming_up;
  if (path_.live) {
    frame.instruction = block.terminator();
    frame.bci = function[block.terminator()].bci;
    terminate(function[block.terminator()]);
  }
  catchers_ -= catches;
  path_.live = false;
}

void Interpreter::take_phi(ValueId id) {
  Value& value = frame_->values[id] = frame_->incoming[id];
  note_merge(value);
  if (!loop_ || frame_->function->blocks[frame_->block].is_loop_header ||
      !(value.folded || value.has_fresh_object()))
    return;
  // Turns that each take one side of a test still give C2 a merge.
  const Value& first = phis_.try_emplace(position(nullptr), value).first->second;
  if (value.is_reference() ? same_allocations(first, value) : first.range == value.range) return;
  value.depend_on(loop_->scope);
  if (rules().reduce_merges || !first.may_be_object()) return;
  for (const Value* merged : {&first, static_cast<const Value*>(&value)})
    for (const Object* object : merged->objects())
      if (!knowledge_->facts(*object->type).is_box)
        obstruct(*object, {Obstacle::Merged, here()}, loop_->scope);
}

void Interpreter::note_merge(const Value& value) {
  if (value.object_count == 0 || (value.sole_object() && !value.may_be_null)) return;
  for (const Object* object : value.objects()) {
    if (!object->is_fresh()) continue;
    trace_.nodes[object->node].merge = here();
    trace_.nodes[object->node].tests_at_merge = tests_;
  }
}

void Interpreter::merge(Path& into, Path& from) {
  if (!into.live) {
    std::swap(into, from);
    return;
  }
  from.live = false;
  into.fork |= from.fork;
  into.rarity = std::min(into.rarity, from.rarity);
  into.doubt = std::min(into.doubt, from.doubt);
  if (into.last_event != from.last_event) {
    trace_.events.push_back(
        {.kind = Event::Kind::Join, .previous = into.last_event, .other = from.last_event});
    into.last_event = trace_.events.size() - 1;
  }
  steps_ += from.cells.size() / cells_per_step;
  if (into.cells.size() < from.cells.size()) into.cells.resize(from.cells.size());
  for (std::size_t index = 0; index < from.cells.size(); ++index) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference only costs the join.
    if (std::memcmp(&into.cells[index], &from.cells[index], sizeof(Value)) != 0)
      lattice_.join(into.cells[index], from.cells[index], into.fork);
  }
  std::erase_if(into.refinements, [&](const Refinement& known) {
    return llvm::none_of(from.refinements, [&](const Refinement& other) {
      return other.id == known.id && same_contents(other.value, known.value);
    });
  });
}

void Interpreter::merge(Outcome& into, const Value& value) {
  if (!path_.live) return;
  if (into.path.live)
    lattice_.join(into.value, value, into.path.fork | path_.fork);
  else
    into.value = value;
  merge(into.path, path_);
}

bool Interpreter::may_enter(BlockId target) const {
  return !frame_->function->blocks[target].ends_in_throw || (catchers_ > 0 && !frame_->facts->is_jdk);
}

void Interpreter::jump(BlockId target) {
  Frame& frame = *frame_;
  const ir::Function& function = *frame.function;
  const ir::Block& block = function.blocks[target];
  Path& waiting = frame.waiting[target];
  leave_loops(target);
  if (function[block.begin].op == Op::Phi) {
    const auto edge = llvm::lower_bound(block.predecessors, frame.block) - block.predecessors.begin();
    for (ValueId phi = block.begin; function[phi].op == Op::Phi; ++phi) {
      if (!waiting.live) frame.incoming[phi] = {};
      lattice_.join(frame.incoming[phi], operand(function[phi], edge),
                    path_.fork | (waiting.live ? waiting.fork : 0));
    }
  }
  merge(waiting, path_);
}

void Interpreter::raise(const Value& exception) {
  Frame& frame = *frame_;
  for (const ir::Handler& handler : frame.function->blocks[frame.block].handlers) {
    if (!carries_on(frame, handler) || instance_of(exception, *handler.caught).range.high == 0) continue;
    ValueId caught = frame.function->blocks[handler.block].begin;
    while ((*frame.function)[caught].op != Op::Caught) ++caught;
    if (!frame.waiting[handler.block].live) frame.incoming[caught] = {};
    lattice_.join(frame.incoming[caught], exception);
    return jump(handler.block);
  }
  if (catchers_ > 0) merge(frame.thrown, exception);
  path_.live = false;
}

void Interpreter::terminate(const ir::Instruction& at) {
  if (at.op == Op::If) return branch(at);
  if (at.op == Op::Throw) return raise(operand(at, 0));
  if (at.op == Op::Return) {
    const Value result = at.operand_count > 0 ? operand(at, 0) : Value();
    if (depth_ == 1)
      for (const Object* object : result.objects())
        obstruct(*object, {Obstacle::Escapes, here(), frame_->method});
    leave_loops(none);
    return merge(frame_->returned, result);
  }
  const llvm::ArrayRef<BlockId> successors = frame_->function->blocks[frame_->block].successors;
  if (at.op == Op::Switch || successors.size() > 1) return choose(at);
  if (may_enter(successors.front())) jump(successors.front());
}

}  // namespace jescape::alloc_model::c2
