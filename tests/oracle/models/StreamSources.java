package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import oracle.models.Case;

/** What a stream asks of its spliterator, and what it hands to it. */
final class StreamSources {
    /** An empty source, of which a case overrides one method. */
    abstract static class Source<T> implements Spliterator<T> {
        @Override public int characteristics() { return SIZED | SORTED; }
        @Override public long estimateSize() { return 0; }
        @Override public long getExactSizeIfKnown() { return -1; }
        @Override public Comparator<? super T> getComparator() { return null; }
    }

    static class Objects extends Source<Object> {
        @Override public Spliterator<Object> trySplit() { return null; }
        @Override public boolean tryAdvance(Consumer<? super Object> action) { return false; }
        @Override public void forEachRemaining(Consumer<? super Object> action) {}
    }

    static class Ints extends Source<Integer> implements Spliterator.OfInt {
        @Override public Spliterator.OfInt trySplit() { return null; }
        @Override public boolean tryAdvance(IntConsumer action) { return false; }
        @Override public void forEachRemaining(IntConsumer action) {}
    }

    static class Longs extends Source<Long> implements Spliterator.OfLong {
        @Override public Spliterator.OfLong trySplit() { return null; }
        @Override public boolean tryAdvance(LongConsumer action) { return false; }
        @Override public void forEachRemaining(LongConsumer action) {}
    }

    static class Doubles extends Source<Double> implements Spliterator.OfDouble {
        @Override public Spliterator.OfDouble trySplit() { return null; }
        @Override public boolean tryAdvance(DoubleConsumer action) { return false; }
        @Override public void forEachRemaining(DoubleConsumer action) {}
    }

    /** An action that a source may know by its other interface. */
    @SuppressWarnings("overloads")
    static final class Batch implements Consumer<Object>, IntConsumer, LongConsumer, DoubleConsumer, Runnable {
        @Override public void run() { keep(this); }
        @Override public void accept(Object item) {}
        @Override public void accept(int item) {}
        @Override public void accept(long item) {}
        @Override public void accept(double item) {}

        static void recognize(Object action) {
            if (action instanceof Runnable batch) {
                batch.run();
            }
        }
    }

    @Case(GlobalEscape)
    static void streamAsksAboutSource() {
        StreamSupport.stream(new Objects() {
            @Override public int characteristics() { keep(this); return 0; }
        }, false);
        StreamSupport.stream(new Objects() {
            @Override public Comparator<Object> getComparator() { keep(this); return null; }
        }, false);
        StreamSupport.stream(new Objects() {
            @Override public long getExactSizeIfKnown() { keep(this); return 0; }
        }, false).count();
    }

    @Case(GlobalEscape)
    static void streamWalksSource() {
        StreamSupport.stream(new Objects() {
            @Override public void forEachRemaining(Consumer<? super Object> action) { keep(this); }
        }, false).toArray();
        StreamSupport.stream(new Objects() {
            @Override public boolean tryAdvance(Consumer<? super Object> action) { keep(this); return false; }
        }, false).findAny();
    }

    @Case(GlobalEscape)
    static void streamShowsLaterStagesToSource() {
        Object captured = new Object();
        StreamSupport.stream(new Objects() {
            @Override public void forEachRemaining(Consumer<? super Object> action) { keep(action); }
        }, false).skip(1).filter(item -> item != captured).toArray();
    }

    @Case(ArgEscape)
    static Object streamHoldsSource() {
        return StreamSupport.stream(new Objects(), false);
    }

    private static Stream<Object> peeking(List<Object> list) {
        return list.stream().peek(Support::keep);
    }

    @Case(GlobalEscape)
    static void streamReadsSourceLate() {
        List<Object> list = new ArrayList<>();
        Stream<Object> stream = peeking(list);
        list.add(new Object());
        stream.toArray();
    }

    record Feed(Object[] input, Stream<Object> stream) {}

    private static Feed feed() {
        Object[] input = new Object[1];
        return new Feed(input, Arrays.stream(input).peek(Support::keep));
    }

    @Case(GlobalEscape)
    static void streamReadsSourceAfterItsMakerReturns() {
        Feed feed = feed();
        feed.input()[0] = new Object();
        feed.stream().toArray();
    }

    private static Stream<Object[]> oneHolderTwice() {
        Object[] holder = new Object[1];
        return Stream.of(holder, holder).peek(each -> keep(each[0]));
    }

    @Case(GlobalEscape)
    static void streamReadsWhatLaterStageStored() {
        Object stored = new Object();
        oneHolderTwice().forEach(holder -> holder[0] = stored);
    }

    @Case(GlobalEscape)
    static void streamThrowsInTerminalOperation() {
        Stream<Object> stream = StreamSupport.stream(new Objects() {
            @Override public void forEachRemaining(Consumer<? super Object> action) { fail(this); }
        }, false);
        try {
            stream.toArray();
        } catch (Failure failure) {
            keep(failure);
        }
    }

