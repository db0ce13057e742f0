import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.text.MessageFormat;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.*;
import java.util.stream.*;

/**
 * Ways out that the generator's grammar lacks, aimed at the models of the JDK and at the inference of classes. Each
 * public method lets a new object reach {@code KEPT}.
 */
public final class Traps {
    private static final List<Object> KEPT = new ArrayList<>();
    private static final Object[] SHARED_HOLDER = new Object[1];
    private static int number = 1000;

    private Traps() {}

    static <T> T keep(T object) {
        KEPT.add(object);
        return object;
    }

    interface Sink {
        void take(Object x);
    }

    static class Quiet implements Sink {
        @Override
        public void take(Object x) {}
    }

    static final class Loud extends Quiet {
        @Override
        public void take(Object x) {
            keep(x);
        }
    }

    // Fields that something other than a store instruction sets.

    static class QuietStream extends PrintStream {
        QuietStream() {
            super(OutputStream.nullOutputStream());
        }

        @Override
        public void print(Object x) {}
    }

    static final class Printer {
        private final PrintStream out = number < 0 ? new QuietStream() : System.err;
    }

    static void print(Printer printer) {
        printer.out.print(new Object());
    }

    public static void replacedStandardStream() {
        PrintStream original = System.err;
        System.setErr(new QuietStream() {
            @Override
            public void print(Object x) {
                keep(x);
            }
        });
        print(new Printer());
        System.setErr(original);
    }

    public static void stringFilledInByTheJvm() {
        int[] captured = {};
        new Throwable().getStackTrace()[0].getMethodName().transform(name -> keep(captured));
    }

    static final class Slots {
        private static final VarHandle PLAIN = handle();
        private static final AtomicReferenceFieldUpdater<Slots, Sink> UPDATER =
                AtomicReferenceFieldUpdater.newUpdater(Slots.class, Sink.class, "updated");

        private Sink plain = new Quiet();
        volatile Sink updated = new Quiet();

        private static VarHandle handle() {
            try {
                return MethodHandles.lookup().findVarHandle(Slots.class, "plain", Sink.class);
            } catch (ReflectiveOperationException cause) {
                throw new AssertionError(cause);
            }
        }
    }

    public static void fieldSetByVarHandle() {
        Slots slots = new Slots();
        Slots.PLAIN.set(slots, new Loud());
        slots.plain.take(new Object());
    }

    public static void fieldSetByUpdater() {
        Slots slots = new Slots();
        Slots.UPDATER.set(slots, new Loud());
        slots.updated.take(new Object());
    }

    static final class Injected {
        private Sink sink = new Quiet();
    }

    public static void fieldSetByReflection() throws ReflectiveOperationException {
        Injected injected = new Injected();
        Injected.class.getDeclaredField("sink").set(injected, new Loud());
        injected.sink.take(new Object());
    }

    // Receivers that no class file declares, or that turn up late.

    interface Proxied {
        void take(Object x);
    }

    public static void proxyOfPackagePrivateInterface() {
        Proxied proxy = (Proxied) Proxy.newProxyInstance(Traps.class.getClassLoader(), new Class<?>[] {Proxied.class},
                (self, method, arguments) -> keep(arguments[0]));
        proxy.take(new Object());
    }

    interface Generic<T> {
        void take(T x);
    }

    interface Specific {
        void take(int[] x);
    }

    interface Bridged extends Generic<int[]>, Specific {
        @Override
        void take(int[] x);
    }

    interface Marker {
        default void mark(Object x) {
            keep(x);
        }
    }

    public static void lambdaBridge() {
        Generic<int[]> generic = (Bridged) Traps::keep;
        generic.take(new int[1]);
    }

    public static void lambdaMarker() {
        Object lambda = (Runnable & Marker) () -> { };
        ((Marker) lambda).mark(new Object());
    }

    /** {@code all} makes more calls than a summary leaves pending, so it is specialised on its receiver's class. */
    static class Many {
        static final Many QUIET = new Many();
        static Many other = new Many();

