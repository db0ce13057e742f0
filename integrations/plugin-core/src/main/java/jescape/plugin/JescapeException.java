package jescape.plugin;

/** Ends the build. Its message is meant for the build's user. */
public final class JescapeException extends Exception {
  private static final long serialVersionUID = 1L;

  JescapeException(String message) {
    super(message);
  }
}
