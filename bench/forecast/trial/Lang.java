import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.BooleanUtils;
import org.apache.commons.lang3.CharUtils;
import org.apache.commons.lang3.ObjectUtils;
import org.apache.commons.lang3.Range;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Validate;
import org.apache.commons.lang3.builder.CompareToBuilder;
import org.apache.commons.lang3.builder.EqualsBuilder;
import org.apache.commons.lang3.builder.HashCodeBuilder;
import org.apache.commons.lang3.math.Fraction;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.lang3.mutable.MutableInt;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.commons.lang3.tuple.Triple;

/** Each case calls one method of commons-lang3, or one idiom. */
public final class Lang {
  private static final String[] TEXTS = {"42", " left", "Right ", "true"};
  private static final int[] NUMBERS = {4, 8, 15, 16, 23, 42};

  public static long isBlank(int x) {
    return StringUtils.isBlank(TEXTS[x & 3]) ? 1 : 0;
  }

  public static long isNumeric(int x) {
    return StringUtils.isNumeric(TEXTS[x & 3]) ? 1 : 0;
  }

  public static long countMatches(int x) {
    return StringUtils.countMatches(TEXTS[x & 3], 't');
  }

  public static long capitalize(int x) {
    return StringUtils.capitalize(TEXTS[x & 3]).length();
  }

  public static long strip(int x) {
    return StringUtils.strip(TEXTS[x & 3]).length();
  }

  public static long equalsAny(int x) {
    return StringUtils.equalsAny(TEXTS[x & 3], "true", "yes") ? 1 : 0;
  }

  public static long reverse(int x) {
    return StringUtils.reverse(TEXTS[x & 3]).length();
  }

  public static long arrayContains(int x) {
    return ArrayUtils.contains(NUMBERS, x & 31) ? 1 : 0;
  }

  public static long arrayAdd(int x) {
    return ArrayUtils.add(NUMBERS, x)[x & 3];
  }

  public static long subarray(int x) {
    return ArrayUtils.subarray(NUMBERS, 1, 4)[x & 1];
  }

  public static long toBoolean(int x) {
    return BooleanUtils.toBoolean(TEXTS[x & 3]) ? 1 : 0;
  }

  public static long charToString(int x) {
    return CharUtils.toString((char) (x & 127)).length();
  }

  public static long firstNonNull(int x) {
    return ObjectUtils.firstNonNull(null, TEXTS[x & 3]).length();
  }

  public static long validate(int x) {
    Validate.isTrue(x >= 0, "negative: %d", x);
    return x;
  }

  public static long equalsBuilder(int x) {
    return new EqualsBuilder().append(x & 1, 1).append(x & 2, 2).isEquals() ? 1 : 0;
  }

  public static long hashCodeBuilder(int x) {
    return new HashCodeBuilder(17, 37).append(x).append(3L).toHashCode();
  }

  public static long compareToBuilder(int x) {
    return new CompareToBuilder().append(x & 3, 1).append(x, 99).toComparison();
  }

  public static long fraction(int x) {
    return Fraction.getFraction(x, 7).getProperWhole();
  }

  public static long maxOfArray(int x) {
    return NumberUtils.max(x, 3, 500, x >> 1);
  }

  public static long mutableInt(int x) {
    MutableInt count = new MutableInt(x);
    count.add(5);
    return count.incrementAndGet();
  }

  public static long pair(int x) {
    return Pair.of(TEXTS[x & 3], NUMBERS).getLeft().length();
  }

  public static long triple(int x) {
    return Triple.of(TEXTS[x & 3], "b", "c").hashCode();
  }

  public static long rangeBetween(int x) {
    return Range.between(3, 90).contains(x & 127) ? 1 : 0;
  }
}
