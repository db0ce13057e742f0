package jescape.plugin;

/** The build tool's log. */
public interface Log {
  /** How much a line matters. */
  enum Level { INFO, WARNING, ERROR }

  /** Shows one line as it is. */
  void line(Level level, String text);

  /** Shows each line of a program's output. */
  default void lines(Level level, String output) {
    if (output.isEmpty()) {
      return;
    }
    for (String line : output.split("\r?\n")) {
      line(level, line);
    }
  }
}
