#include "alloc-model/heap/stacks/stack_resolver.h"

#include <algorithm>

#include "alloc-model/heap/stacks/generated_code.h"
#include "classfile/attributes.h"
#include "classfile/names.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model {
namespace {

using classfile::Origin;
using classfile::Place;
using ir::Op;
using llvm::StringRef;

/// A lambda or a concatenation is made this near to its `invokedynamic`.
constexpr std::size_t most_linkage_frames = 24;

bool is_part_of_string(StringRef type) { return type == "java/lang/String" || type == "[B" || type == "[C"; }

/// The JDK's code that runs on behalf of an `invokedynamic` or a call of a native method.
bool is_machinery(const ProfiledMethod& method) {
  StringRef owner = method.class_name;
  return method.hidden || owner.starts_with("java/lang/invoke/") ||
         owner.starts_with("java/lang/StringConcatHelper") || owner == "jdk/internal/misc/Unsafe";
}

/// Such a thread is made for one task, so its frames come and go like those in a loop.
bool starts_virtual_thread(const ProfiledMethod& method) {
  return method.class_name == "java/lang/VirtualThread" && method.name == "run";
}

/// Compiled code allocates for some calls itself, such as `clone` and `Arrays.copyOf`, and shows no frame for
/// them.
bool may_allocate_inline(const ir::Instruction& instruction) {
  if (instruction.op != Op::Invoke) return false;
  StringRef name = instruction.member->name;
  return name == "clone" || name == "toString" || name == "newArray" || name == "valueOf" ||
         name.starts_with("copyOf") || name.starts_with("allocate");
}

/// Code that has only moved to other lines is still found at its offset.
bool is_guess(const ProfiledFrame& frame, Place found, bool differs, Place as_recorded) {
  // No call stands for those that a concatenation makes.
  if (!found.method)
    return !as_recorded.method ||
           as_recorded.method->bytecode[as_recorded.bci] != classfile::opcode::invokedynamic;
  if (frame.bci != ProfiledFrame::no_bci) return differs && found.bci != frame.bci;
  return frame.line != 0 && classfile::line_of(found) != frame.line;
}

}  // namespace

CodeLine code_line_of(Place place) {
  const classfile::Class& owner = *place.method->owner;
  return {classfile::java_name(owner),
          classfile::to_utf8(place.method->name),
          classfile::to_utf8(owner.source_file),
          classfile::line_of(place).value_or(0),
          place,
          &owner};
}

StackResolver::StackResolver(const Profile& profile, ir::Functions& functions)
    : profile_(profile), functions_(functions), classes_(profile.methods.size()) {}

const classfile::Class& StackResolver::class_of(const ProfiledFrame& frame) {
  const classfile::Class*& type = classes_[frame.method];
  static const classfile::Class generated = [] {
    classfile::Class absent;
    absent.kind = classfile::ClassKind::Missing;
    return absent;
  }();
  const ProfiledMethod& method = profile_.methods[frame.method];
  if (!type) type = is_generated(method) ? &generated : &functions_.program().find(method.class_name);
  return *type;
}

/// The instruction that `fits` at the frame's offset. Failing that, as in collapsed stacks or another build,
/// the one that fits and is nearest to its line, or any where it has no line. `choice` picks among equals.
StackResolver::Found StackResolver::find(const ProfiledFrame& frame, std::uint32_t choice, Test fits) {
  const ProfiledMethod& named = profile_.methods[frame.method];
  const classfile::Class& owner = class_of(frame);
  Found best;
  // Without a descriptor, one overload that agrees with the frame is enough.
  bool differs = !owner.is_missing();
  std::uint32_t equals = 0;
  std::int64_t best_distance = std::numeric_limits<std::int64_t>::max();
  for (const classfile::Method& method : owner.methods) {
    if (method.name != named.name || (!named.descriptor.empty() && method.descriptor != named.descriptor))
      continue;
    bool has_offset = frame.bci != ProfiledFrame::no_bci && !method.bytecode.empty();
    bool is_other = has_offset &&
                    (frame.bci >= method.bytecode.size() ||
                     (frame.line != 0 && classfile::line_of({&method, frame.bci}).value_or(0) != frame.line));
    differs &= is_other;
    const ir::Function* function = functions_.of(method);
    if (!function) continue;
    for (const ir::Instruction& instruction : function->instructions) {
      if (!fits(instruction)) continue;
      Place place = {&method, instruction.bci};
      bool is_exact = has_offset && instruction.bci == frame.bci;
      if (has_offset && !is_exact && !is_other) continue;
      std::int64_t distance =
          is_exact          ? -1
          : frame.line == 0 ? 0
                            : std::abs(std::int64_t{classfile::line_of(place).value_or(0)} - frame.line);
      if (distance > best_distance) continue;
      if (std::exchange(best_distance, distance) > distance) equals = 0;
      if (equals++ > choice) continue;
      best = {place, &instruction, function->blocks[instruction.block].loop_depth > 0};
    }
  }
  best.differs = differs;
  best.fits = equals;
  return best;
}

