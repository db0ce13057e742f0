package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.lang.reflect.Proxy;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import oracle.models.Case;

/** The operations of sequential streams. */
final class StreamOperations {
    static final class Ranked implements Comparable<Ranked> {
        @Override public int hashCode() { return 0; }
        @Override public int compareTo(Ranked other) { keep(other); return 1; }
    }

    static final class Hashed {
        @Override public int hashCode() { keep(this); return 0; }
    }

    static final class Equated {
        @Override public int hashCode() { return 0; }
        @Override public boolean equals(Object other) { keep(other); return false; }
    }

    static final class Failing implements Comparable<Failing> {
        @Override public int hashCode() { throw new Failure(this); }
        @Override public int compareTo(Failing other) { throw new Failure(this); }
    }

    /** A case overrides one of its methods. */
    static class Dropping implements Collector<Object, Object, Object> {
        @Override public Supplier<Object> supplier() { return Object::new; }
        @Override public BiConsumer<Object, Object> accumulator() { return (sum, item) -> { }; }
        @Override public BinaryOperator<Object> combiner() { return (left, right) -> left; }
        @Override public Function<Object, Object> finisher() { return sum -> ""; }
        @Override public Set<Characteristics> characteristics() { return Collections.emptySet(); }
    }

    private static void runAndKeepFailure(Stream<?> stream) {
        try {
            stream.toArray();
        } catch (Failure failure) {
            keep(failure);
        }
    }

    @Case(GlobalEscape)
    static void sequentialReturnsItself() {
        Stream.of(new Object()).sequential().forEach(Support::keep);
    }

    @Case(NoEscape)
    static boolean isParallelAndCloseKeepNothing() {
        try (Stream<Object> stream = Stream.of(new Object())) {
            return stream.isParallel();
        }
    }

    @Case(GlobalEscape)
    static void closeRunsHandler() {
        Object captured = new Object();
        Stream.of(1).onClose(() -> keep(captured)).map(item -> item).close();
    }

    @Case(GlobalEscape)
    static void filterAndItsSiblingsCallFunction() {
        Stream.of(new Object()).filter(item -> keep(item) == null).toArray();
        Stream.of(new Object()).peek(Support::keep).toArray();
        Stream.of(new Object()).takeWhile(item -> keep(item) == null).toArray();
        Stream.of(new Object()).dropWhile(item -> keep(item) == null).toArray();
        Stream.of(new Object(), new Object()).sorted((left, right) -> keep(right) == null ? 0 : 1).toArray();
        Object captured = new Object();
        IntStream.of(1).filter(item -> keep(captured) == null).sum();
    }

    @Case(GlobalEscape)
    static void filterAndOtherStagesPassItemsOn() {
        Stream.of(new Object()).filter(item -> true).forEach(Support::keep);
        Stream.of(new Object()).sorted().forEach(Support::keep);
        Stream.of(new Object()).distinct().forEach(Support::keep);
    }

    @Case(GlobalEscape)
    static void filterAndOtherStagesThrowInTerminalOperation() {
        runAndKeepFailure(Stream.of(new Object()).filter(Support::fail));
        runAndKeepFailure(Stream.of(new Object()).map(Support::fail));
        runAndKeepFailure(Stream.of(new Failing(), new Failing()).sorted());
        runAndKeepFailure(Stream.of(new Failing(), new Failing()).distinct());
    }

    @Case(ArgEscape)
    static Object filterHoldsFunctionAndEarlierStages() {
        Object captured = new Object();
        return Stream.of(new Object()).filter(item -> item != captured);
    }

    @Case(ArgEscape)
    static Object mapIsHeldByEarlierStage() {
        Object captured = new Object();
        IntStream first = IntStream.of(1);
        first.limit(1).map(item -> captured.hashCode());
        return first;
    }

    @Case(GlobalEscape)
    static void limitPassesItemsOn() {
        Stream.of(new Object()).limit(1).forEach(Support::keep);
        Object captured = new Object();
        IntStream.of(1).asLongStream().asDoubleStream().forEach(item -> keep(captured));
    }

    @Case(GlobalEscape)
    static void skipPassesItemsOn() {
        Stream.of(new Object(), new Object()).skip(1).forEach(Support::keep);
    }

