#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "alloc-model/heap/attribution.h"
#include "alloc-model/heap/recording/humongous_arrays.h"
#include "alloc-model/heap/recording/recorded_load.h"
#include "alloc-model/heap/simulation/pauses.h"
#include "alloc-model/heap/source.h"
#include "alloc-model/heap/stacks/generated_code.h"
#include "alloc-model/heap/stacks/simple_names.h"
#include "analysis/analysis.h"
#include "support/error.h"

namespace jescape::alloc_model {
namespace {

/// A smaller share of the bytes is not worth a warning.
constexpr double notable_share = 0.01;
/// What G1 can fill with old objects, beside its reserve and the least young generation.
constexpr double g1_usable_share = 0.85;
/// What JFR allocates as it starts, and keeps: 2 to 3 MiB.
constexpr double recorder_bytes = 2 * mib;

/// What is kept of a profile to make loads from.
struct Replayable {
  Volume volume;
  Lifetimes lifetimes;
  std::vector<StackTraits> traits;
  /// By stack.
  std::vector<double> elided_locks;
  PauseScale pause_scale;
  bool leaves_out_long_lived = false;

  Load operator()(llvm::ArrayRef<StackBytes> sites) const {
    std::vector<StackTraits> kept = traits;
    double locks = 0;
    for (auto [site, each, its_locks] : llvm::zip_equal(sites, kept, elided_locks)) {
      if (site.left_out) each.scale = 0;
      each.is_long_lived = site.left_out && leaves_out_long_lived;
      locks += site.left_out ? 0 : its_locks;
    }
    Load load = replay(volume, lifetimes, kept);
    load.elidable_locks = locks;
    load.pause_scale = pause_scale;
    return load;
  }
};

class ProfileSource {
 public:
  ProfileSource(const Profile& profile, analysis::Analysis& analysis)
      : profile_(profile), analysis_(analysis), linked_jdk_(analysis.functions().program().jdk().feature) {}

  /// With no flags, under those of the run.
  llvm::Expected<Source> open(const std::optional<JvmFlags>& other_flags, const HeapOptions& options);

 private:
  AttributedProfile attribute(Forecaster& forecaster, bool may_close_world);
  void weigh_sites(std::vector<Attribution>& all, Layout& recorded, Layout& simulated);
  void count_samples();
  void find_humongous_arrays();
  void check_build(llvm::ArrayRef<Attribution> all, bool may_differ);
  void count_collections();
  void read_lifetimes();
  void calibrate(const Machine& machine);
  void adapt_to_other_run();
  void weigh_leak_sampler(bool is_other_run);
  void note_blind_spots();

