package office;

import java.util.HashMap;
import java.util.Map;
import office.sums.Tally;

/** The program of stacks.txt, which names its lines. */
public class Desk {
  private static final Map<String, String> seen = new HashMap<>();

  /** It costs bytes, and has no site. */
  static void remember(String key) {
    seen.put(key, key);
  }

  static String label(String key) {
    return String.format("key %s", key);
  }

  public static long serve(String key) {
    // Each call is a branch of the flame graph.
    remember(key);
    String label = label(key);
    return Tally.sum(label.length());
  }
}
