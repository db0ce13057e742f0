import java.lang.reflect.Constructor;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;

/** Ordinary values of a type. Those of a library's class come from its longest constructor of plain values. */
final class Arguments {
  private static final List<String> TEXTS =
      List.of("42", "3.25", "true", "Hello, World", "docs/a b/notes.txt", "10.0.0.7", " two words ", "<a & b>");
  private static final Map<Class<?>, Function<Random, Object>> PLAIN = new HashMap<>();

  static {
    PLAIN.put(boolean.class, Random::nextBoolean);
    PLAIN.put(byte.class, random -> (byte) random.nextInt(100));
    PLAIN.put(char.class, random -> "a ,./7Z".charAt(random.nextInt(7)));
    PLAIN.put(int.class, random -> 1 + random.nextInt(6));
    PLAIN.put(long.class, random -> 1L + random.nextInt(1000));
    PLAIN.put(float.class, random -> 0.5f + 9 * random.nextFloat());
    PLAIN.put(double.class, random -> 0.5 + 9 * random.nextDouble());
    PLAIN.put(String.class, random -> new String(TEXTS.get(random.nextInt(TEXTS.size()))));
    PLAIN.put(CharSequence.class, PLAIN.get(String.class));
    PLAIN.put(BigInteger.class, random -> BigInteger.valueOf(1 + random.nextInt(1000)));
    PLAIN.put(int[].class, random -> random.ints(16, 1, 100).toArray());
    PLAIN.put(double[].class, random -> random.doubles(16, 0.5, 9.5).toArray());
  }

  private final List<Class<?>> libraryClasses;

  Arguments(List<Class<?>> libraryClasses) {
    this.libraryClasses = libraryClasses;
  }

  boolean has(Class<?> type) {
    return PLAIN.containsKey(type) || libraryClasses.contains(type) && constructorOf(type).isPresent();
  }

  static Object[] draw(Class<?>[] types, Random random) throws ReflectiveOperationException {
    Object[] values = new Object[types.length];
    for (int index = 0; index < types.length; index++) {
      if (PLAIN.containsKey(types[index])) {
        values[index] = PLAIN.get(types[index]).apply(random);
      } else {
        Constructor<?> constructor = constructorOf(types[index]).orElseThrow();
        values[index] = constructor.newInstance(draw(constructor.getParameterTypes(), random));
      }
    }
    return values;
  }

  /** One that takes numbers alone, or a single text. */
  private static Optional<Constructor<?>> constructorOf(Class<?> type) {
    return Arrays.stream(type.getConstructors())
        .filter(each -> Arrays.stream(each.getParameterTypes()).allMatch(Class::isPrimitive)
            || List.of(each.getParameterTypes()).equals(List.of(CharSequence.class)))
        .max(Comparator.<Constructor<?>>comparingInt(Constructor::getParameterCount)
            .thenComparing(Constructor::toString));
  }
}
