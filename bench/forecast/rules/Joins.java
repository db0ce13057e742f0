import java.util.Optional;

/** References that meet in one variable. */
public final class Joins {
  static final class Leaf {
    final int value;

    Leaf(int value) {
      this.value = value;
    }
  }

  interface Shape {
    int size();
  }

  record Line(int size) implements Shape {}

  record Tile(int side) implements Shape {
    @Override
    public int size() {
      return side * side;
    }
  }

  static final class Counter {
    int count;
    Leaf last;
  }

  private static final Leaf SHARED = new Leaf(0);
  static int total;

  public static long twoObjects(int x) {
    return ((x & 1) == 0 ? new Leaf(x) : new Leaf(1)).value;
  }

  public static long threeObjects(int x) {
    return ((x & 3) == 0 ? new Leaf(x) : (x & 3) == 1 ? new Leaf(1) : new Leaf(-x)).value;
  }

  public static long objectOrConstant(int x) {
    return ((x & 1) == 0 ? new Leaf(x) : SHARED).value;
  }

  public static long objectOrNull(int x) {
    Leaf leaf = (x & 1) == 0 ? new Leaf(x) : null;
    return leaf != null ? leaf.value : 0;
  }

  public static long objectOrNullTestedLate(int x) {
    Leaf leaf = (x & 1) == 0 ? new Leaf(x) : null;
    if ((x & 2) == 0) {
      total++;
    }
    return leaf != null ? leaf.value : 0;
  }

  public static long twoClassesCalled(int x) {
    Shape shape = (x & 1) == 0 ? new Line(x) : new Tile(x);
    return shape.size();
  }

  public static long twoClassesTested(int x) {
    Shape shape = (x & 1) == 0 ? new Line(x) : new Tile(x);
    return shape instanceof Line ? 1 : 2;
  }

  public static long writtenAfterJoin(int x) {
    Counter counter = (x & 1) == 0 ? new Counter() : new Counter();
    counter.count += x;
    return counter.count;
  }

  public static long twoArrays(int x) {
    return ((x & 1) == 0 ? new int[] {x, 1} : new int[] {2, x})[1];
  }

  public static long reassigned(int x) {
    Leaf leaf = new Leaf(x);
    if ((x & 1) == 0) {
      leaf = new Leaf(leaf.value + 1);
    }
    return leaf.value;
  }

  public static long fieldSetOnBothBranches(int x) {
    Counter counter = new Counter();
    if ((x & 1) == 0) {
      counter.last = new Leaf(x);
    } else {
      counter.last = new Leaf(2);
    }
    return counter.last.value;
  }

  public static long filteredOptional(int x) {
    return Optional.of("abc").filter(text -> text.length() > (x & 7)).isPresent() ? 1 : 0;
  }

  public static long carriedThreeTimes(int x) {
    Leaf leaf = new Leaf(x);
    for (int i = 0; i < 3; i++) {
      leaf = new Leaf(leaf.value + i);
    }
    return leaf.value;
  }

  public static long carriedByLongLoop(int x) {
    Leaf leaf = new Leaf(x);
    for (int i = 0; i < 100; i++) {
      leaf = new Leaf(leaf.value + i);
    }
    return leaf.value;
  }

  public static long twoBoxes(int x) {
    Integer box = (x & 1) == 0 ? Integer.valueOf(x) : Integer.valueOf(-x);
    return box;
  }

  public static long boxOrNull(int x) {
    Long box = (x & 1) == 0 ? Long.valueOf(x) : null;
    return box == null ? 0 : box;
  }

  public static long carriedDouble(int x) {
    Double sum = 0.0;
    for (int i = 0; i <= (x & 7); i++) {
      sum += x;
    }
    return sum.longValue();
  }

  public static long boxesCompared(int x) {
    return Integer.valueOf(x).equals(x ^ (x & 1)) ? 1 : 0;
  }
}