StackResolver::Found StackResolver::find_allocation(const ProfiledFrame& frame, StringRef type,
                                                    std::uint32_t choice) {
  Found found = find(frame, choice, [&](const ir::Instruction& instruction) {
    if (instruction.op == Op::New) return instruction.class_operand->name == type;
    // A multi-dimensional `new` makes the inner arrays too.
    if (instruction.op == Op::NewArray)
      return type.starts_with("[") && instruction.class_operand->name.ends_with(type);
    if (instruction.op != Op::InvokeDynamic) return false;
    using Kind = classfile::DynamicCall::Kind;
    if (is_lambda_class(type))
      return instruction.dynamic->kind == Kind::Lambda && instruction.operand_count > 0;
    return instruction.dynamic->kind == Kind::Concat && is_part_of_string(type);
  });
  if (!found.instruction) found = find(frame, choice, may_allocate_inline);
  return found.instruction || !is_part_of_string(type) ? found : find_fused_concat(frame, choice);
}

/// C2 turns a builder's chain of appends into one allocation, which it reports at the builder's `new`.
StackResolver::Found StackResolver::find_fused_concat(const ProfiledFrame& frame, std::uint32_t choice) {
  Found found = find(frame, choice, [](const ir::Instruction& instruction) {
    return instruction.op == Op::New && instruction.class_operand->name.starts_with("java/lang/StringBu");
  });
  if (!found.instruction) return found;
  auto later = llvm::make_range(found.instruction, functions_.of(*found.place.method)->instructions.end());
  const ir::Instruction* call = llvm::find_if(later, [&](const ir::Instruction& instruction) {
    return instruction.op == Op::Invoke && instruction.member->name == "toString" &&
           instruction.member->owner == found.instruction->class_operand->name;
  });
  if (call == later.end()) return {.differs = found.differs};
  found.instruction = call;
  found.place.bci = call->bci;
  return found;
}

StackResolver::Found StackResolver::find_call(const ProfiledFrame& frame, const ProfiledFrame& callee,
                                              std::uint32_t choice) {
  if (class_of(frame).is_missing()) return {};
  auto [entry, is_new] = calls_.try_emplace({frame.method, frame.bci, frame.line, callee.method, choice});
  if (!is_new) return entry->second;
  const ProfiledMethod& called = profile_.methods[callee.method];
  return entry->second = find(frame, choice, [&](const ir::Instruction& instruction) {
           if (instruction.op != Op::Invoke) return false;
           // Some profilers leave out the frame of the lambda's class.
           if (called.name.starts_with("lambda$")) return instruction.member->owner_is_interface;
           return instruction.member->name == called.name &&
                  (called.descriptor.empty() || instruction.member->descriptor == called.descriptor);
         });
}

std::size_t StackResolver::allocating_frame(const SampledStack& stack) {
  auto method_at = [&](std::size_t index) -> const ProfiledMethod& {
    return profile_.methods[stack.frames[index].method];
  };
  auto is_native = [&](std::size_t index) {
    return llvm::any_of(class_of(stack.frames[index]).methods, [&](const classfile::Method& method) {
      return method.is_native() && method.name == method_at(index).name;
    });
  };
  std::size_t index = 0, limit = std::min(stack.frames.size() - 1, most_linkage_frames);
  while (index < limit && (is_machinery(method_at(index)) || is_native(index))) ++index;
  return index;
}

