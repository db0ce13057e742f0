import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Arrays, and the loops and copies that touch them. */
public final class Elements {
  private static final int[] FOUR = {1, 2, 3, 4};
  private static final int[] TWELVE = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

  private static long sum(int[] values) {
    long sum = 0;
    for (int value : values) {
      sum += value;
    }
    return sum;
  }

  public static long fillAndSum4(int x) {
    int[] values = new int[4];
    for (int i = 0; i < values.length; i++) {
      values[i] = x * i;
    }
    return sum(values);
  }

  public static long fillAndSum8(int x) {
    int[] values = new int[8];
    for (int i = 0; i < values.length; i++) {
      values[i] = x * i;
    }
    return sum(values);
  }

  public static long fillAndSum10(int x) {
    int[] values = new int[10];
    for (int i = 0; i < values.length; i++) {
      values[i] = x * i;
    }
    return sum(values);
  }

  public static long fillAndSum12(int x) {
    int[] values = new int[12];
    for (int i = 0; i < values.length; i++) {
      values[i] = x * i;
    }
    return sum(values);
  }

  public static long fillAndSum16(int x) {
    int[] values = new int[16];
    for (int i = 0; i < values.length; i++) {
      values[i] = x * i;
    }
    return sum(values);
  }

  public static long fillAndSum32(int x) {
    int[] values = new int[32];
    for (int i = 0; i < values.length; i++) {
      values[i] = x * i;
    }
    return sum(values);
  }

  public static long variableIndex(int x) {
    return new int[] {x, 2, 3, 4}[x & 3];
  }

  public static long onlyLengthIsRead(int x) {
    return new int[x & 15].length;
  }

  public static long smallClone(int x) {
    return FOUR.clone()[1] + x;
  }

  public static long largeClone(int x) {
    int[] copy = TWELVE.clone();
    copy[0] = x;
    return copy[0] + copy[11];
  }

  public static long smallCopyOf(int x) {
    return Arrays.copyOf(FOUR, 3)[2] + x;
  }

  public static long copiedOut(int x) {
    int[] source = {x, x + 1};
    int[] target = new int[2];
    System.arraycopy(source, 0, target, 0, 2);
    return target[1];
  }

  public static long filled(int x) {
    int[] values = new int[4];
    Arrays.fill(values, x);
    return values[2];
  }

  public static long compared(int x) {
    return Arrays.equals(new int[] {x, 2, 3, 4}, FOUR) ? 1 : 0;
  }

  public static long hashed(int x) {
    return Arrays.hashCode(new int[] {x, 2, 3});
  }

  public static long hashOfTwoBoxes(int x) {
    return Objects.hash(x, x + 1);
  }

  public static long smallMatrix(int x) {
    int[][] matrix = new int[2][2];
    matrix[1][0] = x;
    return matrix[1][0] + matrix[0][1];
  }

  public static long largeMatrix(int x) {
    int[][] matrix = new int[8][3];
    matrix[1][0] = x;
    return matrix[x & 7][0];
  }

  public static long listOfTwo(int x) {
    return List.of("a", "bc").get(x & 1).length();
  }

  public static long listOfThree(int x) {
    return List.of("a", "bc", "def").get(x % 3).length();
  }

  public static long asList(int x) {
    return Arrays.asList("a", "bc").get(1).length() + x;
  }
}
