package jescape.plugin;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The modules that are judged together.
 *
 * <p>Invariant: a module with code is among the classes, or was excluded by name. None is left out in silence.
 */
final class Program {
  private static final Pattern CLASS = Pattern.compile("(?!(module|package)-info\\.).*\\.class");
  private static final Pattern SOURCE = Pattern.compile("(?!(module|package)-info\\.).*\\.(java|kt|scala|groovy)");

  final Set<Path> classes = new LinkedHashSet<>();
  final Set<Path> sources = new LinkedHashSet<>();
  final Set<Path> libraries = new LinkedHashSet<>();
  final Set<Path> jdks = new LinkedHashSet<>();

  Program(Collection<BuildModule> modules, Settings settings) throws IOException, JescapeException {
    List<String> problems = new ArrayList<>();
    for (BuildModule module : modules.stream().sorted(comparing(BuildModule::name)).collect(toList())) {
      if (!settings.judges(module.name())) {
        continue;
      }
      List<Path> compiled = holding(CLASS, module.classes());
      List<Path> written = holding(SOURCE, module.sources());
      if (compiled.isEmpty() && written.isEmpty()) {
        continue;
      }
      if (compiled.isEmpty() || module.problem().isPresent()) {
        problems.add(module.name() + ": " + module.problem().orElse("it has sources and no classes"));
      }
      classes.addAll(compiled);
      sources.addAll(written);
      libraries.addAll(module.libraries());
      jdks.addAll(module.jdks());
    }
    if (!problems.isEmpty()) {
      throw new JescapeException("These modules cannot be judged. To leave one out, name it in `excludes`.\n  "
          + String.join("\n  ", problems));
    }
    if (classes.isEmpty()) {
      throw new JescapeException("No module of this build has classes to judge.");
    }
    libraries.removeAll(classes);
  }

  private static List<Path> holding(Pattern name, List<Path> folders) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path folder : folders) {
      try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
        if (files.anyMatch(file -> name.matcher(file.getFileName().toString()).matches())) {
          found.add(folder);
        }
      }
    }
    return found;
  }
}