  const Profile& profile_;
  analysis::Analysis& analysis_;
  unsigned linked_jdk_;
  HeapAnswer answer_;
  Replayable replayable_;
};

llvm::Expected<Source> ProfileSource::open(const std::optional<JvmFlags>& other_flags,
                                           const HeapOptions& options) {
  const JvmFlags& flags = other_flags ? *other_flags : profile_.flags;
  answer_.warnings = profile_.warnings;
  unsigned jdk = profile_.jdk != 0 ? profile_.jdk : linked_jdk_;
  answer_.source = profile_.is_recording ? LoadSource::Recording : LoadSource::CollapsedStacks;
  answer_.seconds = profile_.seconds;
  answer_.is_exact = profile_.has_every_object();
  const Machine machine = {profile_.memory, profile_.processors, jdk};
  if (llvm::Error error = set_heap(answer_, flags, machine)) return error;
  llvm::Expected<C2Rules> rules = hotspot_rules(jdk, flags, answer_.config);
  if (!rules) return rules.takeError();
  llvm::Expected<LayoutRules> recorded_rules = LayoutRules::of(jdk, profile_.flags);
  if (!recorded_rules) return recorded_rules.takeError();

  Forecaster forecaster(analysis_, *rules);
  Layout recorded(*recorded_rules);
  auto [all, frames] = attribute(forecaster, options.may_close_world);
  answer_.stacks.frames = std::move(frames);
  weigh_sites(all, recorded, forecaster.layout());
  check_build(all, options.is_of_earlier_build);
  for (Attribution& each : all) answer_.stacks.all.push_back(std::move(each.site));
  count_samples();
  find_humongous_arrays();
  count_collections();
  read_lifetimes();
  calibrate(machine);
  if (other_flags) adapt_to_other_run();
  replayable_.leaves_out_long_lived = options.leaves_out_long_lived;
  weigh_leak_sampler(other_flags.has_value());
  note_blind_spots();
  return Source{std::move(answer_), !profile_.had_escape_analysis(), std::move(replayable_)};
}

AttributedProfile ProfileSource::attribute(Forecaster& forecaster, bool may_close_world) {
  if (!may_close_world || analysis_.hierarchy().world() == classfile::World::Closed ||
      !is_all_in_sight(profile_, analysis_.functions().program())) {
    return attribute_stacks(profile_, analysis_, forecaster);
  }
  answer_.is_closed_world = true;
  answer_.notes.emplace_back(
      "Every class in the profile was found, so the world is taken as closed. If the run loaded others that "
      "extend these, put them on --classpath, or pass --open-world.");
  analysis::Analysis closed(analysis_.functions(), classfile::World::Closed);
  return attribute_stacks(profile_, closed, forecaster);
}

void ProfileSource::weigh_sites(std::vector<Attribution>& all, Layout& recorded, Layout& simulated) {
  std::vector<double> sizes;
  sizes.reserve(all.size());
  for (const Attribution& each : all) sizes.push_back(each.object_bytes(recorded));
  const Volume& volume = replayable_.volume = measure_volume(profile_, sizes);
  all.resize(volume.by_stack.size());
  sizes.resize(all.size());
  all[volume.unsampled_arrays()].site.finding = Finding::UnsampledArrays;
  all[volume.not_sampled()].site.finding = Finding::NotSampled;
  for (auto [index, each, bytes, size] : llvm::enumerate(all, volume.by_stack, sizes)) {
    llvm::StringRef type = index < profile_.stacks.size() ? profile_.stacks[index].type : llvm::StringRef();
    StackTraits traits = {each.site.removal, type.starts_with("[L") || type.starts_with("[[")};
    // Other flags may give objects another size, as a heap too large for compressed pointers does.
    if (size > 0) {
      traits.scale = each.object_bytes(simulated) / size;
    } else if (traits.holds_references) {
      traits.scale =
          static_cast<double>(simulated.rules().reference_bytes) / recorded.rules().reference_bytes;
    }
    each.site.bytes = bytes * traits.scale;
    if (!each.site.verdict) answer_.unmatched_bytes += each.site.bytes;
    replayable_.traits.push_back(traits);
    // Even without escape analysis C2 merges nested and neighbouring locks on an object, so that eliding them
    // may save no more than one.
    replayable_.elided_locks.push_back(size > 0 && each.elided_locks > 0 ? bytes / size : 0);
  }
}

/// Samples are taken to fall independently, so that the variance of a sum is the sum of their squares.
void ProfileSource::count_samples() {
  std::vector<StackBytes>& stacks = answer_.stacks.all;
  std::vector<double> weights(stacks.size());
  // Collapsed stacks that give bytes do not tell how many samples those were.
  if (!profile_.is_recording && profile_.bytes_per_count == 1) return;
  for (const AllocationSample& sample : profile_.threads | std::views::join) {
    const std::uint64_t count =
        profile_.is_recording ? 1 : std::max<std::uint64_t>(1, sample.bytes / profile_.bytes_per_count);
    answer_.samples += count;
    stacks[sample.stack].samples += count;
    stacks[sample.stack].variance += static_cast<double>(sample.bytes) * sample.bytes / count;
    weights[sample.stack] += sample.bytes;
  }
  for (auto [stack, weight] : llvm::zip_equal(stacks, weights)) {
    const double relative = answer_.is_exact ? 0 : weight > 0 ? stack.variance / (weight * weight) : 1;
    stack.variance = relative * stack.bytes * stack.bytes;
  }
}

/// In the heap that is simulated, whose regions may differ from the recorded ones.
void ProfileSource::find_humongous_arrays() {
  if (answer_.config.collector != CollectorKind::G1) return;
  const Volume& volume = replayable_.volume;
  for (const LargeArray& array :
       llvm::concat<const LargeArray>(volume.humongous_arrays, volume.large_arrays)) {
    const double bytes = array.bytes * replayable_.traits[array.stack].scale;
    if (2 * bytes > answer_.config.alignment) answer_.stacks.all[array.stack].humongous += {1, bytes};
  }
}

void ProfileSource::check_build(llvm::ArrayRef<Attribution> all, bool may_differ) {
  double total = 0, differing = 0, in_input = 0;
  const Attribution* heaviest = nullptr;
  for (const Attribution& each : all.take_front(profile_.stacks.size())) {
    total += each.site.bytes;
    in_input += each.reaches_input ? each.site.bytes : 0;
    if (!each.mismatch) continue;
    differing += each.site.bytes;
    if (!heaviest || each.site.bytes > heaviest->site.bytes) heaviest = &each;
  }
  if (differing > 0 && !may_differ) {
    answer_.warnings.push_back(fmt::format(
        "The profile is of another build, or an agent rewrote its classes: under {:.0f}% of its bytes are "
        "frames that differ from the input, such as `{}#{}`. Their sites were matched by the nearest line "
        "and may be wrong.",
        std::max(1.0, 100 * differing / total), heaviest->mismatch->class_name, heaviest->mismatch->method));
  }
  if (in_input < notable_share * total) {
    answer_.warnings.emplace_back(
        "Next to none of the profile's stacks pass through the input. Is it of another program?");
  }
  if (profile_.jdk != 0 && profile_.jdk != linked_jdk_) {
    answer_.warnings.push_back(
        fmt::format("The recording is from JDK {}, but its frames were looked up in JDK {}. Pass --jdk with "
                    "the one that ran.",
                    profile_.jdk, linked_jdk_));
  }
}

void ProfileSource::count_collections() {
  if (profile_.collections.empty()) return;
  RecordedCollections& run = answer_.recorded.emplace();
  for (const RecordedCollection& collection : profile_.collections) {
    ++(collection.is_full ? run.full_collections : run.young_collections);
    run.pause_ms += collection.pause_ms;
    run.longest_pause_ms = std::max(run.longest_pause_ms, collection.pause_ms);
  }
}

void ProfileSource::read_lifetimes() {
  const Volume& volume = replayable_.volume;
  const Lifetimes& lifetimes = replayable_.lifetimes = infer_all_lifetimes(profile_, volume);
  answer_.has_lifetimes = !profile_.collections.empty();
  double total = 0, unchecked = lifetimes.unchecked;
  for (const Stretch& stretch : volume.stretches) total += stretch.bytes;
  if (!answer_.has_collections || unchecked <= notable_share * total) return;
  std::string blind_spot = fmt::format(
      "The recording does not show whether {:.0f} MiB that it promoted are still alive.", unchecked / mib);
  constexpr llvm::StringRef remedy = "Run `jcmd PID GC.run` before the recording ends to measure it.";
  // An OutOfMemoryError needs evidence, unless the program keeps most of what it allocates.
  const HeapConfig& config = answer_.config;
  double room =
      config.collector == CollectorKind::G1 ? g1_usable_share * config.max_heap : config.geometry().old;
  if (lifetimes.peak_live <= room || unchecked > total / 2) {
    answer_.notes.push_back(fmt::format("{} They are taken to stay alive. {}", blind_spot, remedy.str()));
    return;
  }
  replayable_.lifetimes = infer_all_lifetimes(profile_, volume, room / 4);
  answer_.warnings.push_back(
      fmt::format("{} If they are, this heap is too small and may run out of memory; the figures take most "
                  "of them to die. {}",
                  blind_spot, remedy.str()));
}

void ProfileSource::calibrate(const Machine& machine) {
  HeapAnswer as_recorded;
  // Only flags that --jvm has replaced can be at fault here. The pauses then stay assumed.
  if (llvm::errorToBool(set_heap(as_recorded, profile_.flags, machine))) return;
  std::vector<MeasuredPause> pauses;
  for (auto [collection, moved] : llvm::zip_equal(profile_.collections, replayable_.lifetimes.moved))
    pauses.push_back({{collection.is_full, moved, collection.heap_before}, collection.pause_ms});
  replayable_.pause_scale = calibrate_pauses(pauses, as_recorded.config);
}

void ProfileSource::adapt_to_other_run() {
  replayable_.lifetimes.drop_first_survivors(recorder_bytes);
  if (!replayable_.pause_scale.is_calibrated || !answer_.has_collections) return;
  answer_.notes.emplace_back(
      "The pauses are calibrated on the recorded ones. Under other flags they can be off by a factor of two, "
      "and are more often too long.");
}

void ProfileSource::weigh_leak_sampler(bool is_other_run) {
  double& lingering = replayable_.lifetimes.lingering_share;
  if (!profile_.samples_leaks || lingering < notable_share) return;
  if (is_other_run) lingering = 0;
  answer_.notes.push_back(
      fmt::format("The recorder's leak sampler can keep G1 from freeing dead humongous arrays early, which "
                  "costs collections, and makes them look alive until the heap is marked. {} Record with "
                  "jdk.OldObjectSample#enabled=false to avoid it.",
                  is_other_run ? "These figures are for a run without it."
                               : "These figures include that; those with --jvm do not."));
}

void ProfileSource::note_blind_spots() {
  std::vector<std::string>& notes = answer_.notes;
  if (profile_.is_recording && answer_.samples > 0 && !answer_.is_exact) {
    notes.emplace_back(
        "The ranges take samples to fall at random. In a load that repeats itself exactly they can fall into "
        "step with it, and a line can be further off; `jescape record --exact` counts every object.");
  }
  if (profile_.had_escape_analysis()) {
    notes.emplace_back(
        "A profile made with escape analysis on cannot show what C2 removed. For the `none` scenario and "
        "what scalar replacement and lock elision save, record with -XX:-DoEscapeAnalysis, as `jescape "
        "record --no-escape-analysis` does.");
  }
  if (profile_.threads.empty()) {
    answer_.warnings.emplace_back(
        "The recording has no allocation events, so its bytes come from its collections and have no sites. "
        "Before JDK 16, record with settings=profile.");
  }
  if (profile_.bytes_per_count != 1) {
    notes.push_back(
        fmt::format("Each count is taken as a sample of {} bytes. Pass --sample-bytes for another "
                    "interval, or profile with --total for bytes.",
                    profile_.bytes_per_count));
  }
  const Volume& volume = replayable_.volume;
  std::vector<Stretch> edens = volume.stretches;
  for (const LargeArray& array : volume.humongous_arrays)
    edens[volume.stretch_at(array.seconds)].bytes -= array.bytes;
  double recorded_eden = std::ranges::max(edens, {}, &Stretch::bytes).bytes;
  if (answer_.has_collections && answer_.has_lifetimes &&
      recorded_eden > 2.0 * answer_.config.geometry().eden) {
    notes.push_back(
        fmt::format("The recorded eden held up to {:.0f} MiB, so the recording cannot tell shorter lifetimes "
                    "apart, and promotion in this smaller eden may be well above the figure. Record with a "
                    "young generation no larger than this one to measure it.",
                    recorded_eden / mib));
  }
  if (answer_.has_collections && !answer_.has_lifetimes) {
    notes.emplace_back(
        "The profile holds no stop-the-world collection, so it does not tell what survives. Young "
        "collections are counted as if nothing did; promotion, full collections and pauses are left out.");
  }
}

}  // namespace

llvm::Expected<Source> open_profile(const HeapOptions& options, analysis::Analysis& analysis) {
  llvm::Expected<JvmFlags> flags = JvmFlags::parse(options.jvm);
  if (!flags) return in_context("--jvm", flags.takeError());
  llvm::Expected<Profile> profile = read_profile(options.profile, options.sample_bytes);
  if (!profile) return profile.takeError();
  if (profile->threads.empty() && profile->collections.size() < 2) {
    return make_error(
        options.profile +
        ": the recording has no allocation events and hardly a collection; "
        "record for longer, with -XX:StartFlightRecording=settings=profile or `asprof -e alloc`");
  }
  restore_packages(*profile, analysis.functions().program());
  // Collapsed stacks do not say how the JVM ran, so only the user can.
  if (!profile->is_recording) profile->flags = *flags;
  llvm::Expected<Source> source =
      ProfileSource(*profile, analysis)
          .open(options.jvm.empty() ? std::nullopt : std::optional(*flags), options);
  if (!source) return in_context(options.jvm.empty() ? options.profile : "--jvm", source.takeError());
  return source;
}

}  // namespace jescape::alloc_model
