import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.base.MoreObjects;
import com.google.common.base.Objects;
import com.google.common.base.Optional;
import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ComparisonChain;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Ordering;
import com.google.common.collect.Range;
import com.google.common.hash.Hashing;
import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import com.google.common.primitives.UnsignedInteger;
import java.math.RoundingMode;

/** Each case calls one method of guava, or one idiom. */
public final class Guava {
  private static final String[] NAMES = {"north", "East", "south-west", "up"};
  private static final ImmutableList<String> LIST = ImmutableList.copyOf(NAMES);
  private static final ImmutableSet<String> SET = ImmutableSet.copyOf(NAMES);
  private static final ImmutableMap<String, Integer> MAP = ImmutableMap.of("north", 1, "up", 2, "down", 3);
  private static final Multiset<String> BAG = HashMultiset.create(LIST);
  private static final Range<Integer> RANGE = Range.closed(10, 100);
  private static final Joiner JOINER = Joiner.on(", ");
  private static final Splitter SPLITTER = Splitter.on('-');
  private static final int[] NUMBERS = {4, 8, 15, 16, 23, 42};

  public static long checkArgument(int x) {
    Preconditions.checkArgument(x >= 0, "negative: %s", x);
    return x;
  }

  public static long checkElementIndex(int x) {
    return Preconditions.checkElementIndex(x & 3, 4);
  }

  public static long intsMax(int x) {
    return Ints.max(x, 7, x >> 2);
  }

  public static long intsIndexOf(int x) {
    return Ints.indexOf(NUMBERS, x & 31);
  }

  public static long intsAsList(int x) {
    return Ints.asList(NUMBERS).get(x & 3);
  }

  public static long intsToByteArray(int x) {
    return Ints.toByteArray(x)[3];
  }

  public static long longsRoundTrip(int x) {
    return Longs.fromByteArray(Longs.toByteArray(x));
  }

  public static long gcd(int x) {
    return IntMath.gcd(x, 360);
  }

  public static long log2(int x) {
    return LongMath.log2(x + 1L, RoundingMode.CEILING);
  }

  public static long unsignedPlus(int x) {
    return UnsignedInteger.fromIntBits(x).plus(UnsignedInteger.ONE).longValue();
  }

  public static long comparisonChain(int x) {
    return ComparisonChain.start().compare(x & 3, 2).compare(x, 900).result();
  }

  public static long objectsHashCode(int x) {
    return Objects.hashCode(NAMES[x & 3], NAMES[x >> 2 & 3]);
  }

  public static long firstNonNull(int x) {
    return MoreObjects.firstNonNull(MAP.get(NAMES[x & 3]), 0);
  }

  public static long toStringHelper(int x) {
    return MoreObjects.toStringHelper("Point").add("x", x).toString().length();
  }

  public static long optionalOr(int x) {
    return Optional.of(NAMES[x & 3]).or("none").length();
  }

  public static long optionalFromNullable(int x) {
    return Optional.fromNullable(MAP.get(NAMES[x & 3])).or(0);
  }

  public static long listIteration(int x) {
    long sum = x;
    for (String name : LIST) {
      sum += name.length();
    }
    return sum;
  }

  public static long listOfTwo(int x) {
    return ImmutableList.of(NAMES[x & 3], "z").get(0).length();
  }

  public static long subList(int x) {
    return LIST.subList(1, 3).get(x & 1).length();
  }

  public static long setContains(int x) {
    return SET.contains(NAMES[x & 3]) ? 1 : 0;
  }

  public static long multisetCount(int x) {
    return BAG.count(NAMES[x & 3]);
  }

  public static long immutableEntry(int x) {
    return Maps.immutableEntry(NAMES[x & 3], LIST).getKey().length();
  }

  public static long getLast(int x) {
    return Iterables.getLast(LIST).length() + x;
  }

  public static long reversedView(int x) {
    return Lists.reverse(LIST).get(x & 3).length();
  }

  public static long newArrayList(int x) {
    return Lists.newArrayList(NAMES).size() + x;
  }

  public static long rangeContains(int x) {
    return RANGE.contains(x & 127) ? 1 : 0;
  }

  public static long orderingMax(int x) {
    return Ordering.<String>natural().max(NAMES[x & 3], "m").length();
  }

  public static long join(int x) {
    return JOINER.join(LIST).length() + x;
  }

  public static long split(int x) {
    return Iterables.size(SPLITTER.split(NAMES[x & 3]));
  }

  public static long padStart(int x) {
    return Strings.padStart(NAMES[x & 3], 8, ' ').length();
  }

  public static long charMatcherCount(int x) {
    return CharMatcher.is('t').countIn(NAMES[x & 3]);
  }

  public static long equalsIgnoreCase(int x) {
    return Ascii.equalsIgnoreCase(NAMES[x & 3], "EAST") ? 1 : 0;
  }

  public static long murmurOfInt(int x) {
    return Hashing.murmur3_32_fixed().hashInt(x).asInt();
  }

  public static long hostAndPort(int x) {
    return HostAndPort.fromParts("example.org", x & 1023).getPort();
  }
}