    @Case(GlobalEscape)
    static void sortedComparesItems() {
        Stream.of(new Ranked(), new Ranked()).sorted().toArray();
    }

    @Case(GlobalEscape)
    static void distinctHashesAndComparesItems() {
        Stream.of(new Hashed(), "").distinct().toArray();
        Stream.of(new Equated(), new Equated()).distinct().toArray();
        Ranked[] colliding = new Ranked[20];
        for (int i = 0; i < colliding.length; i++) {
            colliding[i] = new Ranked();
        }
        Stream.of(colliding).distinct().toArray();
    }

    @Case(GlobalEscape)
    static void mapCallsFunctionAndPassesResultOn() {
        Stream.of(new Object()).map(item -> item).forEach(Support::keep);
        Stream.of(new Object()).mapToInt(item -> keep(item).hashCode()).sum();
        Stream.of(new Object()).mapToLong(item -> keep(item).hashCode()).sum();
        Stream.of(new Object()).mapToDouble(item -> keep(item).hashCode()).sum();
        Object captured = new Object();
        LongStream.of(1).mapToObj(item -> captured).forEach(Support::keep);
    }

    @Case(GlobalEscape)
    static void boxedReturnsBoxesThatMayBeShared() {
        synchronized (never() ? new Object() : IntStream.of(1).boxed().toArray()[0]) {
            unique();
        }
        synchronized (never() ? new Object() : LongStream.of(1).boxed().toArray()[0]) {
            unique();
        }
        synchronized (never() ? new Object() : keep(DoubleStream.of(1).boxed().toArray()[0])) {
            unique();
        }
    }

    @Case(GlobalEscape)
    static void forEachCallsActionOfLaterStage() {
        Stream.of(new Object()).limit(1).forEachOrdered(Support::keep);
        Object forInt = new Object();
        IntStream.of(1).limit(1).forEach(item -> keep(forInt));
        Object forLong = new Object();
        LongStream.of(1).limit(1).forEach(item -> keep(forLong));
    }

    @Case(GlobalEscape)
    static void anyMatchAndItsSiblingsCallPredicate() {
        Stream.of(new Object()).anyMatch(item -> keep(item) == null);
        Stream.of(new Object()).allMatch(item -> keep(item) == null);
        Stream.of(new Object()).noneMatch(item -> keep(item) == null);
    }

    @Case(NoEscape)
    static long countAndSumKeepNothing() {
        return Stream.of(new Object()).count() + IntStream.of(new int[2]).sum();
    }

    @Case(GlobalEscape)
    static void findFirstReturnsItem() {
        keep(Stream.of(new Object()).findFirst().get());
        keep(Stream.of(new Object()).findAny().get());
    }

    @Case(GlobalEscape)
    static void findAnyAndOthersReturnSharedEmptyOptional() {
        synchronized ((Object) IntStream.empty().findAny()) {
            unique();
        }
        synchronized ((Object) Stream.empty().findAny()) {
            unique();
        }
        synchronized ((Object) LongStream.empty().max()) {
            unique();
        }
        synchronized ((Object) DoubleStream.empty().reduce(Double::sum)) {
            unique();
        }
    }

    @Case(GlobalEscape)
    static void maxComparesAndReturnsItems() {
        Stream.of(new Object(), new Object()).max((left, right) -> keep(right) == null ? 0 : 1);
        keep(Stream.of(new Object()).min((left, right) -> 0).get());
    }

    @Case(ArgEscape)
    static Object averageIsFresh() {
        return new Object[] {IntStream.of(1).average(), LongStream.of(1).min()};
    }

    @Case(GlobalEscape)
    static void reduceCallsOperatorAndReturnsSum() {
        keep(Stream.of(new Object()).reduce((left, right) -> null).get());
        Object captured = new Object();
        keep(Stream.<Object>of(1, 2).reduce((left, right) -> captured).get());
        Stream.of(new Object(), new Object()).reduce((left, right) -> keep(right));
    }

    @Case(GlobalEscape)
    static void reduceWithIdentityCallsOperatorAndReturnsSum() {
        keep(Stream.empty().reduce(new Object(), (left, right) -> null));
        keep(Stream.of(new Object()).reduce(null, (sum, item) -> item, (left, right) -> null));
    }

