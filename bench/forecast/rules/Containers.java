import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Collections, local and long-lived. */
public final class Containers {
  enum Color { RED, GREEN, BLUE }

  record Key(int row, int column) {}

  private static final List<String> WORDS = List.of("one", "two", "three", "four");
  private static final List<String> LINKED = new LinkedList<>(WORDS);
  private static final List<String> VIEW = Collections.unmodifiableList(new ArrayList<>(WORDS));
  private static final List<String> REUSED = new ArrayList<>();
  private static final Set<String> SET = new HashSet<>(WORDS);
  private static final Map<Integer, String> BY_NUMBER = new HashMap<>(Map.of(1, "one", 200, "two hundred"));
  private static final Map<Key, String> BY_KEY = new HashMap<>(Map.of(new Key(1, 1), "a"));
  private static final Map<String, Integer> ORDERED = new LinkedHashMap<>(Map.of("a", 1, "b", 2));
  private static final Map<String, Integer> SORTED = new TreeMap<>(ORDERED);
  private static final Map<Color, String> BY_COLOR = new EnumMap<>(Map.of(Color.RED, "r", Color.BLUE, "b"));
  private static final Map<String, Integer> COUNTS = new HashMap<>();

  private static long lengths(Iterable<String> words) {
    long sum = 0;
    for (String word : words) {
      sum += word.length();
    }
    return sum;
  }

  public static long linkedList(int x) {
    return lengths(LINKED) + x;
  }

  public static long unmodifiableView(int x) {
    return lengths(VIEW) + x;
  }

  public static long hashSet(int x) {
    return lengths(SET) + x;
  }

  public static long linkedKeys(int x) {
    return lengths(ORDERED.keySet()) + x;
  }

  public static long sortedKeys(int x) {
    return lengths(SORTED.keySet()) + x;
  }

  public static long enumValues(int x) {
    return lengths(BY_COLOR.values()) + x;
  }

  public static long subList(int x) {
    return lengths(WORDS.subList(1, 3)) + x;
  }

  public static long boxedKey(int x) {
    return BY_NUMBER.containsKey(x) ? 1 : 0;
  }

  public static long recordKey(int x) {
    return BY_KEY.containsKey(new Key(x & 1, 1)) ? 1 : 0;
  }

  public static long reusedList(int x) {
    REUSED.clear();
    REUSED.add(WORDS.get(x & 3));
    return REUSED.size();
  }

  public static long overwrittenEntry(int x) {
    COUNTS.put(WORDS.get(x & 3), x & 63);
    return x;
  }

  public static long mapForEach(int x) {
    int[] sum = {x};
    ORDERED.forEach((key, value) -> sum[0] += value);
    return sum[0];
  }

  public static long emptyList(int x) {
    return new ArrayList<String>().size() + x;
  }

  public static long presizedList(int x) {
    List<String> list = new ArrayList<>(2);
    list.add(WORDS.get(x & 3));
    return list.get(0).length();
  }

  public static long localList(int x) {
    List<String> list = new ArrayList<>();
    list.add(WORDS.get(x & 3));
    return list.get(0).length();
  }

  public static long localSet(int x) {
    Set<String> set = new HashSet<>();
    set.add(WORDS.get(x & 3));
    return set.size();
  }

  public static long localDeque(int x) {
    ArrayDeque<String> deque = new ArrayDeque<>();
    deque.push(WORDS.get(x & 3));
    return deque.pop().length();
  }

  public static long rangeSum(int x) {
    return IntStream.range(0, x & 7).sum();
  }

  public static long anyMatch(int x) {
    return WORDS.stream().anyMatch(word -> word.length() == (x & 7)) ? 1 : 0;
  }

  public static long mapToInt(int x) {
    return WORDS.stream().mapToInt(String::length).sum() + x;
  }
}
