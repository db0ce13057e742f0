#include "analysis/summary/join.h"

#include <llvm/ADT/STLExtras.h>

#include "analysis/body/body_builder.h"

namespace jescape::analysis {
namespace {

template <typename Memory>
const Body& concatenate(llvm::ArrayRef<const Body*> parts, Memory& memory) {
  Body all = *parts.front();
  all.var_count = all.parameter_count;
  BodyBuilder out(memory, all.method, all.parameter_count);
  for (const Body* part : parts) {
    const std::uint32_t shift = all.var_count - all.parameter_count;
    const auto moved = [&](Var var) {
      return var == none || index_of(var) < all.parameter_count ? var : var + shift;
    };
    for (Flow flow : part->flows) {
      flow.target = moved(flow.target);
      flow.source = moved(flow.source);
      if (flow.kind == Flow::Kind::Call) {
        Call call = *flow.call;
        call.thrown = moved(call.thrown);
        call.arguments =
            out.template keep_all<Var>(llvm::to_vector<8>(llvm::map_range(call.arguments, moved)));
        flow.call = out.keep(call);
      } else if (flow.kind == Flow::Kind::New || flow.kind == Flow::Kind::Shared) {
        Objects objects = *flow.objects;
        objects.origins = out.keep_all(objects.origins);
        flow.objects = out.keep(objects);
      }
      out.add(flow.kind, flow.target, flow.source) = flow;
    }
    all.var_count = part->var_count + shift;
    all.wants_class |= part->wants_class;
    all.guesses_result |= part->guesses_result;
  }
  all.flows = out.finish().flows;
  return *out.keep(all);
}

}  // namespace

const Body& join(const Body& left, const Body& right, Scratch& memory) {
  return concatenate({&left, &right}, memory);
}

const Body& lasting_copy(const Body& summary, Arena& arena) { return concatenate({&summary}, arena); }

}  // namespace jescape::analysis
