#include "analysis/verdicts/captors.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>

#include "analysis/classes/input_calls.h"
#include "analysis/environment.h"
#include "classfile/names.h"
#include "support/parallel.h"

namespace jescape::analysis {
namespace {

using PlaceKey = std::pair<const Method*, std::uint32_t>;
using Deliveries = llvm::DenseMap<PlaceKey, llvm::SmallVector<const Delivery*, 2>>;

/// How far an object is followed through callers that only pass it up.
constexpr unsigned max_levels = 4;

PlaceKey key_of(Place place) { return {place.method, place.bci}; }

/// For one site.
class CaptorSearch {
 public:
  CaptorSearch(const Site& site, ir::Functions& functions, InputCalls& input_calls)
      : site_(site), functions_(functions), input_calls_(input_calls) {}

  llvm::SmallVector<Place, 4> run(const Deliveries& by_origin) {
    follow_deliveries(by_origin);
    llvm::SmallVector<Place, 4> captors;
    for (const auto& [call, arrival] : arrivals_) {
      if (arrival.worst == Verdict::NoEscape && is_accounted_for(call))
        captors.push_back({call.first, call.second});
    }
    llvm::sort(captors, [](Place left, Place right) {
      return left.method == right.method ? left.bci < right.bci
                                         : classfile::name_less(*left.method, *right.method);
    });
    return captors;
  }

 private:
  /// The site's objects at one call.
  struct Arrival {
    Verdict worst = Verdict::NoEscape;
    bool has_one_target = true;
    llvm::SmallVector<PlaceKey, 1> origins = {};
  };

  void follow_deliveries(const Deliveries& by_origin) {
    llvm::SmallVector<PlaceKey, 8> places = {key_of(site_.place)};
    for (std::size_t level = 0, next = 0; level < max_levels; ++level) {
      for (const std::size_t end = places.size(); next < end; ++next) {
        const auto found = by_origin.find(places[next]);
        if (found == by_origin.end()) continue;
        for (const Delivery* delivery : found->second) {
          if (!delivery->may_be_of(site_)) continue;
          Arrival& arrival = arrivals_[key_of(delivery->call)];
          if (arrival.worst == Verdict::NoEscape && delivery->verdict == Verdict::ArgEscape)
            places.push_back(key_of(delivery->call));
          arrival.worst = std::max(arrival.worst, delivery->verdict);
          arrival.has_one_target &= delivery->is_only_target;
          arrival.origins.push_back(key_of(delivery->origin));
        }
      }
    }
  }

  /// Whether all the site's objects under this call are dead already or arrive at it.
  bool is_accounted_for(PlaceKey call) {
    const Arrival& arrival = arrivals_.find(call)->second;
    for (const PlaceKey& origin : arrival.origins) {
      const auto passed_up = places_that_pass_up(*origin.first);
      const auto arrives = [&](const PlaceKey& place) { return llvm::is_contained(arrival.origins, place); };
      if (!passed_up || !llvm::all_of(*passed_up, arrives)) return false;
    }
    if (arrival.has_one_target) return true;
    InputCalls::Methods others;
    for (const ir::Instruction& instruction : functions_.of(*call.first)->instructions) {
      if (instruction.bci == call.second) input_calls_.add_callees(instruction, others);
    }
    llvm::erase_if(others, [&](const Method* callee) {
      return llvm::is_contained(llvm::make_first_range(arrival.origins), callee);
    });
    return !input_calls_.may_reach(others, *site_.place.method);
  }

  using Places = std::optional<llvm::SmallVector<PlaceKey, 1>>;

  /// The instructions of a method from which the site's objects go to its caller; nothing if some go
  /// elsewhere.
  Places places_that_pass_up(const Method& method) {
    // A method that is asked about while it is being searched calls itself.
    if (const auto [known, is_new] = passed_up_.try_emplace(&method); !is_new) return known->second;
    Places places(std::in_place);
    if (&method == site_.place.method) places->push_back(key_of(site_.place));
    InputCalls::Methods others;
    for (const ir::Instruction& instruction : functions_.of(method)->instructions) {
      const PlaceKey place{&method, instruction.bci};
      const auto arrival = instruction.op == ir::Op::Invoke ? arrivals_.find(place) : arrivals_.end();
      if (arrival == arrivals_.end()) {
        input_calls_.add_callees(instruction, others);
        continue;
      }
      if (arrival->second.worst == Verdict::GlobalEscape || !is_accounted_for(place)) return std::nullopt;
      if (arrival->second.worst == Verdict::ArgEscape) places->push_back(place);
    }
    if (input_calls_.may_reach(others, *site_.place.method)) return std::nullopt;
    return passed_up_[&method] = places;
  }

  const Site& site_;
  ir::Functions& functions_;
  InputCalls& input_calls_;
  llvm::MapVector<PlaceKey, Arrival> arrivals_;
  llvm::SmallDenseMap<const Method*, Places, 4> passed_up_;
};

}  // namespace

void find_captors(Environment& environment, llvm::MutableArrayRef<MethodVerdicts> methods) {
  Deliveries by_origin;
  for (const MethodVerdicts& method : methods) {
    if (method.method->owner->origin != classfile::Origin::Input) continue;
    for (const Delivery& delivery : method.deliveries)
      by_origin[key_of(delivery.origin)].push_back(&delivery);
  }
  InputCalls input_calls(environment.functions);
  parallel_for(methods.size(), [&](std::size_t index) {
    for (Site& site : methods[index].sites) {
      if (site.verdict != Verdict::ArgEscape || !by_origin.contains(key_of(site.place))) continue;
      site.captured_by =
          environment.arena.copy(CaptorSearch(site, environment.functions, input_calls).run(by_origin));
    }
  });
}

}  // namespace jescape::analysis
