package cases;

import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** The JDK's own bodies. */
public final class Library {
  static Object sink;

  static String builder(String name) {
    StringBuilder text = new StringBuilder(); // expect NoEscape StringBuilder
    return text.append(name).append(1).toString(); // expect ArgEscape String
  }

  static int listAndIterator() {
    List<int[]> list = new ArrayList<>(); // expect NoEscape ArrayList
    list.add(new int[1]); // expect NoEscape int[]
    int sum = 0;
    for (int[] each : list) sum += each[0]; // expect NoEscape Itr
    return sum;
  }

  static void elementLeavesList() {
    List<int[]> list = new ArrayList<>(); // expect NoEscape ArrayList
    list.add(new int[1]); // expect GlobalEscape int[]
    sink = list.iterator().next();
  }

  static void keysAndValuesStayApart() {
    Map<Object, Object> map = new HashMap<>(); // expect NoEscape HashMap
    Object key = new int[1]; // expect NoEscape int[]
    map.put(key, new long[1]); // expect GlobalEscape long[]
    sink = map.get(key);
  }

  static void keyLeavesMap() {
    Map<Object, Object> map = new LinkedHashMap<>(); // expect NoEscape LinkedHashMap
    map.put(new int[1], ""); // expect GlobalEscape int[]
    for (Map.Entry<Object, Object> entry : map.entrySet()) sink = entry.getKey();
  }

  static void keyLeavesConcurrentMap() {
    Map<Object, Object> map = new ConcurrentHashMap<>();
    map.put(new int[1], ""); // expect GlobalEscape int[]
    sink = map.keySet().iterator().next();
  }

  static boolean otherCollections(String word) {
    Set<String> hashed = new HashSet<>(); // expect NoEscape HashSet
    Set<String> sorted = new TreeSet<>(); // expect NoEscape TreeSet
    Deque<String> queue = new ArrayDeque<>(); // expect NoEscape ArrayDeque
    List<String> linked = new LinkedList<>(); // expect NoEscape LinkedList
    return hashed.add(word) && sorted.add(word) && queue.add(word) && linked.add(word);
  }

  static int optional(int n) {
    int[] value = new int[1]; // expect NoEscape int[]
    return Optional.of(value).map(each -> each[n]).orElse(0); // expect NoEscape Function
  }

  static int varargs(Object any) {
    return Objects.hash(any, any); // expect NoEscape Object[]
  }
}
