package models;

/** What the cases have in common. */
final class Support {
    private static Object[] kept;
    private static int number = 1000;

    private Support() {}

    /** An exception that holds an object. */
    static final class Failure extends RuntimeException {
        final Object held;

        Failure(Object held) {
            this.held = held;
        }
    }

    /** A call of {@code take} loses its argument only if the receiver may be a {@code Loud}. */
    static class Quiet {
        void take(Object object) {}
    }

    static final class Loud extends Quiet {
        @Override
        void take(Object object) {
            keep(object);
        }
    }

    static <T> T keep(T object) {
        kept = new Object[] {object, kept};
        return object;
    }

    static boolean fail(Object held) {
        throw new Failure(held);
    }

    /** A new number each time, too large for a cached box. */
    static int unique() {
        return ++number;
    }

    /** False, but not to the analysis. */
    static boolean never() {
        return number < 0;
    }

    /** It allocates, so the oracle is called, and looks at what the pool of parallel streams holds. */
    static boolean work() {
        return new int[1].length > 0;
    }
}
