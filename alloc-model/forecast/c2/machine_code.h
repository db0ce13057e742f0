// A rough count of what the code that C2 emits for a run holds, in the order in which the run comes to it.
#pragma once

#include "alloc-model/forecast/run/cursor.h"

namespace jescape::alloc_model::forecasting {

/// Bytes of x86-64 code under G1, slow paths and traps included.
namespace code_bytes {
inline constexpr std::uint32_t test = 25, call = 40, store_barrier = 130, bulk_operation = 150,
                               null_check = 25;
/// Set so that the pipeline of a stream is too large to inline, as it is on a real JVM.
inline constexpr std::uint32_t class_check = 170;

constexpr std::uint32_t of(ir::Op op) {
  switch (op) {
    using enum ir::Op;
    case New:
    case InvokeDynamic: return 90;
    case NewArray: return 200;
    case ArrayLoad:
    case ArrayStore:
    case CheckCast:
    case InstanceOf: return 30;
    case MonitorEnter: return 250;
    case GetField:
    case PutField:
    case ArrayLength:
    case Arithmetic: return 4;
    default: return 0;
  }
}
}  // namespace code_bytes

class MachineCode {
 public:
  explicit MachineCode(const Cursor& cursor) : cursor_(cursor) {}
  void start() { bytes_ = safepoints_ = tests_ = barriers_ = traps_ = checks_ = 0; }

  /// The body of a loop counts once.
  void emit(std::uint32_t bytes) { bytes_ += cursor_.is_first_turn() ? bytes : 0; }
  std::uint32_t bytes() const { return bytes_; }
  /// For a call that stays, or a loop that is unrolled.
  void resize(std::uint32_t bytes) { bytes_ = bytes; }

  // Two readings of a count are equal if nothing of the kind lies between them.
  void pass_safepoint() { ++safepoints_; }
  /// A safepoint that is sure to stay, with all live objects in its state: a real call, a range check, a
  /// branch that was never taken. A null check is none, as it drops the locals.
  void pass_trap() { ++traps_; }
  /// For null or for zero.
  void pass_check() { ++checks_; }
  void pass_test() { ++tests_; }
  void pass_barrier() { ++barriers_; }
  std::uint32_t safepoints() const { return safepoints_; }
  std::uint32_t traps() const { return traps_; }
  std::uint32_t forks() const { return tests_ + checks_; }
  std::uint32_t tests() const { return tests_; }
  std::uint32_t barriers() const { return barriers_; }

 private:
  const Cursor& cursor_;
  std::uint32_t bytes_ = 0;
  std::uint32_t safepoints_ = 0;
  std::uint32_t traps_ = 0;
  std::uint32_t checks_ = 0;
  std::uint32_t tests_ = 0;
  std::uint32_t barriers_ = 0;
};

}  // namespace jescape::alloc_model::forecasting
