package com.acme;

public record Money(long cents) {
  Money plus(Money other) {
    return new Money(cents + other.cents);
  }
}
