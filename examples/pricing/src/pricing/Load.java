package pricing;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Sends that many requests to the service, and prints what the JVM's own counter says they allocated. */
public final class Load {
  public static void main(String[] args) {
    Map<String, Long> cents = new HashMap<>();
    for (int article = 1000; article < 1100; article++) cents.put("TEA-" + article, 3L * article);
    Service service = new Service(cents);
    Random random = new Random(1);
    String[] requests = new String[1000];
    for (int i = 0; i < requests.length; i++) requests[i] = request(random);

    int count = Integer.parseInt(args[0]);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    long characters = 0;
    for (int i = 0; i < count; i++) characters += service.handle(requests[random.nextInt(requests.length)]).length();
    long bytes = threads.getCurrentThreadAllocatedBytes() - before;
    System.out.println(bytes / count + " bytes for each request; " + characters + " characters in the replies");
  }

  private static String request(Random random) {
    StringBuilder text = new StringBuilder().append(1000 + random.nextInt(9000)).append(";EUR");
    for (int items = 1 + random.nextInt(4); items > 0; items--) {
      text.append(";TEA-").append(1000 + random.nextInt(100)).append('x').append(1 + random.nextInt(5));
    }
    return text.toString();
  }
}
