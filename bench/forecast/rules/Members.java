/** Objects that a temporary makes for itself. */
public final class Members {
  static final class Inner {
    byte[] page;
    int start;
    int count;

    void pointAt(byte[] page, int start) {
      this.page = page;
      this.start = start;
      count = page[start];
    }
  }

  static final class Outer {
    final Inner inner = new Inner();
    byte[] page;
    int start;
  }

  static final class Loose {
    Inner inner = new Inner();
    byte[] page;
    int start;
  }

  static final class Given {
    final Inner inner;

    Given(Inner inner) {
      this.inner = inner;
    }
  }

  static final class Slot {
    Inner inner;
    java.util.function.IntUnaryOperator step;
  }

  record Point(int x, int y) {}

  record Segment(Point from, Point to) {}

  static Point origin = new Point(1, 2);
  static Inner shared = new Inner();
  static byte[] page = new byte[4096];
  static int total;
  static Object kept;

  public static long onlyRead(int x) {
    return new Outer().inner.count + x;
  }

  public static long numberWritten(int x) {
    Outer outer = new Outer();
    outer.inner.count = x;
    return outer.inner.count;
  }

  public static long numberFromArray(int x) {
    Outer outer = new Outer();
    outer.inner.count = page[x];
    return outer.inner.count;
  }

  public static long referenceWritten(int x) {
    Outer outer = new Outer();
    outer.inner.page = page;
    return outer.inner.count + x;
  }

  public static long referenceWrittenLast(int x) {
    Outer outer = new Outer();
    Inner inner = outer.inner;
    inner.page = page;
    return inner.count + x;
  }

  public static long nullWritten(int x) {
    Outer outer = new Outer();
    outer.inner.page = null;
    return outer.inner.count + x;
  }

  public static long referenceInOuter(int x) {
    Outer outer = new Outer();
    outer.page = page;
    return outer.inner.count + x;
  }

  public static long referenceInOuterThenWrite(int x) {
    Outer outer = new Outer();
    outer.page = page;
    outer.inner.count = x;
    return outer.inner.count + x;
  }

  public static long numberInOuter(int x) {
    Outer outer = new Outer();
    outer.start = x;
    return outer.inner.count + outer.start;
  }

  public static long pointedAt(int x) {
    Outer outer = new Outer();
    outer.inner.pointAt(page, x);
    return outer.inner.count;
  }

  public static long bothPointedAt(int x) {
    Outer outer = new Outer();
    outer.page = page;
    outer.start = x;
    outer.inner.pointAt(page, x);
    return outer.inner.count;
  }

  public static long looseNumber(int x) {
    Loose outer = new Loose();
    outer.inner.count = x;
    return outer.inner.count;
  }

  public static long loosePointedAt(int x) {
    Loose outer = new Loose();
    outer.inner.pointAt(page, x);
    return outer.inner.count;
  }

  public static long looseReferenceInOuter(int x) {
    Loose outer = new Loose();
    outer.page = page;
    return outer.inner.count + x;
  }

  public static long looseBothPointedAt(int x) {
    Loose outer = new Loose();
    outer.page = page;
    outer.start = x;
    outer.inner.pointAt(page, x);
    return outer.inner.count;
  }

  public static long givenPointedAt(int x) {
    Given outer = new Given(new Inner());
    outer.inner.pointAt(page, x);
    return outer.inner.count;
  }

  public static long madeFirstPointedAt(int x) {
    Inner inner = new Inner();
    Given outer = new Given(inner);
    outer.inner.pointAt(page, x);
    return outer.inner.count;
  }

  public static long referenceInAnother(int x) {
    Inner other = new Inner();
    Outer outer = new Outer();
    other.count = page[x];
    other.page = page;
    return outer.inner.count + other.count;
  }

  public static long anotherMadeBetween(int x) {
    Outer outer = new Outer();
    Inner other = new Inner();
    other.pointAt(page, x);
    return outer.inner.count + other.count;
  }

