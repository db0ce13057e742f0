#include "alloc-model/forecast/costs/estimate.h"

#include "ir/linker.h"

namespace jescape::alloc_model {
namespace {

/// For an object that a library makes in a loop of its own.
constexpr unsigned usual_repeats = 2;

struct FreshResult {
  llvm::StringLiteral method;
  llvm::StringLiteral type;
  std::uint32_t bytes;
};
constexpr FreshResult fresh_results[] = {{"toString", "java/lang/String", 72},
                                         {"subSequence", "java/lang/String", 72},
                                         {"toArray", "[Ljava/lang/Object;", 48},
                                         {"stream", "java/util/stream/Stream", 88}};

constexpr llvm::StringLiteral uncached_boxes[] = {"java/lang/Double", "java/lang/Float"};
constexpr llvm::StringLiteral builder_base = "java/lang/AbstractStringBuilder";
constexpr llvm::StringLiteral builder_growth[] = {"ensureCapacityInternal", "ensureCapacitySameCoder",
                                                  "ensureCapacityNewCoder", "inflate", "inflateToUTF16"};
constexpr llvm::StringLiteral builders[] = {"java/lang/StringBuilder", "java/lang/StringBuffer"};

}  // namespace

void Estimate::add(const Allocation& allocation, bool knows_arguments) {
  if (allocation.certainty() != certainty_) {
    is_exact_ &= allocation.certainty() == Certainty::Guarded;
    return;
  }
  const bool repeats = allocation.stack.size() > 1 && allocation.loop_depth > loop_depth_;
  const bool may_be_cached = allocation.kind == analysis::SiteKind::Box &&
                             !llvm::is_contained(uncached_boxes, allocation.type->name);
  const Object object{allocation.type, allocation.stack.innermost(),
                      allocation.bytes.value_or(allocation.usual_bytes) * (repeats ? usual_repeats : 1) /
                          (may_be_cached ? 2 : 1),
                      allocation.is_unavoidable};
  is_exact_ &= allocation.bytes && knows_arguments && !repeats && !may_be_cached;
  Object* known = llvm::find_if(objects_, [&](const Object& other) {
    return other.type == object.type && (other.place == object.place || !other.is_sure || !object.is_sure);
  });
  if (known == objects_.end()) return objects_.push_back(object);
  is_exact_ &= known->place == object.place && known->bytes == object.bytes;
  known->bytes = std::max(known->bytes, object.bytes);
}

std::uint32_t Estimate::bytes() const {
  std::uint64_t sum = 0;
  for (const Object& object : objects_) sum += object.bytes;
  return std::min<std::uint64_t>(sum, UINT32_MAX);
}

std::optional<Allocation> usual_result_of(const forecasting::UnknownCall& call, classfile::Program& program) {
  const classfile::Method* callee = call.doubt.callee;
  if (!call.is_call || call.is_guarded || !callee || !is_jdk(*callee->owner)) return std::nullopt;
  const auto* row =
      llvm::find_if(fresh_results, [&](const FreshResult& each) { return each.method == callee->name; });
  if (row == std::end(fresh_results)) return std::nullopt;
  Allocation result{.stack = CallStack(call.doubt.place, call.callers),
                    .kind = analysis::SiteKind::Call,
                    .type = &program.find(row->type),
                    .bytes = {},
                    .usual_bytes = row->bytes,
                    .count = {},
                    .doubt = call.doubt};
  result.doubt.certainty = Certainty::Likely;
  return result;
}

bool is_growth_of_builder(const Allocation& allocation) {
  if (allocation.stack.size() < 3 || !allocation.type || !allocation.type->is_array()) return false;
  const std::vector<Place> frames = allocation.stack.frames();
  return llvm::any_of(frames, [](Place frame) {
    return frame.method->owner->name == builder_base &&
           llvm::is_contained(builder_growth, frame.method->name);
  });
}

bool makes_unsized_builder(const ir::Instruction& instruction) {
  return instruction.op == ir::Op::Invoke && instruction.member->name == "<init>" &&
         instruction.member->descriptor == "()V" && llvm::is_contained(builders, instruction.member->owner);
}

std::vector<forecasting::OpenCall> outline_of(const classfile::Method& method, ir::Functions& functions,
                                              classfile::Hierarchy& in_sight) {
  std::vector<forecasting::OpenCall> outline;
  const ir::Function* function = functions.of(method);
  if (!function) return outline;
  for (const ir::Instruction& at : function->instructions) {
    if (at.op != ir::Op::Invoke || function->blocks[at.block].ends_in_throw) continue;
    const ir::Link link = ir::link(functions.program(), method, at);
    if (!link.method || link.method->owner->origin != classfile::Origin::Input) continue;
    const Place place{&method, at.bci};
    forecasting::OpenCall& call = outline.emplace_back();
    call.callee = link.method;
    call.stack = CallStack(place, {});
    call.doubt = {Doubt::Kind::TooComplex, place, link.method, Certainty::Likely};
    if (link.kind == ir::Link::Kind::Virtual)
      call.overrides = in_sight.targets(link.named, *link.method).methods;
  }
  return outline;
}

}  // namespace jescape::alloc_model