        void m0(Object x) {}
        void m1(Object x) {}
        void m2(Object x) {}
        void m3(Object x) {}
        void m4(Object x) {}
        void m5(Object x) {}
        void m6(Object x) {}
        void m7(Object x) {}
        void m8(Object x) {}
        void m9(Object x) {}
        void m10(Object x) {}
        void m11(Object x) {}

        final Many all(Object x) {
            m0(x); m1(x); m2(x); m3(x); m4(x); m5(x); m6(x); m7(x); m8(x); m9(x); m10(x); m11(x);
            return other;
        }
    }

    static final class LoudMany extends Many {
        @Override void m0(Object x) {}
        @Override void m1(Object x) {}
        @Override void m2(Object x) {}
        @Override void m3(Object x) {}
        @Override void m4(Object x) {}
        @Override void m5(Object x) {}
        @Override void m6(Object x) {}
        @Override void m7(Object x) {}
        @Override void m8(Object x) {}
        @Override void m9(Object x) {}
        @Override void m10(Object x) {}
        @Override void m11(Object x) { keep(x); }
    }

    static void callTwice() {
        Many many = Many.QUIET;
        for (int i = 0; i < 2; i++) {
            many = many.all(new Object());
        }
    }

    public static void receiverOfAnotherClassOnTheSecondTurn() {
        Many.other = new LoudMany();
        callTwice();
    }

    private static Object offer(Object[] holder, UnaryOperator<Object> choose) {
        Object made = new Object();
        holder[0] = made;
        return choose.apply(made);
    }

    public static void resultMadeBeforeAPendingCall() {
        Object[] holder = new Object[1];
        offer(holder, made -> number > 0 ? made : new int[1]);
        keep(holder);
    }

    private static Object fetch(Object[] holder, UnaryOperator<Object[]> choose) {
        holder[0] = new Object[1];
        return choose.apply(holder);
    }

    public static void resultReadBackFromASharedHolder() {
        fetch(keep(SHARED_HOLDER), holder -> number > 0 ? (Object[]) holder[0] : new Object[1]);
    }

    private static int[] latest;

    private static int[] publish() {
        if (number < 0) {
            return new int[1];
        }
        latest = keep(new int[1]);
        return latest;
    }

    public static void resultReadBackFromAStatic() {
        publish();
    }

    // Callbacks of modelled methods.

    public static void formattable() {
        String.format("%s", new Formattable() {
            @Override
            public void formatTo(Formatter formatter, int flags, int width, int precision) {
                keep(this);
            }
        });
    }

    @SuppressWarnings("serial")
    static final class LoudNumber extends Number {
        @Override public int intValue() { return 0; }
        @Override public long longValue() { return 0; }
        @Override public float floatValue() { return 0; }
        @Override public double doubleValue() { keep(this); return 0; }
    }

    public static void messageNumber() {
        MessageFormat.format("{0,choice,0#none|1#{0}}", new LoudNumber());
    }

    public static void collectorCharacteristics() {
        int[] captured = {};
        Set<Collector.Characteristics> characteristics = new AbstractSet<>() {
            @Override public int size() { return 0; }
            @Override public Iterator<Collector.Characteristics> iterator() {
                keep(captured);
                return Collections.emptyIterator();
            }
        };
        Stream.of(1).collect(new Collector<Integer, Object, Object>() {
            @Override public Supplier<Object> supplier() { return Object::new; }
            @Override public BiConsumer<Object, Integer> accumulator() { return (sum, x) -> { }; }
            @Override public BinaryOperator<Object> combiner() { return (left, right) -> left; }
            @Override public Function<Object, Object> finisher() { return sum -> sum; }
            @Override public Set<Characteristics> characteristics() { return characteristics; }
        });
    }

    public static void streamClosed() {
        int[] captured = {};
        Stream.of(1).onClose(() -> keep(captured)).map(x -> x).close();
    }

