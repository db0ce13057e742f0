// What allocations cost in collections, and what removing them would gain: the whole answer of the heap
// model.
//
// Invariant: an answer holds names of code and figures, and nothing else of a recording: no path, argument,
// thread name or environment. Its texts are plain UTF-8 that each format must quote.
#pragma once

#include <llvm/Support/Error.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "alloc-model/heap/config.h"
#include "alloc-model/heap/simulation/run.h"
#include "alloc-model/heap/site_bytes.h"

namespace jescape::analysis {
class Analysis;
}

namespace jescape::alloc_model {

struct JudgedInput {
  std::vector<analysis::MethodResult> results;
  std::vector<MethodFates> fates;
};

struct HeapOptions {
  /// A JFR recording or collapsed stacks. With neither this nor a workload, sites are weighted statically.
  std::string profile;
  /// A TOML workload.
  std::string workload;
  /// The feature release of the JDK whose rules a workload follows.
  unsigned workload_jdk = Machine().jdk;
  /// JVM flags as one command line. Empty: those of the recording or the workload.
  std::string jvm;
  /// Globs for the sites to take out of every scenario.
  std::vector<std::string> without;
  /// What `without` takes out are the objects that survive collections, which a profile cannot tell.
  bool leaves_out_long_lived = false;
  /// What a count of 1 stands for in collapsed stacks; 0 tells bytes from samples by the counts.
  std::uint64_t sample_bytes = 0;
  /// The profile is known to be of an earlier build, so that its lines may differ.
  bool is_of_earlier_build = false;
  /// Where all the classes of the profile are found, its stacks are judged in the closed world.
  bool may_close_world = true;
  /// Static weights need the results of all methods of the input, and their fates under some rules.
  std::function<llvm::Expected<JudgedInput>(const C2Rules&)> judge_input = nullptr;
};

enum class LoadSource : std::uint8_t { Recording, CollapsedStacks, Workload, StaticWeights };
/// `jfr`, `collapsed`, `workload`, `static`.
llvm::StringRef name_of(LoadSource source);

/// One run's figures less another's. A count is negative where the second run has more.
struct Saving {
  double bytes = 0;
  std::int64_t young_collections = 0;
  std::int64_t full_collections = 0;
  double promoted_bytes = 0;
  double pause_ms = 0;
};

struct LockSaving {
  double operations = 0;
  double ms = 0;
};

/// What the recorded JVM did.
struct RecordedCollections {
  std::uint64_t young_collections = 0;
  std::uint64_t full_collections = 0;
  double pause_ms = 0;
  double longest_pause_ms = 0;
};

/// What the `without` globs took out.
struct LeftOut {
  std::vector<std::string> globs;
  /// The `hotspot` scenario with those sites still in it.
  RunTotals before;
  Saving saving;
};

struct HeapAnswer {
  LoadSource source = LoadSource::StaticWeights;
  HeapConfig config;
  bool is_closed_world = false;
  /// The length of the run; 0 if the source has no clock. Times in logs are then fractions of the run.
  double seconds = 0;
  std::uint64_t samples = 0;
  /// Every object was recorded, so the bytes have no sampling error.
  bool is_exact = false;
  /// What the source holds in all, and how much of it matched no site.
  double total_bytes = 0;
  double unmatched_bytes = 0;

  /// False for a collector that is not modelled: of the totals, only bytes and locks then mean anything.
  bool has_collections = true;
  /// False if the source does not tell what survives: every object is then taken to die young, and
  /// promotion, full collections, pauses and running out of memory are unknown and must not be shown.
  bool has_lifetimes = true;
  /// The pauses are scaled to those of the recording. If not, typical costs are assumed.
  bool has_calibrated_pauses = false;

  /// Nothing unless the source is a recording with stop-the-world collections.
  std::optional<RecordedCollections> recorded;
  /// Nothing for a profile made with escape analysis on.
  std::optional<HeapRun> none;
  HeapRun hotspot;
  HeapRun ideal;

  /// `none` less `hotspot`.
  std::optional<Saving> scalar_replacement;
  /// Nothing for static weights either.
  std::optional<LockSaving> lock_elision;
  /// `hotspot` less `ideal`.
  Saving stack_allocation;
  std::optional<LeftOut> left_out;

  /// By the bytes that could still be saved, most first; then those that C2 removes already.
  std::vector<SiteBytes> sites;
  /// The same bytes before they are merged, but not for static weights. Only those of a profile have frames.
  Stacks stacks;
  /// Sentences on what the figures rest on and what is left out.
  std::vector<std::string> notes;
  /// Sentences on what may make them wrong, such as a recording of another build.
  std::vector<std::string> warnings;

  bool is_measured() const {
    return source == LoadSource::Recording || source == LoadSource::CollapsedStacks;
  }
};

/// `analysis` may be null for a workload. Errors name the file or the flag.
llvm::Expected<HeapAnswer> estimate_heap(const HeapOptions& options, analysis::Analysis* analysis);

}  // namespace jescape::alloc_model
