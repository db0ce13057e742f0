package jescape.plugin;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs the executable at the project's root, where it finds {@code jescape.toml}, and always with one JDK. */
final class Runner {
  private static final int FINDINGS = 1;

  private final Settings settings;
  private final String executable;
  private final Jdk jdk;
  private final Log log;

  Runner(Settings settings, Jdk jdk, Log log) throws IOException, JescapeException {
    this.settings = settings;
    this.executable = Executable.find(settings);
    this.jdk = jdk;
    this.log = log;
  }

  /** The versions of jescape and of the JDK. */
  String versions() throws IOException {
    return Outcome.of(Outcome.command(settings.root, Arrays.asList(executable, "--version"))).out + jdk.version;
  }

  /** Runs a command on a program, logs what it says, and tells whether it found nothing that fails. */
  boolean passes(List<String> command, Program program) throws IOException, JescapeException {
    // A file, since a class path soon outgrows a command line on Windows.
    Path classpath = Files.createTempFile(settings.output, "classpath", ".txt");
    try {
      Files.write(classpath, program.libraries.stream().map(Path::toString).collect(toList()));
      List<String> words = new ArrayList<>(command);
      words.add(0, executable);
      words.addAll(Arrays.asList("--jdk=" + jdk.home, "--classpath=@" + classpath, "--"));
      program.classes.forEach(folder -> words.add(settings.relative(folder)));
      return report(Outcome.of(Outcome.command(settings.root, words)));
    } finally {
      Files.delete(classpath);
    }
  }

  private boolean report(Outcome outcome) throws JescapeException {
    if (outcome.status != 0 && outcome.status != FINDINGS) {
      throw new JescapeException("jescape ended with status " + outcome.status + ".\n" + outcome.err.trim());
    }
    log.lines(Log.Level.WARNING, outcome.err);
    log.lines(outcome.status == 0 ? Log.Level.INFO : Log.Level.ERROR,
        outcome.out.replace("; --all lists", "; " + settings.allSpelling + " lists"));
    return outcome.status == 0;
  }
}
