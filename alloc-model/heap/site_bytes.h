// The bytes that each line of code allocates, and what could become of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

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
  /// Null if the class is not in the program.
  const classfile::Class* owner = nullptr;
  /// The profile is of another build of the method, so this may not be the line that ran.
  bool is_guessed = false;

  bool is_in_input() const { return owner && owner->origin == classfile::Origin::Input; }
};

/// The line of an instruction, with the names of its class file.
CodeLine code_line_of(classfile::Place place);

/// Arrays of over half a G1 region, each of which takes whole regions of the old generation.
struct Humongous {
  std::uint64_t arrays = 0;
  double bytes = 0;

  Humongous& operator+=(const Humongous& more) {
    arrays += more.arrays;
    bytes += more.bytes;
    return *this;
  }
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
  Forecast,         ///< Nothing was measured or proven; `obstacle` is forecast to keep them on the heap.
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
  /// 0 where the source has none, or does not count them.
  std::uint64_t samples = 0;
  /// Of `bytes`, from sampling; 0 if every object was recorded.
  double variance = 0;
  Humongous humongous = {};
  Removal removal = Removal::Never;
  /// Judged along the stack; nothing if the bytes matched no site.
  std::optional<analysis::Verdict> verdict;
  analysis::Reason reason = analysis::Reason::None;
  Finding finding = Finding::NoSite;
  /// Where the verdict was reached; null where there is none.
  const classfile::Method* frame = nullptr;
  Cause obstacle = {};
  /// Of a forecast: a steady state may never allocate them.
  Doubt doubt = {};
  /// A `without` glob matches it.
  bool left_out = false;

  /// Adds the figures of objects that are listed with these.
  void absorb(const SiteBytes& more) {
    bytes += more.bytes;
    samples += more.samples;
    variance += more.variance;
    humongous += more.humongous;
  }
};

/// The objects of one type that were made under one stack.
struct StackBytes : SiteBytes {
  /// Indexes into `Stacks::frames`, innermost first, without the frames that the JVM generates.
  std::vector<std::uint32_t> frames = {};
};

struct Stacks {
  std::vector<CodeLine> frames;
  std::vector<StackBytes> all;
};

}  // namespace jescape::alloc_model