  public static long anotherHolderBetween(int x) {
    Outer outer = new Outer();
    Given other = new Given(null);
    return outer.inner.count + (other.inner == null ? x : 0);
  }

  private static Outer viewOrNull(int x) {
    if (page[x] != 0) {
      return null;
    }
    Outer outer = new Outer();
    outer.inner.count = x;
    return outer;
  }

  public static long viewMayBeNull(int x) {
    return viewOrNull(x).inner.count;
  }

  public static long branchBetween(int x) {
    Outer outer = new Outer();
    if ((x & 1) == 0) {
      total++;
    }
    outer.inner.count = x;
    return outer.inner.count;
  }

  public static long branchThenRead(int x) {
    Outer outer = new Outer();
    if ((x & 1) == 0) {
      total++;
    }
    return outer.inner.count;
  }

  public static long checkThenRead(int x) {
    Outer outer = new Outer();
    total += page[x];
    return outer.inner.count;
  }

  public static long checkThenReadOuter(int x) {
    Outer outer = new Outer();
    total += page[x];
    return outer.start;
  }

  public static long readThenCheck(int x) {
    return new Outer().inner.count + page[x];
  }

  public static long nullCheckThenRead(int x) {
    Outer outer = new Outer();
    total += page.length;
    return outer.inner.count;
  }

  public static long nullCheckedBefore(int x) {
    byte[] bytes = page;
    total += bytes.length;
    Outer outer = new Outer();
    outer.inner.count = bytes.length;
    return outer.inner.count;
  }

  public static long argumentCheckThenRead(int x) {
    Outer outer = new Outer();
    if (x < 0) {
      throw new IllegalArgumentException();
    }
    return outer.inner.count;
  }

  public static long looseReferenceWritten(int x) {
    Loose outer = new Loose();
    outer.inner.page = page;
    return outer.inner.count + x;
  }

  public static long readIntoKept(int x) {
    Outer outer = new Outer();
    kept = new int[] {outer.inner.count};
    return x;
  }

  public static long madeFirstStoredLate(int x) {
    Inner inner = new Inner();
    Slot slot = new Slot();
    total += page[x];
    slot.inner = inner;
    total += page[x + 1];
    return slot.inner.count;
  }

  public static long madeFirstStoredAtOnce(int x) {
    Inner inner = new Inner();
    Slot slot = new Slot();
    slot.inner = inner;
    total += page[x];
    return slot.inner.count;
  }

  public static long checkBeforeInner(int x) {
    Slot slot = new Slot();
    total += page[x];
    slot.inner = new Inner();
    return slot.inner.count;
  }

  public static long boxOverCheck(int x) {
    Object[] held = {x + 1000};
    total += page[x];
    return (Integer) held[0];
  }

  public static long lambdaOverCheck(int x) {
    Slot slot = new Slot();
    slot.step = v -> v + x;
    total += page[x];
    return slot.step.applyAsInt(x);
  }

  public static long readInLongLoop(int x) {
    Outer outer = new Outer();
    long sum = 0;
    for (int i = 0; i < x; i++) {
      sum += outer.inner.count ^ i;
    }
    return sum;
  }

  public static long builtFromUncheckedObject(int x) {
    return new Segment(new Point(shared.count, x), null).from().x();
  }

  public static long builtFromCheckedObject(int x) {
    Inner source = shared;
    total += source.start;
    return new Segment(new Point(source.count, x), null).from().x();
  }

  public static long builtFromItsOwnKind(int x) {
    Point source = origin;
    total += source.y();
    return new Segment(new Point(source.x(), x), null).from().x();
  }

  public static long builtFromTemporary(int x) {
    Point source = new Point(x, 3);
    return new Segment(new Point(source.x() + 1, source.y()), null).from().x();
  }

  public static long builtFromQuotient(int x) {
    return new Segment(new Point(100 / (x + 1), x), null).from().x();
  }
}
