import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;

/** Records each case before its edit, once it is compiled. Prints its idiom, and its bytes before and after. */
public final class Meter {
  private static final int WARM = 11_000, WARM_AGAIN = 1500, MEASURED = 256;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static long sum;

  public static void main(String[] args) throws Exception {
    List<Idioms.Case> cases = new ArrayList<>();
    for (Class<?> type : Idioms.class.getDeclaredClasses()) {
      if (type.getSuperclass() == Idioms.Case.class) cases.add((Idioms.Case) type.getDeclaredConstructor().newInstance());
    }
    Recording recording = new Recording(Configuration.getConfiguration("profile"));
    recording.enable("jdk.ObjectAllocationSample").with("throttle", "off").withStackTrace();
    new Recording().start();  // The first recording throws compiled code away.
    for (Idioms.Case each : cases) warm(each, WARM);
    for (Idioms.Case each : cases) warm(each, WARM_AGAIN);
    long[] before = new long[cases.size()];
    recording.start();
    for (int i = 0; i < before.length; i++) before[i] = bytesOf(cases.get(i), false);
    recording.stop();
    recording.dump(Path.of(args[0]));
    for (int i = 0; i < before.length; i++) {
      Idioms.Case each = cases.get(i);
      System.out.println(each.getClass().getName() + " " + each.idiom + " " + before[i] + " " + bytesOf(each, true));
    }
  }

  private static void warm(Idioms.Case each, int calls) {
    for (int n = 0; n < calls; n++) {
      if (each.before(n) != each.after(n)) throw new AssertionError("the edit changes the result of " + each);
    }
  }

  private static long bytesOf(Idioms.Case each, boolean isEdited) {
    long start = THREADS.getCurrentThreadAllocatedBytes();
    for (int n = 1000; n < 1000 + MEASURED; n++) sum += isEdited ? each.after(n) : each.before(n);
    return THREADS.getCurrentThreadAllocatedBytes() - start;
  }
}