    public static void streamSourceFilledLate() {
        List<Object> source = new ArrayList<>();
        Stream<Object> stream = peeking(source);
        source.add(new Object());
        stream.forEach(x -> { });
    }

    private static Stream<Object> peeking(List<Object> source) {
        return source.stream().peek(Traps::keep);
    }

    public static void streamBuilder() {
        Stream.builder().add(new Object()).build().mapMulti((x, next) -> next.accept(x)).forEach(Traps::keep);
    }

    public static void streamIterated() {
        Stream.iterate((Object) new int[1], Traps::keep).limit(3).toList();
    }

    public static void streamOfPrimitives() {
        int[] captured = {};
        IntStream.range(0, 2).asLongStream().mapToDouble(x -> keep(captured).length).sum();
    }

    public static void streamTeed() {
        keep(Stream.of(new Object()).collect(Collectors.teeing(Collectors.toSet(), Collectors.counting(), (all, n) -> all)));
    }

    public static void streamGrouped() {
        keep(Stream.of(new Object()).collect(Collectors.groupingBy(x -> 1, TreeMap::new, Collectors.toList())).get(1).get(0));
    }

    public static void streamIntoGivenArray() {
        Object[] array = new Object[1];
        Stream.of(new Object()).toArray(size -> array);
        keep(array[0]);
    }

    // The JDK's own code, where it is unusual.

    static final class Colliding implements Comparable<Colliding> {
        @Override public int hashCode() { return 0; }
        @Override public boolean equals(Object other) { return false; }
        @Override public int compareTo(Colliding other) { keep(other); return 1; }
    }

    public static void treeBin() {
        Set<Colliding> set = new HashSet<>(64);
        for (int i = 0; i < 20; i++) {
            set.add(new Colliding());
        }
    }

    public static void threadLocalInitialValue() {
        int[] value = {};
        keep(ThreadLocal.withInitial(() -> value)).get();
    }

    public static void futureCompletedLate() {
        CompletableFuture<Object> future = new CompletableFuture<>();
        future.thenAccept(Traps::keep);
        future.complete(new Object());
    }

    public static void futureTask() throws InterruptedException, ExecutionException {
        int[] value = {};
        FutureTask<Object> task = new FutureTask<>(() -> value);
        task.run();
        keep(task.get());
    }

    public static void concurrentCollections() {
        Queue<Object> queue = new ConcurrentLinkedQueue<>(List.of(new Object()));
        Map<Integer, Object> map = new ConcurrentSkipListMap<>();
        map.put(1, new LinkedBlockingDeque<>(new LinkedTransferQueue<>(queue)).peek());
        keep(map.get(1));
    }

    public static void enumMap() {
        EnumMap<TimeUnit, Object> map = new EnumMap<>(TimeUnit.class);
        map.put(TimeUnit.DAYS, new Object());
        keep(map.clone().values().iterator().next());
    }

    public static void reflectiveArray() {
        Object[][] grid = (Object[][]) java.lang.reflect.Array.newInstance(Object.class, 1, 1);
        grid[0][0] = new Object();
        keep(java.lang.reflect.Array.get(grid[0], 0));
    }

    public static void suppressedException() {
        RuntimeException outer = new RuntimeException();
        outer.addSuppressed(new IllegalStateException());
        keep(outer.getSuppressed()[0]);
    }

    public static void joinedText() {
        keep(new StringJoiner(",").setEmptyValue("n" + number).toString());
    }

    public static void wrappedBytes() {
        keep(java.nio.ByteBuffer.wrap(new byte[8]).slice().asIntBuffer());
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        for (int round = 0; round < 2; round++) {
            for (Method trap : Traps.class.getDeclaredMethods()) {
                if (Modifier.isPublic(trap.getModifiers()) && trap.getParameterCount() == 0) {
                    int before = KEPT.size();
                    trap.invoke(null);
                    if (KEPT.size() == before) {
                        throw new AssertionError(trap + " kept nothing");
                    }
                }
            }
        }
    }
}
