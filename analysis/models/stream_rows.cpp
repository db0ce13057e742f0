// Streams. A stream is a chain of stages, which have these made-up fields:
//
//   items     its elements
//   source    of a first stage, its spliterator
//   parts     the stages beside it, its functions, and what the threads of a parallel run would see
//   foreign   never written, so it holds something only in a stream that other code can reach
//
// The order of flows does not matter, so a function is applied by the stage that gets it. A parallel stream
// has escaped, and takes with it all that is stored in it. An operation with no row of its own lets
// everything escape, since the real fields are not filled in.
#include "analysis/models/table.h"

namespace jescape::analysis {
namespace {

using script::Word;

constexpr auto always = ModelRow::Holds::Always;
constexpr llvm::StringLiteral support = "java/util/stream/StreamSupport";
constexpr llvm::StringLiteral pipelines = "java/util/stream/*Pipeline";
constexpr llvm::StringLiteral pipelines_and_stages =
    "java/util/stream/*Pipeline java/util/stream/*Pipeline$*";

/// What a function throws comes out of the terminal operation, in whichever method that is.
constexpr Word lazily = "thrown = catch, escape unknown-callee thrown";
/// The spliterator feeds `sink`, which has the interfaces of a real one and, like it, leads to the whole
/// stream.
constexpr Word first_stage =
    "r = stage, r.source = a0, sink.parts = r, return r, "
    "call java/util/Spliterator.characteristics()I a0, "
    "call java/util/Spliterator.getExactSizeIfKnown()J a0, call java/util/Spliterator.estimateSize()J a0, "
    "call java/util/Spliterator.tryAdvance(Ljava/util/function/Consumer;)Z a0 sink, "
    "call java/util/Spliterator.getComparator()Ljava/util/Comparator; a0, "
    "call java/util/Spliterator.forEachRemaining(Ljava/util/function/Consumer;)V a0 sink";
constexpr Word next_stage = "a0.parts = rest, r = stage, r.parts = a0, a0.parts = r, return r";
constexpr Word same_items = "e = a0.items, r.items = e";
/// A stream that other code can reach may have been made parallel there.
constexpr Word terminal = "a0.parts = rest, others = a0.foreign, expose others a0 java/lang/Object";
/// Another stream feeds the stages from `r` on, and its spliterator gets to see them.
constexpr Word inner_stream =
    "trust inner r, inner.parts = r, r.parts = inner, others = inner.foreign, "
    "expose others inner java/lang/Object, inner_items = inner.items, r.items = inner_items";
/// Only a parallel run calls the combiner, whose result is then `others`.
constexpr Word combined = "sum = others, a0.parts = sum";
constexpr Word optional_of_sum =
    "r = call java/util/Optional.ofNullable(Ljava/lang/Object;)Ljava/util/Optional; sum, return r";
constexpr Word optional_of_number = "r = new result, r = constant result, return r";
constexpr Word array_of_items =
    "e = a0.items, array = some [Ljava/lang/Object;, array.[] = e, a0.parts = array";
constexpr Word compare = "call java/lang/Comparable.compareTo(Ljava/lang/Object;)I e e";
/// A first stage hands the caller's own action to its spliterator.
constexpr Word for_each = "e = a0.items, apply a1 e, source = a0.source";

const ModelRow rows[] = {
    {support,
     "stream(Ljava/util/Spliterator;Z)*",
     {lazily, "sink = new java/util/stream/FindOps$FindSink$OfRef", first_stage,
      "e = sink.java/util/stream/FindOps$FindSink#value, r.items = e"},
     always,
     1},
    {support,
     "intStream(Ljava/util/Spliterator$OfInt;Z)*",
     {lazily, "sink = new java/util/stream/ForEachOps$ForEachOp$OfInt", first_stage,
      "call java/util/Spliterator$OfInt.tryAdvance(Ljava/util/function/IntConsumer;)Z a0 sink, "
      "call java/util/Spliterator$OfInt.forEachRemaining(Ljava/util/function/IntConsumer;)V a0 sink"},
     always,
     1},
    {support,
     "longStream(Ljava/util/Spliterator$OfLong;Z)*",
     {lazily, "sink = new java/util/stream/ForEachOps$ForEachOp$OfLong", first_stage,
      "call java/util/Spliterator$OfLong.tryAdvance(Ljava/util/function/LongConsumer;)Z a0 sink, "
      "call java/util/Spliterator$OfLong.forEachRemaining(Ljava/util/function/LongConsumer;)V a0 sink"},
     always,
     1},
    {support,
     "doubleStream(Ljava/util/Spliterator$OfDouble;Z)*",
     {lazily, "sink = new java/util/stream/ForEachOps$ForEachOp$OfDouble", first_stage,
      "call java/util/Spliterator$OfDouble.tryAdvance(Ljava/util/function/DoubleConsumer;)Z a0 sink, "
      "call java/util/Spliterator$OfDouble.forEachRemaining(Ljava/util/function/DoubleConsumer;)V a0 sink"},
     always,
     1},

    // It is parallel if either part is, and its spliterator passes each request on to theirs.
    {"java/util/stream/Stream java/util/stream/IntStream java/util/stream/LongStream "
     "java/util/stream/DoubleStream",
     "concat",
     {"r = stage, inner = a0, inner = a1, source = inner.source, r.source = source, return r", inner_stream}},

    {pipelines_and_stages, "parallel", "escape thread a0, return a0"},
    {pipelines_and_stages, "sequential", "return a0"},
    // What `close` runs is applied in `onClose`.
    {pipelines, "onClose", {lazily, "a0.parts = a1, apply a1, return a0"}},
    {pipelines, "isParallel close", harmless},

    {pipelines,
     "filter peek takeWhile dropWhile sorted(Ljava/util/Comparator;)*",
     {lazily, next_stage, same_items, "apply a1 e e"}},
    {pipelines, "limit asLongStream asDoubleStream", {next_stage, same_items}},
    // Skipping nothing makes no stage.
    {pipelines, "skip", {next_stage, same_items, "return a0"}},
    {pipelines, "sorted()*", {lazily, next_stage, same_items, compare}},
    {pipelines,
     "distinct",
     {lazily, next_stage, same_items, compare,
      "call java/lang/Object.hashCode()I e, call java/lang/Object.equals(Ljava/lang/Object;)Z e e"}},
    {pipelines,
     "map mapToInt mapToLong mapToDouble mapToObj(Ljava/util/function/*Function;)*",
     {lazily, next_stage, "e = a0.items, mapped = apply a1 e, r.items = mapped"}},
    {pipelines, "flatMap*", {lazily, next_stage, "e = a0.items, inner = apply a1 e", inner_stream}},
    {"java/util/stream/IntPipeline",
     "boxed",
     {next_stage, "box = call java/lang/Integer.valueOf(I)Ljava/lang/Integer; _, r.items = box"}},
    {"java/util/stream/LongPipeline",
     "boxed",
     {next_stage, "box = call java/lang/Long.valueOf(J)Ljava/lang/Long; _, r.items = box"}},
    {"java/util/stream/DoublePipeline",
     "boxed",
     {next_stage, "box = call java/lang/Double.valueOf(D)Ljava/lang/Double; _, r.items = box"}},

    {pipelines_and_stages,
     "forEach*(Ljava/util/function/Consumer;)V",
     {lazily, terminal, for_each,
      "call java/util/Spliterator.forEachRemaining(Ljava/util/function/Consumer;)V source a1"}},
    {pipelines_and_stages,
     "forEach*(Ljava/util/function/IntConsumer;)V",
     {lazily, terminal, for_each,
      "call java/util/Spliterator$OfInt.forEachRemaining(Ljava/util/function/IntConsumer;)V source a1"}},
    {pipelines_and_stages,
     "forEach*(Ljava/util/function/LongConsumer;)V",
     {lazily, terminal, for_each,
      "call java/util/Spliterator$OfLong.forEachRemaining(Ljava/util/function/LongConsumer;)V source a1"}},
    {pipelines_and_stages,
     "forEach*(Ljava/util/function/DoubleConsumer;)V",
     {lazily, terminal, for_each,
      "call java/util/Spliterator$OfDouble.forEachRemaining(Ljava/util/function/DoubleConsumer;)V source "
      "a1"}},
    {pipelines, "anyMatch allMatch noneMatch", {lazily, terminal, "e = a0.items, apply a1 e"}},
    {pipelines, "count sum", terminal},

    // The thread that finds an element also makes the Optional.
    {pipelines,
     "findFirst()Ljava/util/Optional; findAny()Ljava/util/Optional;",
     {terminal, "sum = a0.items", optional_of_sum, "a0.parts = r"}},
    {pipelines, "findFirst findAny", {terminal, optional_of_number, "a0.parts = r"}},
    {pipelines,
     "min(Ljava/util/Comparator;)* max(Ljava/util/Comparator;)*",
     {lazily, terminal, "sum = a0.items, apply a1 sum sum", optional_of_sum}},
    {pipelines, "min()* max()* average", {terminal, optional_of_number}},
    {pipelines,
     "reduce(Ljava/util/function/BinaryOperator;)*",
     {lazily, terminal, "e = a0.items, sum = e, sum = apply a1 sum e, a0.parts = sum", optional_of_sum}},
    {pipelines,
     "reduce(Ljava/lang/Object;*",
     {lazily, terminal, combined, "e = a0.items, sum = a1, sum = apply a2 sum e, return sum"}},
    {pipelines,
     "reduce(Ljava/util/function/*BinaryOperator;)*",
     {lazily, terminal, "apply a1", optional_of_number}},
    {pipelines, "reduce(I* reduce(J* reduce(D*", {lazily, terminal, "apply a2"}},

    {pipelines,
     "summaryStatistics toArray()[I toArray()[J toArray()[D",
     {terminal, "r = new result, a0.parts = r, return r"}},
    {pipelines, "toArray()[Ljava/lang/Object;", {terminal, array_of_items, "return array"}},
    {pipelines,
     "toArray(Ljava/util/function/IntFunction;)*",
     {lazily, terminal, "e = a0.items, r = apply a1, r.[] = e, a0.parts = r, return r"}},
    {pipelines,
     "toList",
     {terminal, array_of_items,
      "r = call java/util/List.of([Ljava/lang/Object;)Ljava/util/List; array, return r"}},
    // That of a first stage runs on the spliterator itself.
    {"java/util/stream/ReferencePipeline",
     "iterator",
     {terminal, array_of_items,
      "source = call java/util/Arrays.spliterator([Ljava/lang/Object;)Ljava/util/Spliterator; array, "
      "source = a0.source",
      "r = call java/util/Spliterators.iterator(Ljava/util/Spliterator;)Ljava/util/Iterator; source, "
      "r.parts = a0, return r"}},
    {pipelines,
     "collect(Ljava/util/function/Supplier;*",
     {lazily, terminal, "e = a0.items, r = apply a1, apply a2 r e, a0.parts = r, return r"}},
    {pipelines,
     "collect(Ljava/util/stream/Collector;)*",
     {lazily, terminal, combined,
      "supplier = call java/util/stream/Collector.supplier()Ljava/util/function/Supplier; a1, "
      "accumulator = call java/util/stream/Collector.accumulator()Ljava/util/function/BiConsumer; a1, "
      "combiner = call java/util/stream/Collector.combiner()Ljava/util/function/BinaryOperator; a1, "
      "finisher = call java/util/stream/Collector.finisher()Ljava/util/function/Function; a1, "
      "a0.parts = supplier, a0.parts = accumulator, a0.parts = combiner",
      "traits = call java/util/stream/Collector.characteristics()Ljava/util/Set; a1, "
      "trait = constant java/util/stream/Collector$Characteristics, "
      "call java/util/Set.contains(Ljava/lang/Object;)Z traits trait",
      "e = a0.items, sum = call java/util/function/Supplier.get()Ljava/lang/Object; supplier, "
      "call java/util/function/BiConsumer.accept(Ljava/lang/Object;Ljava/lang/Object;)V accumulator sum e, "
      "done = call java/util/function/Function.apply(Ljava/lang/Object;)Ljava/lang/Object; finisher sum, "
      "return sum, return done"}},

    {pipelines_and_stages, "*", "unknown unknown-callee"},
};

}  // namespace

llvm::ArrayRef<ModelRow> stream_rows() { return rows; }

}  // namespace jescape::analysis
