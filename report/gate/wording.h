// The words for the gate's findings, which every format shares. report/wording.h has the conventions.
#pragma once

#include <string>

#include "gate/comparison.h"
#include "report/wording.h"
#include "source/sources.h"

namespace jescape::report {

/// `Router.route`; a constructor is `new Router`.
std::string method_label(const gate::ClassRecord& owner, const gate::MethodRecord& method);
/// `src/Router.java:5`; where the head is a baseline, `com.acme.Router#route`.
std::string location_of(const gate::Finding& finding, source::Sources& sources);

/// "`new Key` in `Router.route` now reaches `Stats.latest`". It serves for improvements too.
std::string headline_of(const gate::Finding& finding);
/// "NoEscape -> GlobalEscape[static-field]", "0 -> 24 bytes a call".
std::string transition_of(const gate::Finding& finding);
/// "adds to the hot path of `Router.route` (about 24 -> 80 bytes a call)"; empty if it is on none.
std::string hot_text(const gate::Finding& finding);
/// The object's way out, or the calls down to the allocation, from its hot entry point if it has one, and
/// what keeps it on the heap.
Explanation explain(const gate::Finding& finding);

/// "the change to `Stats.lookedUp`".
std::string cause_text(const gate::Cause& cause);
/// The headline, the transition, the cause and the hot path, in one line.
std::string message_of(const gate::Finding& finding);
/// The instruction that is to blame, else the start of the changed method; null if unknown.
classfile::Place place_of(const gate::Cause& cause);

/// What lets the regressions of one cause pass, for jescape.toml.
std::string acceptance_of(llvm::ArrayRef<gate::Finding> group);

/// `too-complex`, `unknown-code`, `inherited`, `no-costs`, `new`.
llvm::StringRef name_of(gate::Unjudged::Reason reason);
/// "`Pump.run`: the class behind `Sink.accept` at Pump.java:12 is unknown".
std::string unjudged_text(const gate::Unjudged& method);
/// "3 of 12 changed methods could not be judged in full: ..."; empty if all could.
std::string unjudged_summary(const gate::Comparison& comparison);

/// "2 regressions from 1 cause", "no regression, 1 improvement", "1 broken promise".
std::string outcome_of(const gate::Comparison& comparison);
/// Says which classes are missing, and what follows; empty if none is. `quote` makes a name fit the format.
std::string missing_text(const gate::Comparison& comparison, std::size_t named_at_most,
                         llvm::function_ref<std::string(llvm::StringRef)> quote = nullptr);
/// "120 of 125 methods in both versions; open world, JDK 17".
std::string scope_of(const gate::Comparison& comparison);

}  // namespace jescape::report
