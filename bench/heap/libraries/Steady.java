import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.function.IntToLongFunction;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** Usage: {@code Steady WORKLOAD FILE}. Records the workload once C2 has compiled it, and prints its bytes. */
public final class Steady {
    private static final int WARM_ROUNDS = 30_000;
    private static final int RECORDED_ROUNDS = 200;
    private static long total;

    private Steady() {}

    public static void main(String[] args) throws Exception {
        var workload = (IntToLongFunction) Class.forName(args[0]).getConstructor().newInstance();
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        // The first recording of a JVM discards compiled code, so an empty one comes before the warm-up.
        try (var first = new Recording(); var recording = new Recording(Configuration.getConfiguration("profile"))) {
            first.start();
            recording.enable("jdk.ObjectAllocationSample").with("throttle", "off").withStackTrace();
            repeat(workload, WARM_ROUNDS);
            recording.start();
            long before = threads.getCurrentThreadAllocatedBytes();
            repeat(workload, RECORDED_ROUNDS);
            long bytes = threads.getCurrentThreadAllocatedBytes() - before;
            recording.stop();
            recording.dump(Path.of(args[1]));
            System.out.println(bytes);
        }
    }

    private static void repeat(IntToLongFunction workload, int rounds) {
        for (int round = 0; round < rounds; round++) {
            total += workload.applyAsLong(round);
        }
    }
}
