import java.util.ArrayDeque;

/** A parcel depot to record, with objects of each fate. Its argument is the number of parcels. */
public final class Depot {
    private static final int SHELF = 30_000;

    record Box(double length, double width, double height) {
        Box padded(double margin) {
            return new Box(length + margin, width + margin, height + margin);
        }
    }

    record Parcel(long price, byte[] label) {}

    private static final class Meter {
        private long sum;

        synchronized long add(long amount) {
            return sum += amount;
        }
    }

    private static final ArrayDeque<Parcel> SHELVED = new ArrayDeque<>(SHELF + 1);
    private static int[] manifest = new int[1];

    private Depot() {}

    /** C2 removes the boxes, the meter and its two locks. */
    private static long price(int id) {
        Box box = new Box(id & 31, id & 15, id & 7).padded(2);
        Meter meter = new Meter();
        meter.add((long) (box.length() * box.width()));
        return meter.add((long) box.height());
    }

    private static int[] newRoute(int stops) {
        return new int[stops];
    }

    /** The route dies here, but C2 leaves it on the heap, as its length is not a constant. */
    private static int distance(int id) {
        int[] route = newRoute(16 + id % 23);
        for (int stop = 1; stop < route.length; stop++) {
            route[stop] = route[stop - 1] + (id ^ stop) % 9;
        }
        return route[route.length - 1];
    }

    /** A parcel lives until the shelf has turned over, and a manifest until the next one. */
    private static void shelve(int id, long price) {
        SHELVED.addLast(new Parcel(price, new byte[100 + id % 50]));
        if (SHELVED.size() > SHELF) {
            manifest[0] += SHELVED.removeFirst().label().length;
        }
        if (id % 60_000 == 0) {
            manifest = new int[300_000];
        }
    }

    public static void main(String[] args) {
        int parcels = args.length > 0 ? Integer.parseInt(args[0]) : 12_000_000;
        long total = 0;
        for (int id = 0; id < parcels; id++) {
            total += price(id) + distance(id);
            if (id % 6 == 0) {
                shelve(id, total);
            }
        }
        System.out.println(total + manifest[0]);
    }
}
