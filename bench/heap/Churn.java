/** Allocates on four threads, under a few thousand stacks. Its argument is the number of arrays for each. */
public final class Churn {
    private static volatile Object sink;

    private Churn() {}

    private static void descend(int path, int depth) {
        if (depth == 0) {
            sink = new byte[1000];
        } else if ((path & 1) == 0) {
            descend(path >> 1, depth - 1);
        } else {
            descend(path >> 1, depth - 1);
        }
    }

    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        for (int thread = 0; thread < 4; thread++) {
            new Thread(() -> {
                for (int turn = 0; turn < count; turn++) {
                    descend(turn * 31 >> 3, 12);
                }
            }).start();
        }
    }
}
