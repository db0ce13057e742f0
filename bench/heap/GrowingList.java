import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** The program that workloads/growing-list.toml describes. Its argument seeds the lengths of the arrays. */
public final class GrowingList {
    private GrowingList() {}

    public static void main(String[] args) {
        Random random = new Random(Long.parseLong(args[0]));
        List<byte[]> kept = new ArrayList<>();
        try {
            while (true) {
                kept.add(new byte[random.nextInt(200 * 1024)]);
            }
        } catch (OutOfMemoryError full) {
            // The heap is too full to start anything else, so the list goes first.
            kept = null;
        }
    }
}
