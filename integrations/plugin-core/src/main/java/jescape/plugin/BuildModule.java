package jescape.plugin;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** One module as its build tool knows it. It passes between tasks, and between builds, as a file. */
public final class BuildModule {
  private final Properties values = new Properties();

  /** A module with nothing in it yet, under the name by which a user excludes it. */
  public BuildModule(String name) {
    values.setProperty("name", name);
  }

  private BuildModule() {}

  /** Reads what {@link #write} wrote. */
  public static BuildModule read(Path file) throws IOException {
    BuildModule module = new BuildModule();
    try (InputStream in = Files.newInputStream(file)) {
      module.values.load(in);
    }
    return module;
  }

  /** Reads what {@link #writeInto} wrote. */
  static List<BuildModule> readAll(Path folder) throws IOException {
    List<BuildModule> modules = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.collect(toList())) {
        modules.add(read(file));
      }
    }
    return modules;
  }

  /** Writes the description to a file. */
  public void write(Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      values.store(out, null);
    }
  }

  /** Writes the description to a new file in a folder. */
  public void writeInto(Path folder) throws IOException {
    write(Files.createTempFile(folder, "module", ".properties"));
  }

  /** The folders that its main code is compiled to. They need not exist. */
  public BuildModule classes(Collection<File> folders) {
    return set("classes", folders);
  }

  /** The folders of its main sources. They need not exist. */
  public BuildModule sources(Collection<File> folders) {
    return set("sources", folders);
  }

  /** What its main code is compiled and run with. */
  public BuildModule libraries(Collection<File> files) {
    return set("libraries", files);
  }

  /** The home of the JDK that compiles it. */
  public BuildModule jdk(File home) {
    values.setProperty("jdk", home.getAbsolutePath());
    return this;
  }

  /** Why it cannot be judged. */
  public BuildModule problem(String text) {
    values.setProperty("problem", text);
    return this;
  }

  String name() {
    return values.getProperty("name");
  }

  List<Path> classes() {
    return existing("classes");
  }

  List<Path> sources() {
    return existing("sources");
  }

  List<Path> libraries() {
    return existing("libraries");
  }

  List<Path> jdks() {
    return existing("jdk");
  }

  Optional<String> problem() {
    return Optional.ofNullable(values.getProperty("problem"));
  }

  private BuildModule set(String key, Collection<File> files) {
    values.setProperty(key, files.stream().map(File::getAbsolutePath).collect(joining("\n")));
    return this;
  }

  private List<Path> existing(String key) {
    return Stream.of(values.getProperty(key, "").split("\n"))
        .filter(path -> !path.isEmpty())
        .map(path -> Paths.get(path).normalize())
        .filter(Files::exists)
        .collect(toList());
  }
}
