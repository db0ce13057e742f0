package pricing;

import java.util.ArrayList;
import java.util.List;

/** Reads a request such as {@code 1042;EUR;TEA-0017x2;CUP-0003x1}. */
final class Parser {
  Request parse(String text) {
    String[] fields = text.split(";");
    List<Request.Item> items = new ArrayList<>(fields.length - 2);
    for (int i = 2; i < fields.length; i++) items.add(item(fields[i]));
    return new Request(Long.parseLong(fields[0]), fields[1], items);
  }

  private Request.Item item(String field) {
    int cross = field.indexOf('x');
    String sku = field.substring(0, cross);
    if (!sku.matches("[A-Z]{3}-\\d{4}")) throw new IllegalArgumentException("no such article: " + sku);
    return new Request.Item(sku, Integer.parseInt(field, cross + 1, field.length(), 10));
  }
}
