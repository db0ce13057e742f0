// The Vector API, whose bytecode is only a fallback. C2 keeps a vector in a register, through merges and
// loops too, if it knows the species and the operator (opto/vectorIntrinsics.cpp); it makes an object only
// where one is needed (opto/vector.cpp). The processor is assumed to have each operation.
#pragma once

#include "alloc-model/forecast/objects/heap.h"

namespace jescape::alloc_model::forecasting {

/// For a call of a method of the API. Nothing if it gives an object of some other kind, such as text.
std::optional<Value> run_vector_operation(Run& run, Heap& heap, const Method& method, Values arguments);

}  // namespace jescape::alloc_model::forecasting
