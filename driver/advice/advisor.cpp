#include "driver/advice/advisor.h"

#include <llvm/ADT/DenseMap.h>

#include "classfile/opcodes.h"
#include "source/labels.h"

namespace jescape::driver {
namespace {

using alloc_model::CodeLine;
using alloc_model::StackBytes;
using llvm::StringRef;

/// A logger that allocates this share of what its arguments do is writing them.
constexpr double share_of_written_log = 0.1;

/// Objects, and the frames between them and the line to edit.
struct Below {
  const StackBytes& objects;
  llvm::SmallVector<const CodeLine*> frames;

  bool passes(StringRef owner, StringRef method = "") const {
    return llvm::any_of(frames, [&](const CodeLine* frame) {
      return frame->class_name == owner && (method.empty() || frame->method == method);
    });
  }
  bool passes_any(StringRef method) const {
    return llvm::any_of(frames, [&](const CodeLine* frame) { return frame->method == method; });
  }

  /// A concatenation would make the result too, and ask other objects than whole numbers for their text.
  bool is_overhead_of_format() const {
    return llvm::none_of(frames, [](const CodeLine* frame) {
      return frame->method == "toString" && frame->class_name != "java.lang.Long" &&
             frame->class_name != "java.lang.Integer";
    });
  }

  /// The first array of a list is no growth.
  bool is_growth() const {
    if (passes("java.util.ArrayList", "grow")) {
      const classfile::Place place = objects.allocation.place;
      return objects.allocation.method != "grow" ||
             (place.method && place.method->bytecode[place.bci] != classfile::opcode::anewarray);
    }
    return passes_any("ensureCapacityInternal") || passes_any("ensureCapacityNewCoder") ||
           passes_any("ensureCapacitySameCoder") || passes("java.io.ByteArrayOutputStream", "ensureCapacity");
  }

  /// As against the elements and the result.
  bool is_part_of_pipeline() const {
    const StringRef type = objects.type;
    return frames.empty() || type.starts_with("java.util.stream.") ||
           type.starts_with("java.util.function.") || type.starts_with("java.util.Optional") ||
           type.contains("Spliterator");
  }

  bool is_iterator_of_array() const {
    return llvm::is_contained(
        {"java.util.ArrayList$Itr", "java.util.Arrays$ArrayItr", "java.util.ImmutableCollections$ListItr",
         "java.util.concurrent.CopyOnWriteArrayList$COWIterator"},
        objects.type);
  }

  bool is_obstructed_by(alloc_model::Obstacle obstacle) const {
    return frames.empty() && objects.finding == alloc_model::Finding::Obstructed &&
           objects.obstacle.obstacle == obstacle;
  }

  bool goes_with(const Advice& advice) const {
    switch (advice.idiom) {
      case Idiom::Format: return is_overhead_of_format();
      case Idiom::ConstantPattern: return passes_any("compile") || passes_any("ofPattern");
      case Idiom::Split: return !passes("java.util.regex.Pattern") && !passes_any("substring");
      case Idiom::Growth: return is_growth();
      case Idiom::Stream: return is_part_of_pipeline();
      case Idiom::Iterator: return is_iterator_of_array();
      case Idiom::StackTrace: return passes_any("fillInStackTrace");
      case Idiom::Merged: return is_obstructed_by(alloc_model::Obstacle::Merged);
      case Idiom::LoopCarried: return is_obstructed_by(alloc_model::Obstacle::LoopCarried);
      default: return true;
    }
  }
};

}  // namespace

std::optional<Advice> advice_for(const alloc_model::Cause& cause, const classfile::Class* type,
                                 classfile::Place place) {
  using enum alloc_model::Obstacle;
  if (!is_in_input(cause.place.method)) return std::nullopt;
  const bool is_own_array = type && type->is_array() && is_in_input(place.method);
  if (is_own_array &&
      llvm::is_contained({VariableLength, ArrayTooLong, VariableIndex, BulkAccess}, cause.obstacle))
    return Advice{Idiom::ScratchArray};
  if (cause.obstacle == CalleeTooLarge && is_in_input(cause.callee))
    return Advice{Idiom::LargeCallee, source::member_label(*cause.callee)};
  return std::nullopt;
}

Advisor::Advisor(const alloc_model::Stacks& stacks, ir::Functions& functions)
    : stacks_(stacks), readings_(stacks.frames.size()) {
  parallel_for(readings_.size(), [&](std::size_t index) {
    const CodeLine& frame = stacks.frames[index];
    if (frame.is_in_input() && frame.place.method)
      readings_[index] = read_instruction(frame.place, functions);
  });
  trust_logs_that_are_written();
}

void Advisor::trust_logs_that_are_written() {
  struct Bytes {
    double of_arguments = 0;
    double of_logger = 0;
  };
  llvm::DenseMap<std::pair<const classfile::Method*, std::uint32_t>, Bytes> by_call;
  for (const StackBytes& stack : stacks_.all) {
    for (const std::uint32_t frame : stack.frames) {
      const classfile::Place call = readings_[frame].log_call;
      if (!call.method || stack.doubt) continue;
      Bytes& bytes = by_call[{call.method, call.bci}];
      (call == stacks_.frames[frame].place ? bytes.of_logger : bytes.of_arguments) += stack.bytes;
    }
  }
  for (Reading& reading : readings_) {
    const Bytes bytes = by_call.lookup({reading.log_call.method, reading.log_call.bci});
    if (bytes.of_logger > share_of_written_log * bytes.of_arguments) reading.log_advice.reset();
  }
}

std::size_t Advisor::position_to_edit(const StackBytes& stack) const {
  std::size_t generated = SIZE_MAX, written = SIZE_MAX;
  for (const auto [position, frame] : llvm::enumerate(stack.frames)) {
    if (!stacks_.frames[frame].is_in_input()) continue;
    if (readings_[frame].is_generated) {
      generated = std::min(generated, position);
    } else if (written == SIZE_MAX || readings_[frame].log_advice) {
      written = position;
    }
  }
  return written != SIZE_MAX ? written : generated;
}

Blame Advisor::blame(const StackBytes& stack) const {
  const std::size_t position = position_to_edit(stack);
  if (position == SIZE_MAX || Amount(stack).on_heap() <= 0) return {position, std::nullopt};
  const Reading& reading = readings_[stack.frames[position]];
  Below below{stack, {}};
  for (const std::uint32_t frame : llvm::ArrayRef(stack.frames).take_front(position))
    below.frames.push_back(&stacks_.frames[frame]);

  std::optional<Advice> advice = reading.log_advice;
  for (const Advice& candidate : reading.candidates) {
    if (!advice && below.goes_with(candidate)) advice = candidate;
  }
  if (!advice && position == 0 && stack.finding == alloc_model::Finding::Obstructed) {
    advice = reading.makes_buffer ? Advice{Idiom::ScratchArray}
                                  : advice_for(stack.obstacle, reading.made, stack.allocation.place);
  }
  if (advice) advice->saving = Amount(stack);
  return {position, std::move(advice)};
}

}  // namespace jescape::driver
