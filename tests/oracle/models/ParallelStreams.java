package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import oracle.models.Case;

/** What the threads of a parallel stream get to see. */
final class ParallelStreams {
    private static IntStream numbers() {
        return IntStream.range(0, 8).parallel().peek(number -> work());
    }

    private static Stream<Object> objects() {
        return numbers().mapToObj(number -> "");
    }

    @Case(GlobalEscape)
    static void parallelSharesEarlierAndLaterStages() {
        int[] before = new int[1];
        int[] after = new int[1];
        IntStream.range(0, 8).map(number -> before[0]).parallel().forEach(number -> after[0] = work() ? 1 : 0);
    }

    @Case(GlobalEscape)
    static void concatIsParallelIfEitherPartIs() {
        Object captured = new Object();
        Stream.concat(Stream.of(new Object(), ""), objects()).forEach(item -> captured.equals(work()));
    }

    @Case(GlobalEscape)
    static void streamIsParallelFromTheStart() {
        StreamSupport.stream(Arrays.spliterator(new Object[] {new Object(), "", ""}), true).forEach(item -> work());
        StreamSupport.intStream(Arrays.spliterator(new int[8]), true).forEach(item -> work());
        StreamSupport.longStream(Arrays.spliterator(new long[8]), true).forEach(item -> work());
        StreamSupport.doubleStream(Arrays.spliterator(new double[8]), true).forEach(item -> work());
    }

    private static IntStream using(IntStream numbers, Object used) {
        return numbers.peek(number -> used.equals(work()));
    }

    @Case(GlobalEscape)
    static void forEachOnParallelArgument(IntStream numbers) {
        int[] sum = new int[1];
        numbers.forEach(number -> sum[0] += work() ? number : 0);
    }

    @Case(GlobalEscape)
    static void sumOfParallelArgument(IntStream numbers) {
        using(numbers, new Object()).sum();
    }

    @Case(GlobalEscape)
    static void anyMatchAndOthersShareFunctions() {
        Object ofEach = new Object();
        objects().forEach(ofEach::equals);
        Object ofMatch = new Object();
        objects().anyMatch(ofMatch::equals);
        Object ofMax = new Object();
        objects().max((left, right) -> ofMax.hashCode());
        Object ofReduce = new Object();
        numbers().reduce((left, right) -> ofReduce.hashCode());
        Object withIdentity = new Object();
        numbers().reduce(0, (left, right) -> withIdentity.hashCode());
        Object ofCombiner = new Object();
        objects().reduce("", (sum, item) -> sum, (left, right) -> ofCombiner.toString());
        Object container = new Object();
        objects().collect(() -> container, (sum, item) -> { }, (left, right) -> { });
    }

    @Case(GlobalEscape)
    static void toArrayIsWrittenByOtherThreads() {
        numbers().toArray();
        numbers().asLongStream().toArray();
        numbers().asDoubleStream().toArray();
        objects().toArray();
        Object[] given = new Object[8];
        objects().toArray(size -> given);
    }

    @Case(GlobalEscape)
    static void summaryStatisticsIsMadeByOtherThread() {
        numbers().summaryStatistics();
    }

    @Case(GlobalEscape)
    static void findFirstIsMadeByOtherThread() {
        numbers().filter(number -> number == 4).findFirst();
        numbers().filter(number -> number == 4).boxed().findFirst();
    }

    @Case(GlobalEscape)
    static void reduceSharesSums() {
        Object sum = new Object();
        objects().reduce((left, right) -> sum);
        objects().reduce(new Object(), (left, right) -> left);
    }

    @Case(GlobalEscape)
    static void reduceReturnsWhatCombinerMakes() {
        objects().reduce(new Quiet(), (sum, item) -> sum, (left, right) -> new Loud()).take(new Object());
    }

    @Case(GlobalEscape)
    static void collectReturnsWhatCombinerMakes() {
        Object result = objects().collect(new StreamOperations.Dropping() {
            @Override public Supplier<Object> supplier() { return Quiet::new; }
            @Override public BinaryOperator<Object> combiner() { return (left, right) -> new Loud(); }
            @Override public Function<Object, Object> finisher() { return sum -> sum; }
        });
        ((Quiet) result).take(new Object());
    }

    @Case(GlobalEscape)
    static void collectSharesFunctionsAndContainers() {
        objects().collect(new StreamOperations.Dropping() {
            @Override public Supplier<Object> supplier() { return () -> this; }
            @Override public BiConsumer<Object, Object> accumulator() { return (sum, item) -> hashCode(); }
            @Override public BinaryOperator<Object> combiner() { return (left, right) -> this; }
        });
        objects().collect(Collector.of(Object::new, (sum, item) -> { }, (left, right) -> left));
    }
}
