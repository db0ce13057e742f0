package cases;

import java.util.*;
import java.util.stream.*;

/** The model of streams. */
public final class Streams {
  static Object sink;

  static final class Item implements Comparable<Item> {
    int size;

    @Override
    public int compareTo(Item other) {
      sink = other;
      return 0;
    }
  }

  static long sequential(int n) {
    Item item = new Item(); // expect NoEscape Item
    return Stream.of(item).filter(each -> each.size > n).skip(1).mapToLong(each -> each.size).sum(); // expect NoEscape Predicate
  }

  static double primitives(int n) {
    IntStream numbers = IntStream.range(0, n).map(i -> i + n); // expect NoEscape IntUnaryOperator
    return numbers.asLongStream().reduce(0, (a, b) -> a + b + n) // expect NoEscape LongBinaryOperator
        + LongStream.of(n).max().orElse(0) // expect NoEscape OptionalLong
        + DoubleStream.of(n).summaryStatistics().getSum(); // expect NoEscape DoubleSummaryStatistics
  }

  static void parallelFromTheStart(int n) {
    Arrays.asList(1, 2).parallelStream().forEach(i -> Math.abs(i + n)); // expect GlobalEscape Consumer
  }

  static long parallelLater(int n) {
    IntStream numbers = IntStream.range(0, n).map(i -> i + n); // expect GlobalEscape IntUnaryOperator
    return numbers.boxed().parallel().count();
  }

  static Stream<Item> unfinished(int n) {
    return Stream.of(new Item()).sequential().peek(each -> each.size = n); // expect ArgEscape Consumer
  }

  static void eachOperationPassesElementsOn() {
    Stream.of(new Item()).forEach(each -> sink = each); // expect GlobalEscape Item
    Stream.of(new Item()).sorted().count(); // expect GlobalEscape Item
    Stream.of(new Item()).sorted((a, b) -> 0).count(); // expect NoEscape Item
    sink = Stream.of(new Item()).map(each -> each).distinct().findFirst().get(); // expect GlobalEscape Item
    sink = Stream.of(new Item()).map(each -> "").findAny().get(); // expect NoEscape Item
    sink = Stream.of(new Item()).max((a, b) -> 0).get(); // expect GlobalEscape Item
    sink = Stream.of(new Item()).reduce((a, b) -> b).get(); // expect GlobalEscape Item
    sink = Stream.of(new Item()).reduce(null, (a, b) -> b); // expect GlobalEscape Item
    sink = Stream.of(new Item()).toArray()[0]; // expect GlobalEscape Item
    sink = Stream.of(new Item()).toArray(Item[]::new)[0]; // expect GlobalEscape Item
    sink = Stream.of(new Item()).toList().get(0); // expect GlobalEscape Item
    sink = Stream.of(new Item()).collect(Collectors.toList()).get(0); // expect GlobalEscape Item
    sink = Stream.of(new Item()).collect(ArrayList::new, List::add, List::addAll).get(0); // expect GlobalEscape Item
    sink = Stream.of(new Item()).flatMap(Stream::of).iterator().next(); // expect GlobalEscape Item
  }

  static int resultsOfSequentialStreams(int n) {
    int[] all = IntStream.range(0, n).toArray(); // expect NoEscape int[]
    return all.length + IntStream.range(0, n).findFirst().orElse(0); // expect NoEscape OptionalInt
  }

  static int resultsOfParallelStreams(int n) {
    int[] all = IntStream.range(0, n).parallel().toArray(); // expect GlobalEscape int[] thread
    return all.length + IntStream.range(0, n).parallel().findFirst().orElse(0); // expect GlobalEscape OptionalInt
  }

  static void combinerOfSequentialStreamIsNotCalled() {
    Stream.of("").reduce(new Item(), (sum, each) -> sum, (a, b) -> (Item) (sink = a)); // expect NoEscape Item
  }

  static void closed(int n) {
    try (Stream<Item> items = Stream.of(new Item())) { // expect NoEscape Item
      items.forEach(each -> each.size = n); // expect NoEscape Consumer
    }
  }

  static int collectedAndDropped() {
    return Stream.of(new Item()).collect(Collectors.toList()).size(); // expect NoEscape Item
  }
}
