// The bytes that each line of code allocates, and what could become of them.
#pragma once

#include <optional>
#include <string>

#include "alloc-model/forecast/forecast.h"
#include "alloc-model/heap/load.h"
#include "analysis/results.h"

namespace jescape::alloc_model {

/// A line of code as the profile names it.
struct CodeLine {
  /// `com.acme.Checkout`; empty where there is no code, as in a workload.
  std::string class_name = {};
  std::string method = {};
  /// `Checkout.java`; empty if unknown.
  std::string file = {};
  /// 0 if unknown.
  std::uint32_t line = 0;
  /// The method is null if it is not in the program.
  classfile::Place place = {};
};

/// Why bytes are on the heap under C2, or are not.
enum class Finding : std::uint8_t {
  Replaced,         ///< C2 is forecast to remove them.
  Obstructed,       ///< Proven to die in `frame`; `obstacle` keeps C2 from removing them.
  SeenDespiteC2,    ///< The same, but nothing should keep C2 from it: the code was not compiled yet.
  OutlivesCalls,    ///< They die in `frame`, but that frame lasts as long as its thread.
  Escapes,          ///< For `reason`, in `frame`.
  NoSite,           ///< Their stack matches no site of the program.
  UnsampledArrays,  ///< Arrays outside a TLAB that have no sample of their own.
  NotSampled,       ///< The recording has collections but no allocation events.
  Declared,         ///< A workload gives their fate.
};

/// The bytes of one type that one line of the input allocates, itself or through a library, with one fate.
struct SiteBytes {
  /// The innermost frame in the input, or the allocation itself if the stack has none.
  CodeLine site;
  /// The allocation, which may lie in a callee of `site`.
  CodeLine allocation;
  /// `byte[]`; in a workload, the name of the objects.
  std::string type;
  /// For static weights, the site's part of the nominal volume.
  double bytes = 0;
  Removal removal = Removal::Never;
  /// Judged along the stack; nothing if the bytes matched no site.
  std::optional<analysis::Verdict> verdict;
  analysis::Reason reason = analysis::Reason::None;
  Finding finding = Finding::NoSite;
  /// Where the verdict was reached; null where there is none.
  const classfile::Method* frame = nullptr;
  Cause obstacle = {};
  /// A `without` glob matches it.
  bool left_out = false;
};

}  // namespace jescape::alloc_model
