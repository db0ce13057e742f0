package jescape.plugin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The git repository around a folder. */
final class Git {
  private final Path folder;

  Git(Path folder) {
    this.folder = folder;
  }

  /** The commit where HEAD left a revision, so that a change is not blamed for what the revision gained since. */
  String forkPoint(String revision) throws IOException, JescapeException {
    Outcome outcome = attempt("merge-base", "--end-of-options", revision, "HEAD");
    if (outcome.status != 0) {
      throw new JescapeException("git finds no commit that `" + revision + "` and HEAD have in common. "
          + "A checkout for CI may lack the branch or its history: fetch both.\n" + outcome.err.trim());
    }
    return outcome.out.trim();
  }

  /** The path from the repository's root to the folder; empty at the root. */
  String prefix() throws IOException, JescapeException {
    return run("rev-parse", "--show-prefix");
  }

  Path root() throws IOException, JescapeException {
    return Paths.get(run("rev-parse", "--show-toplevel"));
  }

  void addWorktree(Path place, String commit) throws IOException, JescapeException {
    run("worktree", "add", "--detach", place.toString(), commit);
    if (Files.exists(place.resolve(".gitmodules"))) {
      new Git(place).run("submodule", "update", "--init", "--recursive");
    }
  }

  /** Does nothing if it is not there. */
  void removeWorktree(Path place) throws IOException {
    attempt("worktree", "remove", "--force", place.toString());
  }

  private String run(String... arguments) throws IOException, JescapeException {
    Outcome outcome = attempt(arguments);
    if (outcome.status != 0) {
      throw new JescapeException("`git " + String.join(" ", arguments) + "` failed: " + outcome.err.trim());
    }
    return outcome.out.trim();
  }

  private Outcome attempt(String... arguments) throws IOException {
    List<String> words = new ArrayList<>(Arrays.asList(arguments));
    words.add(0, "git");
    return Outcome.of(Outcome.command(folder, words));
  }
}
