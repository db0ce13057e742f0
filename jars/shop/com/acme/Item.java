package com.acme;

public record Item(String name, long cents, int quantity) {
  Money price() {
    return new Money(cents * quantity);
  }
}
