// The words for fates, their causes and doubts, in the style of report/wording.h.
#pragma once

#include <string>

#include "alloc-model/forecast/forecast.h"
#include "report/terminal.h"

namespace jescape::report {

/// "scalar replaced", "could be on the stack".
llvm::StringRef fate_text(alloc_model::Fate fate);
Style style_of(alloc_model::Fate fate);
/// "`Codec.decode` is 412 bytes; C2 inlines up to 325". Empty where there is no obstacle.
std::string cause_text(const alloc_model::Cause& cause);
/// The words for driver::advice_for; often empty.
std::string remedy_text(const alloc_model::Cause& cause, const classfile::Class* type = nullptr,
                        classfile::Place place = {});
/// "the class behind `Sink.accept` at Pump.java:12 is unknown". Empty where there is no doubt.
std::string doubt_text(const alloc_model::Doubt& doubt);
/// The names of the parameters that decide it, or "parameter 2" where the class file has none.
std::vector<std::string> parameters_of(const alloc_model::Growth& growth);
/// "the length of the `int[]` at Hot.java:12, decided by `count`".
std::string growth_text(const alloc_model::Growth& growth);
/// "allocates 24 bytes per call", "does not allocate", or "depends: " and the doubt.
Span answer_span(const alloc_model::MethodForecast& method);

}  // namespace jescape::report
