package com.acme;

public record Order(int id, Item[] items) {}
