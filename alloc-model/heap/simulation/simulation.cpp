#include "alloc-model/heap/simulation/simulation.h"

#include <algorithm>
#include <cmath>
#include <queue>

#include "alloc-model/heap/simulation/collector.h"
#include "support/error.h"

namespace jescape::alloc_model {
namespace {

constexpr double least_tlab = 2 * kib;
/// The end of a TLAB that is kept for prefetching, and half a small object.
constexpr double waste_per_refill = 640;
/// A TLAB is given up only when less than this share of it is left.
constexpr double refill_waste_share = 1.0 / 64;
/// Small objects that cannot be poured in are allocated this many bytes at a time.
constexpr double clump_bytes = 64 * kib;
constexpr double lock_ns = 4, biased_lock_ns = 1;

bool is_on_heap(const Batch& batch, Scenario scenario) {
  return batch.bytes > 0 && static_cast<int>(batch.removal) >= static_cast<int>(scenario);
}

/// Small objects flow into eden at the sum of their rates; large ones arrive as events in between.
class Simulation {
 public:
  Simulation(const Load& load, const HeapConfig& config, HeapRun& run)
      : load_(load), config_(config), run_(run), totals_(run.totals) {
    auto make = config.collector == CollectorKind::Serial     ? make_serial
                : config.collector == CollectorKind::Parallel ? make_parallel
                                                              : make_g1;
    heap_ = make(config, load, run);
  }

  llvm::Error run(Scenario scenario);

 private:
  struct Event {
    double seconds;
    /// Index into the load's batches, which also breaks ties.
    std::size_t batch;
    /// The how-manieth large object; for a flow, 0 at its start and 1 at its end.
    double step;

    auto operator<=>(const Event&) const = default;
  };
  struct Flow {
    const Batch* batch;
    /// Eden knows when its objects die up to this time of birth.
    double recorded_until;
  };

  bool is_flow(const Batch& batch) const {
    bool may_pretenure =
        config_.pretenure_threshold != 0 && batch.object_bytes >= config_.pretenure_threshold;
    return batch.born.length() > 0 && batch.object_bytes < large_object_bytes && !may_pretenure;
  }
  static double steps_of(const Batch& batch) {
    return std::max(1.0, std::round(batch.bytes / std::max(batch.object_bytes, clump_bytes)));
  }
  static double fraction_of(const Batch& batch, double step) { return (step + 0.5) / steps_of(batch); }
  bool goes_on() const { return !totals_.out_of_memory && run_.log.size() <= max_collections; }

  double tlab_bytes() const;
  double waste_share() const;
  void flow_until(double seconds);
  void record_flow(Flow& flow);
  void record_flows();
  void switch_flow(const Event& event);
  void allocate_large(const Event& event);

