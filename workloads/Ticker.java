import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/**
 * A price feed that remembers its last trades. Its arguments are {@code heap} or {@code direct}, for where it keeps
 * them, and the number of trades.
 */
public final class Ticker {
    private static final int REMEMBERED = 600_000;
    private static final int BACKLOG = 64;

    record Trade(long id, long price, long volume) {}

    private interface History {
        /** Returns the price of the trade that had the slot. */
        long replace(int slot, long id, long price, long volume);
    }

    private static final class OnHeap implements History {
        private final Trade[] trades = new Trade[REMEMBERED];

        @Override
        public long replace(int slot, long id, long price, long volume) {
            Trade earlier = trades[slot];
            trades[slot] = new Trade(id, price, volume);
            return earlier == null ? 0 : earlier.price();
        }
    }

    private static final class OffHeap implements History {
        private static final int TRADE_BYTES = 3 * Long.BYTES;
        private final ByteBuffer trades = ByteBuffer.allocateDirect(REMEMBERED * TRADE_BYTES);

        @Override
        public long replace(int slot, long id, long price, long volume) {
            int at = slot * TRADE_BYTES;
            long earlier = trades.getLong(at + Long.BYTES);
            trades.putLong(at, id).putLong(at + Long.BYTES, price).putLong(at + 2 * Long.BYTES, volume);
            return earlier;
        }
    }

    /** The messages escape too, but die young. */
    private static final ArrayDeque<byte[]> OUTBOX = new ArrayDeque<>();

    private Ticker() {}

    private static int publish(long price) {
        OUTBOX.addLast(new byte[100 + (int) (price % 200)]);
        return OUTBOX.size() > BACKLOG ? OUTBOX.removeFirst().length : 0;
    }

    public static void main(String[] args) {
        History history = args[0].equals("direct") ? new OffHeap() : new OnHeap();
        int trades = args.length > 1 ? Integer.parseInt(args[1]) : 20_000_000;
        long total = 0;
        for (int id = 0; id < trades; id++) {
            long price = id * 7919L % 10_007;
            total += history.replace(id % REMEMBERED, id, price, id & 255) + publish(price);
        }
        System.out.println(total);
    }
}
