import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** Objects inside other objects, which JDK 17 analyses only once. */
public final class Nesting {
  static final class Leaf {
    final int value;

    Leaf(int value) {
      this.value = value;
    }
  }

  static final class Holder<T> {
    final T held;

    Holder(T held) {
      this.held = held;
    }
  }

  static final class Mutable<T> {
    T held;

    Mutable(T held) {
      this.held = held;
    }
  }

  record Both(Leaf first, Leaf second) {}

  static Object kept;
  static int count;

  public static long twoOuterFirst(int x) {
    return new Holder<>(new Leaf(x)).held.value;
  }

  public static long threeOuterFirst(int x) {
    return new Holder<>(new Holder<>(new Leaf(x))).held.held.value;
  }

  public static long threeInnerFirst(int x) {
    Leaf leaf = new Leaf(x);
    Holder<Leaf> middle = new Holder<>(leaf);
    return new Holder<>(middle).held.held.value;
  }

  public static long threeMutable(int x) {
    return new Mutable<>(new Mutable<>(new Leaf(x))).held.held.value;
  }

  public static long fourOuterFirst(int x) {
    return new Holder<>(new Holder<>(new Holder<>(new Leaf(x)))).held.held.held.value;
  }

  public static long middleHoldsLeafFirst(int x) {
    Leaf leaf = new Leaf(x);
    return new Holder<>(new Holder<>(leaf)).held.held.value;
  }

  public static long outerLast(int x) {
    Holder<Leaf> middle = new Holder<>(new Leaf(x));
    return new Holder<>(middle).held.held.value;
  }

  public static long leafNeverRead(int x) {
    return new Holder<>(new Holder<>(new Leaf(x))).held.held == null ? 0 : x;
  }

  public static long twoLeaves(int x) {
    Both both = new Both(new Leaf(x), new Leaf(2));
    return both.first().value + both.second().value;
  }

  public static long firstIsKept(int x) {
    Both both = new Both(new Leaf(x), new Leaf(2));
    kept = both.first();
    return both.second().value;
  }

  public static long firstIsKeptLast(int x) {
    Both both = new Both(new Leaf(x), new Leaf(2));
    int value = both.second().value;
    kept = both.first();
    return value;
  }

  public static long secondIsKept(int x) {
    Both both = new Both(new Leaf(x), new Leaf(2));
    kept = both.second();
    return both.first().value;
  }

  public static long threeOfOneClass(int x) {
    Both both = new Both(new Leaf(x), new Leaf(2));
    kept = new Leaf(5);
    return both.first().value + both.second().value;
  }

  public static long readInLoop(int x) {
    Holder<Leaf> holder = new Holder<>(new Leaf(x));
    long sum = 0;
    for (int i = 0; i < (x & 7); i++) {
      sum += holder.held.value ^ i;
    }
    return sum;
  }

  public static long arrayOfLeaves(int x) {
    Leaf[] leaves = {new Leaf(x), new Leaf(3)};
    return leaves[0].value + leaves[1].value;
  }

  public static long optionalOfLeaf(int x) {
    return Optional.of(new Leaf(x)).map(leaf -> new Leaf(leaf.value + 1)).get().value;
  }

  public static long optionalOfHolder(int x) {
    return Optional.of(new Holder<>(new Leaf(x))).get().held.value;
  }

  public static long optionalOfBox(int x) {
    return Optional.of(x).map(value -> value + 1).orElse(0);
  }

  public static long holderOfBox(int x) {
    return new Holder<>(x).held;
  }

  public static long holderOfString(int x) {
    return new Holder<>("n" + (x & 7)).held.hashCode();
  }

  public static long composedLambdas(int x) {
    IntUnaryOperator add = value -> value + x;
    return add.andThen(value -> value * x).applyAsInt(3);
  }
}
