package com.acme;

import java.util.ArrayDeque;

/** Remembers the latest orders. */
final class Audit {
  private static final int CAPACITY = 20_000;
  private static final ArrayDeque<Order> RECENT = new ArrayDeque<>();

  private Audit() {}

  static void record(Order entry) {
    if (RECENT.size() == CAPACITY) RECENT.removeFirst();
    RECENT.addLast(entry);
  }
}
