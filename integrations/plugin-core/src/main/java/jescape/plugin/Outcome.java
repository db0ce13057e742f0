package jescape.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** How a child process ended, and what it printed. */
final class Outcome {
  final int status;
  final String out;
  final String err;

  private Outcome(int status, String out, String err) {
    this.status = status;
    this.out = out;
    this.err = err;
  }

  /** A command that no shell reads. */
  static ProcessBuilder command(Path folder, List<String> words) {
    ProcessBuilder command = new ProcessBuilder(words).directory(folder.toFile());
    // A git hook that runs the build sets these. They would turn the base's checkout on the user's own index.
    command.environment().keySet().removeAll(Arrays.asList("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"));
    return command;
  }

  /** Runs a command to its end. Output goes through files, since a read from a pipe cannot be cancelled. */
  static Outcome of(ProcessBuilder command) throws IOException {
    Path out = Files.createTempFile("jescape", ".out");
    Path err = Files.createTempFile("jescape", ".err");
    try {
      int status = await(command.redirectOutput(out.toFile()).redirectError(err.toFile()).start());
      return new Outcome(status, read(out), read(err));
    } finally {
      // On Windows a daemon that the child left behind may hold them open, which must not fail the build.
      out.toFile().delete();
      err.toFile().delete();
    }
  }

  private static int await(Process process) throws IOException {
    try {
      process.getOutputStream().close();
      return process.waitFor();
    } catch (InterruptedException cancelled) {
      process.destroy();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The build was cancelled.");
    }
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }
}
