import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Each case calls one method of the JDK, or one idiom. */
public final class Jdk {
  private static final String[] DIGITS = {"7", "19", "256", "4096"};
  private static final List<String> LIST = Arrays.asList(DIGITS);
  private static final Map<String, Integer> SORTED = new TreeMap<>(Map.of("7", 1, "19", 2));
  private static final Map<String, Integer> SHARED = new ConcurrentHashMap<>(SORTED);
  private static final Set<String> SET = Set.of(DIGITS);
  private static final ArrayDeque<String> QUEUE = new ArrayDeque<>();
  private static final ReentrantLock LOCK = new ReentrantLock();
  private static final ThreadLocal<int[]> SCRATCH = ThreadLocal.withInitial(() -> new int[4]);
  private static final Comparator<String> BY_LENGTH = Comparator.comparingInt(String::length);

  public static long parseInt(int x) {
    return Integer.parseInt(DIGITS[x & 3]);
  }

  public static long longToString(int x) {
    return Long.toString(x).length();
  }

  public static long getBytes(int x) {
    return DIGITS[x & 3].getBytes(StandardCharsets.UTF_8).length;
  }

  public static long stringJoiner(int x) {
    return new StringJoiner("/").add(DIGITS[x & 3]).add("z").toString().length();
  }

  public static long format(int x) {
    return String.format("%d", x).length();
  }

  public static long localDate(int x) {
    return LocalDate.of(2020, 1 + (x & 7), 5).getDayOfYear();
  }

  public static long localTime(int x) {
    return LocalTime.ofSecondOfDay(x).getMinute();
  }

  public static long instant(int x) {
    return Instant.ofEpochMilli(x + 5000L).plusMillis(20).toEpochMilli();
  }

  public static long timeUnit(int x) {
    return TimeUnit.SECONDS.toMillis(x);
  }

  public static long uuid(int x) {
    return new UUID(x, 17).hashCode();
  }

  public static long splittableRandom(int x) {
    return new SplittableRandom(x).nextInt();
  }

  public static long bitSet(int x) {
    BitSet bits = new BitSet();
    bits.set(x & 63);
    return bits.cardinality();
  }

  public static long enumSet(int x) {
    return EnumSet.of(TimeUnit.DAYS, TimeUnit.HOURS).size() + x;
  }

  public static long singletonList(int x) {
    return Collections.singletonList(DIGITS[x & 3]).get(0).length();
  }

  public static long unmodifiableList(int x) {
    return Collections.unmodifiableList(LIST).get(x & 3).length();
  }

  public static long collectionsMax(int x) {
    return Collections.max(LIST, BY_LENGTH).length() + x;
  }

  public static long treeMapGet(int x) {
    return SORTED.getOrDefault(DIGITS[x & 3], 0);
  }

  public static long concurrentGet(int x) {
    return SHARED.containsKey(DIGITS[x & 3]) ? 1 : 0;
  }

  public static long setContains(int x) {
    return SET.contains(DIGITS[x & 3]) ? 1 : 0;
  }

  public static long queue(int x) {
    QUEUE.addLast(DIGITS[x & 3]);
    return QUEUE.removeFirst().length();
  }

  public static long lock(int x) {
    LOCK.lock();
    LOCK.unlock();
    return x;
  }

  public static long threadLocal(int x) {
    return SCRATCH.get()[x & 3];
  }

  public static long mapEntry(int x) {
    return Map.entry(DIGITS[x & 3], LIST).getKey().length();
  }
}
