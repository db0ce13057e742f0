import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.LongSummaryStatistics;

/**
 * Prints the least, most and mean bytes that one call of CLASS#METHOD allocates once C2 has compiled it.
 *
 * <p>The method is {@code public static long METHOD(int)}. Run with {@code -Xbatch}, so that a number of
 * calls is enough to reach C2, and with the method excluded from inlining, so that it is a root.
 */
public final class Meter {
  private static final int ARGUMENTS = 2048;
  private static final int WARM_UP_ROUNDS = 24;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private static long checksum;

  private Meter() {}

  private static long bytesOfCall(MethodHandle handle, int argument) throws Throwable {
    long start = THREADS.getCurrentThreadAllocatedBytes();
    checksum += (long) handle.invokeExact(argument);
    return THREADS.getCurrentThreadAllocatedBytes() - start;
  }

  public static void main(String[] names) throws Throwable {
    for (String name : names) {
      String[] parts = name.split("#");
      Method method = Class.forName(parts[0]).getMethod(parts[1], int.class);
      MethodHandle handle = MethodHandles.lookup().unreflect(method);
      // An odd multiplier visits every argument, in an order that no early profile is biased by.
      for (int call = 0; call < WARM_UP_ROUNDS * ARGUMENTS; call++) {
        bytesOfCall(handle, call * 789 % ARGUMENTS);
      }
      LongSummaryStatistics bytes = new LongSummaryStatistics();
      for (int argument = 0; argument < ARGUMENTS; argument++) {
        bytes.accept(Math.min(bytesOfCall(handle, argument), bytesOfCall(handle, argument)));
      }
      System.out.println(name + " " + bytes.getMin() + " " + bytes.getMax() + " " + bytes.getAverage());
    }
  }
}
