#include "alloc-model/heap/source.h"

#include <fmt/format.h>
#include <llvm/Support/Path.h>

#include <thread>

#include "alloc-model/heap/attribution.h"
#include "alloc-model/heap/workload.h"
#include "analysis/analysis.h"
#include "support/error.h"
#include "support/system/memory.h"

namespace jescape::alloc_model {
namespace {

llvm::Expected<std::vector<StackBytes>> weigh_input(const HeapOptions& options, const JvmFlags& flags,
                                                    const HeapConfig& heap, analysis::Analysis& analysis) {
  classfile::Program& program = analysis.functions().program();
  llvm::Expected<C2Rules> rules = hotspot_rules(program.jdk().feature, flags, heap);
  if (!rules) return rules.takeError();
  Layout layout(rules->layout);
  llvm::Expected<JudgedInput> input = options.judge_input(*rules);
  if (!input) return input.takeError();
  return attribute_statically(input->results, input->fates, layout);
}

}  // namespace

llvm::Expected<C2Rules> hotspot_rules(unsigned jdk, JvmFlags flags, const HeapConfig& heap) {
  if (!heap.compresses_references) flags.set("UseCompressedOops", "false");
  llvm::Expected<C2Rules> rules = C2Rules::of(jdk, flags);
  if (rules)
    rules->compiles = rules->escape_analysis = rules->eliminate_allocations = rules->eliminate_locks = true;
  return rules;
}

llvm::Error set_heap(HeapAnswer& answer, const JvmFlags& flags, Machine machine) {
  bool is_this_machine = machine.memory == 0;
  if (is_this_machine) machine.memory = physical_memory();
  if (machine.processors == 0) machine.processors = std::thread::hardware_concurrency();
  if (llvm::Error error = configure_heap(flags, machine).moveInto(answer.config)) {
    return in_context("the JVM would not start", std::move(error));
  }
  llvm::append_range(answer.warnings, flags.warnings);
  const HeapConfig& config = answer.config;
  answer.has_collections = is_modelled(config.collector);
  if (!answer.has_collections) {
    answer.notes.push_back(fmt::format(
        "{} is not modelled, so collections, promotion, pauses and the timeline are left out. The bytes by "
        "scenario and by site hold. For the rest, pass --jvm with -XX:+UseG1GC, -XX:+UseParallelGC or "
        "-XX:+UseSerialGC.",
        name_of(config.collector).str()));
    return llvm::Error::success();
  }
  if (!flags.has("MaxHeapSize") && !flags.has("MaxRAM")) {
    answer.notes.push_back(fmt::format("With no -Xmx, HotSpot sizes the heap by the memory of {} machine.",
                                       is_this_machine ? "this" : "the recorded"));
  }
  auto [least, most] = config.g1_young_bounds(config.max_heap);
  bool young_moves = config.collector == CollectorKind::G1 ? least != most : config.adaptive;
  if (young_moves || (config.initial_heap < config.max_heap && config.initial_young != config.max_young)) {
    answer.notes.push_back(fmt::format(
        "The JVM resizes this heap as it runs, so the count of collections is rough. {} fix its shape.",
        config.collector == CollectorKind::Parallel ? "-Xms and -XX:-UseAdaptiveSizePolicy"
                                                    : "-Xms and -Xmn"));
  }
  return llvm::Error::success();
}

llvm::Expected<Source> open_workload(const HeapOptions& options, unsigned jdk) {
  llvm::Expected<Workload> workload = read_workload(options.workload);
  if (!workload) return workload.takeError();
  Source source;
  HeapAnswer& answer = source.answer;
  answer.source = LoadSource::Workload;
  answer.seconds = workload->seconds;
  llvm::Expected<JvmFlags> flags =
      options.jvm.empty() ? JvmFlags::parse(workload->jvm, llvm::sys::path::parent_path(options.workload))
                          : JvmFlags::parse(options.jvm);
  if (llvm::Error error = flags ? set_heap(answer, *flags, {.jdk = jdk}) : flags.takeError()) {
    return in_context(options.jvm.empty() ? options.workload : "--jvm", std::move(error));
  }
  if (workload->blocked_threads > 0) {
    answer.notes.emplace_back(
        "Blocked threads are in a safe region: they hold no TLAB, and no pause waits for them.");
  }
  for (const DeclaredObjects& objects : workload->objects) {
    SiteBytes& site = answer.stacks.all.emplace_back();
    site.type = objects.name;
    site.bytes = objects.count * objects.object_bytes;
    site.removal = objects.removal;
    site.finding = Finding::Declared;
  }
  source.load = [workload = std::move(*workload)](llvm::ArrayRef<StackBytes> sites) {
    Load load = {.seconds = workload.seconds, .batches = {}, .threads = workload.threads};
    for (auto [objects, site] : llvm::zip_equal(workload.objects, sites)) {
      if (!site.left_out) objects.add_to(load);
    }
    return load;
  };
  return source;
}

llvm::Expected<Source> open_static_weights(const HeapOptions& options, analysis::Analysis& analysis) {
  unsigned jdk = analysis.functions().program().jdk().feature;
  Source source;
  HeapAnswer& answer = source.answer;
  answer.has_lifetimes = false;
  answer.notes.emplace_back(
      "Nothing here is measured. Each site is weighted statically, by its size and ten turns for each loop "
      "around it, and the weights are scaled to a nominal 10 GiB. Pass --profile with a JFR recording for "
      "real figures.");
  llvm::Expected<JvmFlags> flags = JvmFlags::parse(options.jvm);
  if (llvm::Error error = flags ? set_heap(answer, *flags, {.jdk = jdk}) : flags.takeError()) {
    return in_context("--jvm", std::move(error));
  }
  if (auto error = weigh_input(options, *flags, answer.config, analysis).moveInto(answer.stacks.all))
    return error;
  double total = 0;
  for (const StackBytes& each : answer.stacks.all) total += each.bytes;
  for (StackBytes& each : answer.stacks.all) each.bytes *= nominal_bytes / total;
  source.load = [](llvm::ArrayRef<StackBytes> sites) {
    Load load = {.seconds = 1, .batches = {}, .threads = {}};
    for (Removal removal : {Removal::ScalarReplacement, Removal::StackAllocation, Removal::Never}) {
      load.batches.push_back({.born = {0, 1}, .dies = {0, 1}, .removal = removal});
    }
    for (const SiteBytes& site : sites)
      load.batches[static_cast<int>(site.removal)].bytes += site.left_out ? 0 : site.bytes;
    return load;
  };
  return source;
}

}  // namespace jescape::alloc_model
