package com.acme;

public final class Checkout {
  private Checkout() {}

  public static long total(int id, Item[] items, boolean verbose) {
    var order = new Order(id, items);
    if (verbose) Audit.record(order);
    var sum = new Money(0);
    for (Item item : order.items()) {
      sum = sum.plus(item.price());
    }
    return sum.cents();
  }

  /** The check digit of an order's number. */
  public static int checkDigit(int id) {
    int[] digits = new int[10];
    int count = 0;
    for (int rest = id; rest > 0; rest /= 10) digits[count++] = rest % 10;
    int sum = 0;
    for (int i = 0; i < count; i++) sum += digits[i] * (i % 2 == 0 ? 3 : 1);
    return sum % 10;
  }

  public static String receipt(int id, Item[] items) {
    var text = new StringBuffer();
    for (Item item : items) {
      text.append(item.name()).append(' ').append(item.price().cents()).append('\n');
    }
    return text.append(id).append(checkDigit(id)).toString();
  }
}