    @Case(GlobalEscape)
    static void reduceReturnsWhatEarlierStageMakes() {
        Stream<Object> stream = Stream.of(1).map(item -> keep(new Object()));
        stream.reduce(null, (sum, item) -> never() ? new int[1] : item);
    }

    @Case(GlobalEscape)
    static void reduceOfPrimitivesCallsOperator() {
        Object plain = new Object();
        IntStream.of(1, 2).reduce((left, right) -> keep(plain).hashCode());
        Object withIdentity = new Object();
        LongStream.of(1).reduce(0, (left, right) -> keep(withIdentity).hashCode());
    }

    @Case(NoEscape)
    static void toArrayOfNoPrimitivesIsFresh() {
        synchronized (IntStream.empty().toArray()) {
            IntStream.of(1).summaryStatistics();
        }
    }

    @Case(GlobalEscape)
    static void toArrayHoldsItems() {
        keep(Stream.of(new Object()).toArray()[0]);
        keep(Stream.of(new Object()).toArray(Object[]::new)[0]);
    }

    @Case(ArgEscape)
    static void toArrayFillsGivenArray(Object[] array) {
        Stream.of(new Object()).toArray(size -> array);
    }

    @Case(GlobalEscape)
    static void toListHoldsItemsOrIsShared() {
        keep(Stream.of(new Object()).toList().get(0));
        synchronized (Stream.empty().toList()) {
            unique();
        }
    }

    @Case(GlobalEscape)
    static void collectWithFunctionsReturnsContainer() {
        keep(Stream.of(new Object()).collect(ArrayList::new, List::add, List::addAll).get(0));
        Object container = new Object();
        IntStream.of(1).collect(() -> container, (sum, item) -> keep(sum), (left, right) -> { });
    }

    @Case(GlobalEscape)
    static void collectReturnsContainerOrFinishedResult() {
        keep(Stream.of(new Object()).collect(Collectors.toList()).get(0));
        Object finished = new Object();
        keep(Stream.of(1).collect(new Dropping() {
            @Override public Function<Object, Object> finisher() { return sum -> finished; }
        }));
        Object container = new Object();
        keep(Stream.of(1).collect(new Dropping() {
            @Override public Supplier<Object> supplier() { return () -> container; }
            @Override public Set<Characteristics> characteristics() {
                return Collections.singleton(Characteristics.IDENTITY_FINISH);
            }
        }));
    }

    @Case(GlobalEscape)
    static void collectAsksForCombinerAndCharacteristics() {
        Stream.of(1).collect(new Dropping() {
            @Override public BinaryOperator<Object> combiner() { keep(this); return super.combiner(); }
        });
        Set<Collector.Characteristics> asked = new AbstractSet<>() {
            @Override public int size() { return 0; }
            @Override public Iterator<Collector.Characteristics> iterator() { return null; }
            @Override public boolean contains(Object trait) { return keep(this) == trait; }
        };
        Stream.of(1).collect(new Dropping() {
            @Override public Set<Characteristics> characteristics() { return asked; }
        });
    }

    @Case(GlobalEscape)
    static void onCloseReturnsItselfAndPassesFailureOn() {
        Stream.of(new Object()).onClose(() -> { }).forEach(Support::keep);
        Object held = new Object();
        Stream<Object> stream = Stream.empty().onClose(() -> fail(held));
        try {
            stream.close();
        } catch (Failure failure) {
            keep(failure);
        }
    }

    @Case(GlobalEscape)
    static void flatMapPassesItemsOnAndClosesInnerStream() {
        Stream.of(new Object()).flatMap(Stream::of).forEach(Support::keep);
        keep(Stream.of(new Object()).flatMap(item -> Stream.of(item, "")).findFirst());
        Stream.of(new Object()).flatMapToInt(item -> IntStream.of(1).onClose(() -> keep(item))).sum();
        Object captured = new Object();
        IntStream.of(1).flatMap(number -> IntStream.of(number).peek(each -> keep(captured))).sum();
    }

    @Case(GlobalEscape)
    static void flatMapShowsLaterStagesToInnerSource() {
        Object captured = new Object();
        Stream.of(1).flatMap(item -> StreamSupport.stream(new StreamSources.Objects() {
            @Override public void forEachRemaining(Consumer<? super Object> action) { keep(action); }
        }, false)).forEach(item -> captured.equals(item));
    }

