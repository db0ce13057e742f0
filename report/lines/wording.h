// The words for the costs of lines, which every format shares. As in report/wording.h, they are unquoted.
// report/heap/wording.h has those for a CodeLine and for objects.
#pragma once

#include <string>

#include "driver/costs/line_costs.h"
#include "report/wording.h"

namespace jescape::report {

using driver::LineCost;
using driver::LineCosts;

/// Less of a line's bytes is not worth a row.
inline constexpr double least_share = 0.02;

/// "2.0 GiB" where it is measured, else "about 96 B a call".
std::string amount_text(const driver::Amount& amount, driver::Basis basis);
/// "1.9-2.1 GiB", or "exact"; empty without samples.
std::string range_text(const driver::Amount& amount);
/// There are so few samples that the truth may be under half of it.
bool is_rough(const driver::Amount& amount);
/// "2.0 GiB (41%; 310 samples, 1.9-2.1 GiB)".
std::string figure_text(const driver::Amount& amount, const LineCosts& costs);
/// "96 B", or "in doubt".
std::string bytes_or_doubt(const driver::Amount& amount);
/// "in `Cart.sum`, allocates about 96 B a call".
std::string headline_of(const LineCost& line, const LineCosts& costs);

/// "`String.format`", "concatenation", "the line itself".
std::string part_label(const driver::LinePart& part);
/// "`byte[]` from `Arrays.copyOf`: dies in `Cart.sum`, but the array's length is not a constant".
std::string objects_text(const alloc_model::SiteBytes& objects);
/// That, for the costliest objects that the line is blamed for; else empty.
std::string diagnosis_text(const LineCost& line);
/// "Cart.java:8 (80%), Shop.java:31 (20%)": the first few; empty if there are none.
std::string callers_text(const LineCost& line);
/// Empty if it has no such arrays.
std::string humongous_text(const alloc_model::Humongous& humongous);

/// The stable spelling: `eager-log`.
llvm::StringRef name_of(driver::Idiom idiom);
/// What to do.
std::string advice_text(const driver::Advice& advice);
/// That, and what it saves.
std::string advice_text(const driver::Advice& advice, driver::Basis basis);
/// The line's best advice, without the saving; empty if it has none.
std::string hint_text(const LineCost& line);
/// How far its figures hold, its callers and its advice.
std::vector<Remark> remarks_on(const LineCost& line, driver::Basis basis);

}  // namespace jescape::report
