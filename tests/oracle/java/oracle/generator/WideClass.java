package oracle.generator;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A class whose methods touch more fields, objects and callbacks than a summary can hold. */
final class WideClass {
    private static final int FIELDS = 140;

    private WideClass() {}

    static String source() {
        return "package support;\npublic final class Wide {\n"
                + each(i -> "public Object f" + i + ";")
                + "public Wide(Object x) { f0 = x; }\n"
                + method("fill(Object x)", i -> "f" + i + " = new Object[] {x};")
                + method("spread()", i -> "f" + i + " = f" + Math.max(i - 1, 0) + ";")
                + method("copyTo(Wide other)", i -> "other.f" + i + " = f" + i + ";")
                + method("compare(Object x)", i -> "if (f" + i + " != null) f" + i + ".equals(x);")
                + "public Object last() { return f" + (FIELDS - 1) + "; }\n}\n";
    }

    private static String method(String signature, IntFunction<String> statement) {
        return "public Wide " + signature + " {\n" + each(statement) + "return this;\n}\n";
    }

    private static String each(IntFunction<String> line) {
        return IntStream.range(0, FIELDS).mapToObj(line).collect(Collectors.joining("\n", "", "\n"));
    }
}