CodeLine StackResolver::line_of(const ProfiledFrame& frame, Place place) {
  if (place.method) return code_line_of(place);
  const ProfiledMethod& method = profile_.methods[frame.method];
  std::string class_name = classfile::to_utf8(method.class_name);
  std::ranges::replace(class_name, '/', '.');
  const classfile::Class& owner = class_of(frame);
  return {class_name, classfile::to_utf8(method.name),      classfile::to_utf8(owner.source_file), frame.line,
          {},         owner.is_missing() ? nullptr : &owner};
}

/// For a frame that no object is followed through, such as a concatenation that calls `toString`.
Place StackResolver::place_as_recorded(const ProfiledFrame& frame) {
  const ProfiledMethod& named = profile_.methods[frame.method];
  const classfile::Class& owner = class_of(frame);
  const Place place = {owner.is_missing() ? nullptr : owner.declared_method(named.name, named.descriptor),
                       frame.bci};
  const bool agrees = place.method && frame.bci < place.method->bytecode.size() &&
                      classfile::line_of(place).value_or(0) == frame.line;
  return agrees ? place : Place();
}

std::uint32_t StackResolver::number_frame(const ProfiledFrame& frame, Place place) {
  const auto [entry, is_new] = frame_numbers_.try_emplace(
      {frame.method, frame.bci, frame.line, place.method, place.bci}, frames_.size());
  if (is_new) frames_.push_back(line_of(frame, place.method ? place : place_as_recorded(frame)));
  return entry->second;
}

/// Adds the last of the places, unless generated code other than one lambda's class lies below it.
void StackResolver::add_to_sighting(ResolvedStack& result, llvm::ArrayRef<ProfiledFrame> callees) const {
  std::vector<analysis::StackFrame>& frames = result.sighting.stack;
  if (frames.size() + 1 != result.places.size()) return;
  if (!frames.empty()) {
    const ProfiledMethod& callee = profile_.methods[callees.back().method];
    if (callee.hidden &&
        (!is_lambda_class(callee.class_name) || profile_.methods[callees.end()[-2].method].hidden))
      return;
    frames.back().is_called_by_lambda = callee.hidden;
  }
  frames.push_back({result.places.back()});
}

ResolvedStack StackResolver::resolve(const SampledStack& stack, llvm::ArrayRef<std::uint32_t> choices) {
  ResolvedStack result;
  if (stack.frames.empty()) return result;
  std::size_t first = allocating_frame(stack);
  bool is_unbroken = true;
  for (std::size_t index = 0; index < stack.frames.size(); ++index) {
    const ProfiledFrame& frame = stack.frames[index];
    if (profile_.methods[frame.method].hidden) continue;
    if (index < first) {
      result.frames.push_back(number_frame(frame, {}));
      continue;
    }
    std::uint32_t choice =
        is_unbroken && result.places.size() < choices.size() ? choices[result.places.size()] : 0;
    Found found = index == first ? find_allocation(frame, stack.type, choice)
                                 : find_call(frame, stack.frames[index - 1], choice);
    if (index == first) {
      if (!found.instruction && first > 0) found = find_call(frame, stack.frames[index - 1], choice);
      result.instruction = found.instruction;
      if (found.instruction && !stack.type.empty() && !is_lambda_class(stack.type))
        result.sighting.type = &functions_.program().find(stack.type);
      result.site = result.allocation = line_of(frame, found.place);
    }
    result.frames.push_back(number_frame(frame, found.place));
    CodeLine& line = frames_[result.frames.back()];
    line.is_guessed |= is_guess(frame, found.place, found.differs, line.place);
    is_unbroken &= found.instruction != nullptr;
    if (is_unbroken) {
      result.places.push_back(found.place);
      result.fits.push_back(found.fits);
      add_to_sighting(result, llvm::ArrayRef(stack.frames).take_front(index));
    }
    const classfile::Class& owner = class_of(frame);
    // The callees of this frame run many times, or may.
    if (found.is_in_loop || owner.is_missing() || starts_virtual_thread(profile_.methods[frame.method]))
      result.first_lasting = result.places.size() - (is_unbroken ? 1 : 0);
    if (owner.is_missing() || owner.origin != Origin::Input) continue;
    if (!std::exchange(result.reaches_input, true)) result.site = line_of(frame, found.place);
    if (found.differs && !result.mismatch) result.mismatch = line_of(frame, {});
  }
  if (stack.truncated) result.first_lasting = result.places.size();
  return result;
}

}  // namespace jescape::alloc_model
