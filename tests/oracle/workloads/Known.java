import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The witness's own test. In a {@code kept} method some object outlives the call; in a {@code dropped} one none does. */
public final class Known {
    private static Object global;
    private static int number = 1000;

    private Object field;

    private Known() {}

    static int droppedLocal() {
        int[] numbers = {1, 2};
        return numbers[1];
    }

    static long droppedBesideWideValues(long seed, double scale, List<Object> unused) {
        Object[][] grid = new Object[2][2];
        grid[0][1] = new Known();
        return seed + (long) scale;
    }

    static void droppedInLocalList() {
        List<Object> list = new ArrayList<>();
        list.add(new Object());
        list.iterator().next();
    }

    static void droppedAfterGlobalStore() {
        global = new Object();
        global = null;
    }

    static void droppedUnderLock() {
        StringBuffer buffer = new StringBuffer();
        synchronized (buffer) {
            buffer.append((Object) ("n" + number));
        }
    }

    static void droppedWhenCaught() {
        try {
            throw new IllegalStateException();
        } catch (IllegalStateException caught) {
            number++;
        }
    }

    static void droppedWhenCalleeThrows() {
        Object local = new Object();
        keptAsException();
    }

    static Object droppedBesideOldResult() {
        Object local = new Object();
        return List.of();
    }

    static Object keptAsResult() {
        return new Object();
    }

    static void keptAsException() {
        throw new IllegalStateException();
    }

    static void keptInStatic() {
        global = new int[1];
    }

    static void keptInReassignedParameter(Known holder) {
        holder.field = new Object();
        holder = null;
    }

    void keptInThis() {
        field = new Object();
    }

    static Supplier<Object> keptAsLambda(Object captured) {
        return () -> captured;
    }

    static String keptAsConcatenation() {
        return "n" + number;
    }

    static Object keptAsBox() {
        return number;
    }

    static Object keptFromCall(int[] numbers) {
        return numbers.clone();
    }

    static void keptAsLock(StringBuffer buffer) {
        buffer.setLength(0);
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            droppedLocal();
            droppedBesideWideValues(1, 2, List.of());
            droppedInLocalList();
            droppedAfterGlobalStore();
            droppedUnderLock();
            droppedWhenCaught();
            droppedBesideOldResult();
            keptAsResult();
            keptInStatic();
            keptInReassignedParameter(new Known());
            new Known().keptInThis();
            keptAsLambda(args);
            keptAsConcatenation();
            keptAsBox();
            keptFromCall(new int[1]);
            keptAsLock(new StringBuffer());
            try {
                droppedWhenCalleeThrows();
            } catch (IllegalStateException expected) {
                number++;
            }
        }
    }
}
