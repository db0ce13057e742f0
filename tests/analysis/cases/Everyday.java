package cases;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parts of the JDK that have many targets, tables of constants, or ways into each other's packages. */
public final class Everyday {
  private static final Pattern DIGITS = Pattern.compile("[0-9]+");
  static Object sink;

  record Key(int id) {}

  static boolean matched(int id) {
    String text = "id" + id; // expect NoEscape String
    Matcher matcher = DIGITS.matcher(text); // expect NoEscape Matcher
    return matcher.find();
  }

  static void groupMayBeTheText(int id) {
    String text = "1" + id; // expect GlobalEscape String
    Matcher matcher = DIGITS.matcher(text); // expect NoEscape Matcher
    if (matcher.find()) sink = matcher.group();
  }

  static TimeUnit constantByName(String prefix) {
    String name = prefix + "SECONDS"; // expect NoEscape String
    return TimeUnit.valueOf(name);
  }

  static int rounded(long cents) {
    BigDecimal amount = BigDecimal.valueOf(cents, 3);
    BigDecimal rounded = amount.setScale(2, RoundingMode.DOWN); // expect NoEscape BigDecimal
    return rounded.signum();
  }

  static BigDecimal roundedToItself(long cents) {
    BigDecimal amount = new BigDecimal(cents); // expect ArgEscape BigDecimal
    return amount.setScale(0, RoundingMode.DOWN);
  }

  static String joined(int id) {
    String part = "id" + id; // expect NoEscape String
    return new StringJoiner(",").add(part).toString();
  }

  static int collected(int id) {
    Key key = new Key(id); // expect NoEscape Key
    return Stream.of(key).collect(Collectors.toMap(Key::id, each -> each)).size();
  }

  static void collectedAndKept(int id) {
    Key key = new Key(id); // expect GlobalEscape Key
    sink = Stream.of(key).collect(Collectors.toUnmodifiableList());
  }

  static int concurrent(int id) {
    Map<Key, int[]> map = new ConcurrentHashMap<>();
    map.put(new Key(id), new int[1]); // expect NoEscape int[]
    return map.size();
  }

  static long listsInMap(String word) {
    Map<Integer, List<int[]>> lists = new HashMap<>();
    lists.computeIfAbsent(word.length(), length -> new ArrayList<>()).add(new int[1]); // expect NoEscape int[]
    return lists.values().stream().flatMap(List::stream).count();
  }

  static long concatenated(int id) {
    Key key = new Key(id); // expect NoEscape Key
    return Stream.concat(Stream.of(key), Stream.empty()).count();
  }

  static long concatenatedWithAny(int id, Stream<Key> any) {
    Key key = new Key(id); // expect GlobalEscape Key
    return Stream.concat(Stream.of(key), any).count();
  }

  // The summaries that these two use give up on a call whose receiver the method knows.
  static String printed(int id) {
    StringWriter page = new StringWriter(); // expect NoEscape StringWriter
    new PrintWriter(page).format("%d", id);
    return page.toString();
  }

  static int sortedTwice(int id) {
    Key key = new Key(id); // expect NoEscape Key
    Comparator<Key> order = Comparator.comparing(Key::id).thenComparing(Key::id).reversed();
    return Stream.of(key, key).sorted(order).toList().size();
  }

  static int sortedAndKept(int id) {
    Key key = new Key(id); // expect GlobalEscape Key
    Comparator<Key> order = Comparator.comparing(Key::id).thenComparing(each -> (sink = each) == null).reversed();
    return Stream.of(key, key).sorted(order).toList().size();
  }

  // The JDK has many subclasses of these, and an inherited method calls back the receiver's own.
  public static void putInAnyContainer(ArrayList<int[]> list, HashMap<String, int[]> map) {
    list.add(new int[1]); // expect GlobalEscape int[] closed=ArgEscape
    map.put("", new int[1]); // expect GlobalEscape int[] closed=ArgEscape
  }

  public static void addedToAnySet(HashSet<String> set) {
    List<String> more = new ArrayList<>(); // expect GlobalEscape ArrayList closed=NoEscape
    set.addAll(more);
  }

  static int valueBesideAnyKey(Object key) {
    Map<Object, int[]> map = new HashMap<>();
    map.put(key, new int[1]); // expect NoEscape int[]
    return map.size();
  }

  public static class Plain {}

  public static class Base {}

  static final class Ordered extends Base implements Comparable<Object> {
    @Override public int compareTo(Object other) { sink = other; return 0; }
  }

  @SuppressWarnings("unchecked")
  public static void comparedIfPossible(Plain plain, Base base) {
    Object first = plain, second = base;
    if (first instanceof Comparable)
      ((Comparable<Object>) first).compareTo(new int[1]); // expect GlobalEscape int[] closed=NoEscape
    if (second instanceof Comparable)
      ((Comparable<Object>) second).compareTo(new int[1]); // expect GlobalEscape int[]
  }

  static String ownCharset() throws Exception {
    byte[] bytes = new byte[2]; // expect NoEscape byte[]
    return new String(bytes, "utf-8");
  }

  static String anyCharset(String name) throws Exception {
    byte[] bytes = new byte[2]; // expect GlobalEscape byte[]
    return new String(bytes, name);
  }
}