    @Case(GlobalEscape)
    @SuppressWarnings("unchecked")
    static void flatMapShowsLaterStagesToForeignStream() {
        Object captured = new Object();
        Stream<Object> foreign = (Stream<Object>) Proxy.newProxyInstance(null, new Class<?>[] {Stream.class},
                (self, method, arguments) -> keep(arguments) == null ? self : null);
        Stream.of(1).flatMap(item -> foreign).forEach(item -> captured.equals(item));
    }

    @Case(NoEscape)
    static long flatMapKeepsNothing() {
        return Stream.of(List.of(new Object())).flatMap(List::stream).filter(item -> item != null).count();
    }

    @Case(GlobalEscape)
    static void concatPassesItemsOnAndHoldsBothParts() {
        Stream.concat(Stream.of(new Object()), Stream.of(new Object()).filter(item -> true)).forEach(Support::keep);
        Object captured = new Object();
        keep(IntStream.concat(IntStream.of(1), IntStream.of(2).filter(captured::equals)));
        Object closed = new Object();
        Stream.concat(Stream.empty(), Stream.empty().onClose(() -> keep(closed))).close();
    }

    @Case(GlobalEscape)
    static void concatShowsActionToSources() {
        Stream.concat(Stream.empty(), StreamSupport.stream(new StreamSources.Objects() {
            @Override public void forEachRemaining(Consumer<? super Object> action) {
                StreamSources.Batch.recognize(action);
            }
        }, false)).forEach(new StreamSources.Batch());
        Stream.concat(Stream.empty(), StreamSupport.stream(new StreamSources.Objects() {
            @Override public long estimateSize() { keep(this); return 0; }
        }, false));
    }

    @Case(GlobalEscape)
    static void flatMapCallsEitherOverloadOfSource() {
        IntStream inner = StreamSupport.intStream(new StreamSources.Ints() {
            @Override public void forEachRemaining(Consumer<? super Integer> action) {}
            @Override public void forEachRemaining(java.util.function.IntConsumer action) { keep(this); }
        }, false);
        IntStream.of(1).flatMap(number -> inner).sum();
    }

    @Case(NoEscape)
    static long concatKeepsNothing() {
        return Stream.concat(Stream.of(new Object()), Stream.of(new Object())).filter(item -> item != null).count();
    }

    @Case(GlobalEscape)
    static void iteratorCallsEitherOverloadOfSource() {
        StreamSupport.intStream(new StreamSources.Ints() {
            @Override public boolean tryAdvance(Consumer<? super Integer> action) { return keep(this) == null; }
        }, false).boxed().iterator().hasNext();
    }

    @Case(GlobalEscape)
    static void iteratorGivesItemsAndHoldsStream() {
        keep(Stream.of(new Object()).iterator().next());
        keep(Stream.of(1).map(item -> new Object()).iterator().next());
        Stream.of(new Object()).filter(item -> true).iterator().forEachRemaining(Support::keep);
        Object captured = new Object();
        keep(Stream.of(1).filter(captured::equals).iterator());
    }

    @Case(GlobalEscape)
    static void iteratorIsShownToSource() {
        StreamSupport.stream(new StreamSources.Objects() {
            @Override public boolean tryAdvance(Consumer<? super Object> action) { return keep(action) == null; }
        }, false).iterator().hasNext();
        Object captured = new Object();
        StreamSupport.stream(new StreamSources.Objects() {
            @Override public void forEachRemaining(Consumer<? super Object> action) { keep(action); }
        }, false).filter(item -> true).iterator().forEachRemaining(captured::equals);
    }

    @Case(NoEscape)
    static boolean iteratorKeepsNothing() {
        return Stream.of(new Object()).filter(item -> true).iterator().next() == null;
    }

    @Case(GlobalEscape)
    static void mapMultiAndOthersWithNoRow() {
        Stream.concat(Stream.of(new Object()), Stream.empty()).forEach(Support::keep);
        Stream.of(new Object()).mapMulti((item, next) -> next.accept(item)).unordered().forEach(Support::keep);
    }
}
