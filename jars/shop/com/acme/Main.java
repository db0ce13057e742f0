package com.acme;

/** Takes as many orders as its argument says: something to profile. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    int orders = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 10_000_000;
    Item[] basket = {new Item("tea", 450, 2), new Item("mug", 900, 1), new Item("spoon", 150, 4)};
    long checksum = 0;
    for (int id = 0; id < orders; id++) {
      checksum += Checkout.total(id, basket, id % 8 == 0) + Checkout.checkDigit(id);
      if (id % 16 == 0) checksum += Checkout.receipt(id, basket).length();
    }
    System.out.println(checksum);
  }
}