    private static Stream<Object> keepingFailures() {
        return StreamSupport.stream(new Objects() {
            @Override
            public boolean tryAdvance(Consumer<? super Object> action) {
                try {
                    action.accept("first");
                    action.accept("second");
                } catch (Failure failure) {
                    keep(failure);
                }
                return false;
            }

            @Override
            public void forEachRemaining(Consumer<? super Object> action) {
                tryAdvance(action);
            }
        }, false);
    }

    @Case(GlobalEscape)
    static void streamThrowsThroughSource() {
        Object held = new Object();
        keepingFailures().limit(2).forEach(item -> fail(held));
        Object ofMatch = new Object();
        keepingFailures().anyMatch(item -> fail(ofMatch));
        Object ofMax = new Object();
        keepingFailures().max((left, right) -> fail(ofMax) ? 0 : 1);
        Object ofReduce = new Object();
        keepingFailures().reduce((left, right) -> fail(ofReduce));
        keepingFailures().reduce(new Object(), (sum, item) -> fail(sum));
        Object container = new Object();
        keepingFailures().collect(() -> container, (sum, item) -> fail(sum), (left, right) -> { });
    }

    @Case(GlobalEscape)
    static void forEachHandsItsActionToSource() {
        StreamSupport.stream(new Objects() {
            @Override public void forEachRemaining(Consumer<? super Object> action) { Batch.recognize(action); }
        }, false).sequential().skip(0).forEach(new Batch());
    }

    @Case(GlobalEscape)
    static void intStreamWalksSource() {
        StreamSupport.intStream(new Ints() {
            @Override public void forEachRemaining(Consumer<? super Integer> action) { keep(this); }
        }, false).sum();
        StreamSupport.intStream(new Ints() {
            @Override public void forEachRemaining(IntConsumer action) { keep(this); }
        }, false).sum();
        StreamSupport.intStream(new Ints() {
            @Override public boolean tryAdvance(IntConsumer action) { keep(this); return false; }
        }, false).findAny();
    }

    @Case(GlobalEscape)
    static void intStreamHasSinkOfBothInterfaces() {
        StreamSupport.intStream(new Ints() {
            @Override public void forEachRemaining(Consumer<? super Integer> action) {
                action.andThen(item -> keep(this)).accept(0);
            }
        }, false).sum();
    }

    @Case(GlobalEscape)
    static void forEachOrderedHandsItsIntActionToSource() {
        StreamSupport.intStream(new Ints() {
            @Override public void forEachRemaining(IntConsumer action) { Batch.recognize(action); }
        }, false).forEachOrdered(new Batch());
    }

    @Case(GlobalEscape)
    static void longStreamWalksSource() {
        StreamSupport.longStream(new Longs() {
            @Override public void forEachRemaining(Consumer<? super Long> action) { keep(this); }
        }, false).sum();
        StreamSupport.longStream(new Longs() {
            @Override public void forEachRemaining(LongConsumer action) { keep(this); }
        }, false).sum();
        StreamSupport.longStream(new Longs() {
            @Override public boolean tryAdvance(LongConsumer action) { keep(this); return false; }
        }, false).findAny();
    }

    @Case(GlobalEscape)
    static void longStreamHasSinkOfBothInterfaces() {
        StreamSupport.longStream(new Longs() {
            @Override public void forEachRemaining(Consumer<? super Long> action) {
                action.andThen(item -> keep(this)).accept(0L);
            }
        }, false).sum();
    }

    @Case(GlobalEscape)
    static void forEachOrderedHandsItsLongActionToSource() {
        StreamSupport.longStream(new Longs() {
            @Override public void forEachRemaining(LongConsumer action) { Batch.recognize(action); }
        }, false).forEachOrdered(new Batch());
    }

    @Case(GlobalEscape)
    static void doubleStreamWalksSource() {
        StreamSupport.doubleStream(new Doubles() {
            @Override public void forEachRemaining(Consumer<? super Double> action) { keep(this); }
        }, false).sum();
        StreamSupport.doubleStream(new Doubles() {
            @Override public void forEachRemaining(DoubleConsumer action) { keep(this); }
        }, false).sum();
        StreamSupport.doubleStream(new Doubles() {
            @Override public boolean tryAdvance(DoubleConsumer action) { keep(this); return false; }
        }, false).findAny();
    }

    @Case(GlobalEscape)
    static void doubleStreamHasSinkOfBothInterfaces() {
        StreamSupport.doubleStream(new Doubles() {
            @Override public void forEachRemaining(Consumer<? super Double> action) {
                action.andThen(item -> keep(this)).accept(0.0);
            }
        }, false).sum();
    }

    @Case(GlobalEscape)
    static void forEachOrderedHandsItsDoubleActionToSource() {
        StreamSupport.doubleStream(new Doubles() {
            @Override public void forEachRemaining(DoubleConsumer action) { Batch.recognize(action); }
        }, false).forEachOrdered(new Batch());
    }
}