  const Load& load_;
  const HeapConfig& config_;
  HeapRun& run_;
  RunTotals& totals_;
  std::unique_ptr<Collector> heap_;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;
  std::vector<Flow> flows_;
  double now_ = 0;
};

double Simulation::tlab_bytes() const {
  double refills = std::max<std::uint64_t>(2, 100 / (2 * config_.tlab_waste_percent));
  double bytes = std::max(least_tlab, heap_->eden_capacity() / (load_.threads.running * refills));
  return config_.collector == CollectorKind::G1 ? std::min(bytes, config_.alignment / 2.0) : bytes;
}

/// Of eden: the end of each TLAB, and half a TLAB for each thread but the one that finds eden full.
double Simulation::waste_share() const {
  if (!config_.use_tlab) return 0;
  double tlab = tlab_bytes();
  double unused = (load_.threads.running - 1) * tlab / 2 / std::max(tlab, heap_->eden_capacity());
  return std::min(0.5, std::min(refill_waste_share, waste_per_refill / tlab) + unused);
}

void Simulation::flow_until(double seconds) {
  double rate = 0, request = least_tlab;
  for (const Flow& flow : flows_) {
    rate += flow.batch->bytes / flow.batch->born.length();
    request = std::max(request, flow.batch->object_bytes);
  }
  // Bytes are counted down, not time, which could stop advancing by rounding.
  for (double left = rate * (seconds - now_); left > 0 && goes_on();) {
    double useful = 1 - waste_share();
    double bytes = std::min(left, std::max(0.0, heap_->eden_room()) * useful);
    heap_->eden().add_garbage(bytes / useful);
    totals_.allocated_bytes += bytes;
    totals_.tlab_waste_bytes += bytes / useful - bytes;
    if (config_.use_tlab) totals_.tlab_refills += bytes / useful / tlab_bytes();
    left -= bytes;
    now_ = std::max(now_, seconds - left / rate);
    if (left <= 0) break;
    record_flows();
    totals_.out_of_memory = !heap_->make_room(request);
  }
  if (goes_on()) now_ = seconds;
}

/// Eden has counted the flow's bytes as garbage so far; this tells it which of them outlive this moment.
void Simulation::record_flow(Flow& flow) {
  const Batch& batch = *flow.batch;
  double from = (flow.recorded_until - batch.born.from) / batch.born.length();
  double to = (now_ - batch.born.from) / batch.born.length();
  flow.recorded_until = now_;
  ObjectGroup alive =
      ObjectGroup{batch.bytes * (to - from), {batch.dies.at(from), batch.dies.at(to)}}.at(now_);
  if (batch.dies == batch.born) return;
  heap_->eden().free_garbage(alive.bytes);
  heap_->eden().add(alive);
}

void Simulation::record_flows() {
  for (Flow& flow : flows_) record_flow(flow);
  heap_->set_time(now_);
}

void Simulation::switch_flow(const Event& event) {
  const Batch& batch = load_.batches[event.batch];
  if (event.step == 0) {
    flows_.push_back({&batch, now_});
    events_.push({batch.born.to, event.batch, 1});
    return;
  }
  auto flow = std::ranges::find(flows_, &batch, &Flow::batch);
  record_flow(*flow);
  flows_.erase(flow);
}

void Simulation::allocate_large(const Event& event) {
  const Batch& batch = load_.batches[event.batch];
  double steps = steps_of(batch);
  double dies = batch.dies.at(fraction_of(batch, event.step));
  double tlab = tlab_bytes();
  double tlab_room = tlab - std::fmod(heap_->eden().used(), tlab);
  bool misses_tlab = batch.object_bytes > tlab_room && tlab_room > tlab * refill_waste_share;
  LargeObject object = {{batch.bytes / steps, {dies, dies}, batch.object_bytes >= large_object_bytes},
                        batch.object_bytes,
                        batch.needs_marking,
                        !config_.use_tlab || misses_tlab || batch.object_bytes > tlab};
  record_flows();
  totals_.out_of_memory = !heap_->allocate(object);
  if (!totals_.out_of_memory) totals_.allocated_bytes += object.group.bytes;
  if (double next = event.step + 1; next < steps) {
    events_.push({batch.born.at(fraction_of(batch, next)), event.batch, next});
  }
}

llvm::Error Simulation::run(Scenario scenario) {
  double large_objects = 0;
  for (std::size_t index = 0; index < load_.batches.size(); ++index) {
    const Batch& batch = load_.batches[index];
    if (!is_on_heap(batch, scenario)) continue;
    if (batch.is_resident) {
      heap_->old().add({batch.bytes, batch.dies});
    } else if (is_flow(batch)) {
      events_.push({batch.born.from, index, 0});
    } else {
      large_objects += steps_of(batch);
      events_.push({batch.born.at(fraction_of(batch, 0)), index, 0});
    }
  }
  if (large_objects > max_large_objects) {
    return make_error("the load has more than 50 million large objects; simulate a shorter run");
  }
  run_.start = {0, heap_->occupancy()};
  while (!events_.empty() && goes_on()) {
    Event event = events_.top();
    events_.pop();
    if (event.seconds > now_) flow_until(event.seconds);
    if (!goes_on()) break;
    is_flow(load_.batches[event.batch]) ? switch_flow(event) : allocate_large(event);
  }
  if (run_.log.size() > max_collections) {
    return make_error("the run takes more than a million collections; give a larger heap or a shorter run");
  }
  run_.end = {totals_.out_of_memory ? now_ : std::max(now_, load_.seconds), heap_->occupancy()};
  return llvm::Error::success();
}

}  // namespace

llvm::StringRef name_of(Removal removal) {
  constexpr llvm::StringRef names[] = {"replaced", "stack", "heap"};
  return names[static_cast<std::size_t>(removal)];
}

llvm::Expected<HeapRun> simulate(const Load& load, const HeapConfig& config, Scenario scenario) {
  HeapRun run;
  RunTotals& totals = run.totals;
  if (is_modelled(config.collector)) {
    if (llvm::Error error = Simulation(load, config, run).run(scenario)) return error;
  } else {
    for (const Batch& batch : load.batches) {
      if (is_on_heap(batch, scenario) && !batch.is_resident) totals.allocated_bytes += batch.bytes;
    }
  }
  double locks = load.other_locks + (scenario == Scenario::None ? load.elidable_locks : 0);
  totals.lock_operations =
      totals.out_of_memory && load.seconds > 0 ? locks * run.end.seconds / load.seconds : locks;
  totals.lock_ms = totals.lock_operations * (config.biased_locking ? biased_lock_ns : lock_ns) / 1e6;
  return run;
}

}  // namespace jescape::alloc_model
