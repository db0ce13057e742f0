// The words for the heap model's sites, which every format shares. As in report/wording.h, they are unquoted.
#pragma once

#include <string>

#include "alloc-model/heap/site_bytes.h"

namespace jescape::report {

/// `5.01 ms`, `232 ms`, `1.4 s`.
std::string format_ms(double ms);
/// `Checkout.total`, `new Order`.
std::string method_label(const alloc_model::CodeLine& line);
/// `Checkout.java:41`, or `Checkout.total` without lines; empty where there is no code.
std::string line_label(const alloc_model::CodeLine& line);
/// "`byte[]` from `Arrays.copyOf`".
std::string site_label(const alloc_model::SiteBytes& site);
/// Why the bytes are on the heap under C2, or are not: "stored in a static field, in `Audit.record`".
std::string cause_text(const alloc_model::SiteBytes& site);
/// The stable spelling of the same: `static-field`, `callee-too-large`, `no-site`.
llvm::StringRef cause_code(const alloc_model::SiteBytes& site);

}  // namespace jescape::report
