#include "gate/recording/cost_recorder.h"

#include <cmath>
#include <map>

#include "alloc-model/forecast/costs/cost_graph.h"
#include "classfile/names.h"
#include "gate/recording/capture.h"
#include "gate/recording/coverage.h"
#include "gate/rules/method_pattern.h"

namespace jescape::gate {
namespace {

using alloc_model::Cost;
using classfile::Method;
using Kind = CostRecord::Kind;

class CostRecorder {
 public:
  CostRecorder(const alloc_model::CostGraph& graph, Snapshot& snapshot) : graph_(graph), snapshot_(snapshot) {
    for (const ClassRecord& type : snapshot.classes)
      for (const MethodRecord& method : type.methods) records_[method.live] = {&type, &method};
  }

  void record() {
    parallel_for(snapshot_.classes.size(), [&](std::size_t index) {
      release_files_behind(index, snapshot_);
      for (MethodRecord& method : snapshot_.classes[index].methods) record_method(method);
    });
    record_dispatches();
  }

 private:
  std::string name_of(const Method& method) const {
    const auto [owner, record] = records_.lookup(&method);
    return record ? owner->name_of(*record) : classfile::qualified_name(method) + parameters_of(method);
  }

  std::pair<Kind, std::string> key_of(const Cost& cost) const {
    const ir::Instruction& at = *cost.instruction;
    if (cost.callee) return {cost.is_virtual ? Kind::Virtual : Kind::Call, name_of(*cost.callee)};
    if (at.op == ir::Op::Invoke)
      return {Kind::Library, without_numbers(dotted(at.member->owner)) + "#" +
                                 without_numbers(classfile::to_utf8(at.member->name)) +
                                 (cost.is_unsized ? "()" : "")};
    if (at.op == ir::Op::InvokeDynamic && at.dynamic->kind != classfile::DynamicCall::Kind::Lambda)
      return {Kind::Library, "java.lang.invoke#" + classfile::to_utf8(at.dynamic->name)};
    const classfile::Class* type = at.op == ir::Op::InvokeDynamic ? cost.example.type : at.class_operand;
    return {Kind::New, type ? without_numbers(classfile::java_name(*type)) : "java.lang.Object"};
  }

  static void measure(const ir::Function& function, CostRecord& record) {
    record.certainty = alloc_model::Certainty::Guarded;
    for (const Cost* cost : record.live)
      record.certainty = std::min(record.certainty, cost->example.certainty());
    if (record.is_steady()) {
      llvm::erase_if(record.live, [](const Cost* cost) {
        return cost->example.certainty() == alloc_model::Certainty::Guarded;
      });
    }
    llvm::SmallVector<ir::BlockId> blocks;
    double bytes = 0, weights = 0;
    bool is_repeated = false;
    record.is_exact = true;
    for (const Cost* cost : record.live) {
      blocks.push_back(cost->instruction->block);
      const double weight = turns_at(function.blocks[blocks.back()].loop_depth).most;
      bytes += weight * cost->bytes;
      weights += weight;
      is_repeated |= cost->is_repeated;
      record.is_exact &= cost->is_exact;
    }
    record.instructions = blocks.size();
    record.bytes = std::llround(bytes / weights);
    record.times = frequency_of(function, blocks) * turns_at(is_repeated);
    if (record.times.least == 0 && record.is_steady()) record.bypasses = bypasses_of(function, blocks);
  }

  void record_method(MethodRecord& method) const {
    const alloc_model::MethodCosts& costs = graph_.of(*method.live);
    method.is_outline = costs.is_outline;
    std::map<std::pair<Kind, std::string>, llvm::SmallVector<const Cost*, 1>> by_key;
    for (const Cost& cost : costs.costs) by_key[key_of(cost)].push_back(&cost);
    method.costs.reserve(by_key.size());
    for (auto& [key, live] : by_key) {
      method.costs.push_back({.kind = key.first, .name = key.second, .live = std::move(live)});
      measure(*snapshot_.live->of(*method.live), method.costs.back());
    }
  }

  void record_dispatches() {
    std::map<llvm::StringRef, const Method*> callees;
    for (const ClassRecord& type : snapshot_.classes)
      for (const MethodRecord& method : type.methods)
        for (const CostRecord& cost : method.costs)
          if (cost.kind == Kind::Virtual) callees.try_emplace(cost.name, cost.live.front()->callee);
    for (const auto& [name, callee] : callees) {
      Dispatch& dispatch = snapshot_.dispatches.emplace_back(Dispatch{name.str(), {}});
      for (const Method* target : graph_.implementations(*callee)) {
        const MethodRecord* record = records_.lookup(target).second;
        if (record && record->certainty() != alloc_model::Certainty::Guarded)
          dispatch.targets.push_back(name_of(*target));
      }
      llvm::sort(dispatch.targets);
    }
  }

  const alloc_model::CostGraph& graph_;
  Snapshot& snapshot_;
  llvm::DenseMap<const Method*, std::pair<const ClassRecord*, const MethodRecord*>> records_;
};

}  // namespace

void record_costs(const alloc_model::CostGraph& graph, Snapshot& snapshot) {
  snapshot.live_costs = &graph;
  CostRecorder(graph, snapshot).record();
}

}  // namespace jescape::gate
