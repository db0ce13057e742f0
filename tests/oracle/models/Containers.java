package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import oracle.models.Case;

final class Containers {
    /** With fewer slots a table grows instead of making trees. */
    private static final int SLOTS = 64;
    private static final int TREE_SIZE = 12;

    /** These collide, and only a tree compares them. */
    static final class Ranked implements Comparable<Ranked> {
        @Override public int hashCode() { return 0; }
        @Override public int compareTo(Ranked other) { keep(this); return 1; }
    }

    /** A look-up hands these to the {@code compareTo} of its key. */
    static final class Shown implements Comparable<Shown> {
        @Override public int hashCode() { return 0; }
        @Override public int compareTo(Shown other) { keep(other); return 1; }
    }

    /** Some of these leave the others when the table grows. */
    record Colliding(int id) {
        @Override public int hashCode() { return id % 2 * 4 * SLOTS; }
    }

    private static <M extends Map<Object, Object>> M rankedTree(M map) {
        for (int i = 0; i < TREE_SIZE; i++) {
            map.put(new Ranked(), "");
        }
        return map;
    }

    private static <M extends Map<Object, Object>> M quietTree(M map) {
        for (int i = 0; i < TREE_SIZE; i++) {
            map.put(new Colliding(i), "");
        }
        return map;
    }

    @Case(NoEscape)
    static void sortKeepsNothing() {
        int[] large = new int[1 << 14];
        large[0] = 1;
        Arrays.sort(large);
        Arrays.sort(new long[] {2, 1}, 0, 2);
        Arrays.sort(new double[] {2, 1});
        Arrays.sort(new float[] {2, 1});
        Arrays.sort(new short[] {2, 1});
        Arrays.sort(new char[] {2, 1});
        Arrays.sort(new byte[] {2, 1});
    }

    @Case(GlobalEscape)
    static void copyOfSharesElements() {
        keep(Arrays.copyOf(new Object[] {new Object()}, 1)[0]);
        keep(Arrays.copyOfRange(new Object[] {new int[0]}, 0, 1, int[][].class)[0]);
    }

    @Case(GlobalEscape)
    static void treeifyBinComparesKeys() {
        Map<Object, Object> plain = new HashMap<>(SLOTS);
        Map<Object, Object> concurrent = new ConcurrentHashMap<>(SLOTS);
        // The last of them makes the tree.
        for (int i = 0; i < 9; i++) {
            plain.put(new Ranked(), "");
            concurrent.put(new Ranked(), "");
        }
    }

    @Case(GlobalEscape)
    static void getTreeNodeComparesKey() {
        rankedTree(new HashMap<>(SLOTS)).get(new Ranked());
        rankedTree(new LinkedHashMap<>(SLOTS)).remove(new Ranked());
    }

    @Case(GlobalEscape)
    static void getTreeNodeFindsValue() {
        Map<Object, Object> map = quietTree(new HashMap<>(SLOTS));
        map.put(new Colliding(0), new Object());
        keep(map.get(new Colliding(0)));
    }

    @Case(GlobalEscape)
    static void putTreeValComparesKeys() {
        Map<Object, Object> plain = new HashMap<>(SLOTS);
        Map<Object, Object> concurrent = new ConcurrentHashMap<>(SLOTS);
        for (int i = 0; i < TREE_SIZE; i++) {
            plain.put(new Shown(), "");
            concurrent.put(new Shown(), "");
        }
    }

    @Case(GlobalEscape)
    static void putTreeValStoresEntry() {
        Map<Object, Object> map = quietTree(new LinkedHashMap<>(SLOTS));
        map.computeIfAbsent(new Colliding(-2), key -> "");
        map.merge(new Colliding(-4), new Object(), (old, given) -> given);
        map.forEach((key, value) -> keep(new Object[] {key, value}));
    }

    @Case(GlobalEscape)
    static void splitAndRemoveTreeNodeKeepOtherEntries() {
        Map<Object, Object> map = quietTree(new HashMap<>(SLOTS));
        map.put(new Colliding(0), new Object());
        for (int i = 0; i < 4 * SLOTS; i++) {
            map.put(i, "");
        }
        map.remove(new Colliding(2));
        keep(map.get(new Colliding(0)));
    }

    @Case(GlobalEscape)
    static void findComparesKey() {
        rankedTree(new ConcurrentHashMap<>(SLOTS)).get(new Ranked());
    }

    @Case(GlobalEscape)
    static void findTreeNodeComparesKey() {
        rankedTree(new ConcurrentHashMap<>(SLOTS)).remove(new Ranked());
    }

    @Case(GlobalEscape)
    static void removeTreeNodeReturnsValue() {
        Map<Object, Object> map = quietTree(new ConcurrentHashMap<>(SLOTS));
        map.put(new Colliding(0), new Object());
        keep(map.remove(new Colliding(0)));
    }

    @Case(GlobalEscape)
    static void transferKeepsEntries() {
        Map<Object, Object> map = quietTree(new ConcurrentHashMap<>(SLOTS));
        map.put(new Colliding(0), new Object());
        for (int i = 0; i < 4 * SLOTS; i++) {
            map.put(i, "");
        }
        keep(map.get(new Colliding(0)));
    }
}
