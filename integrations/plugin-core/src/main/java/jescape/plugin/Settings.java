package jescape.plugin;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Optional;

/** What a build file tells a plugin, besides the modules. All else is in {@code jescape.toml}. */
public final class Settings {
  final Path root;
  final Path output;
  Optional<String> executable = Optional.empty();
  Optional<Path> jdk = Optional.empty();
  Collection<String> excludes = Collections.emptyList();
  Collection<String> hot = Collections.emptyList();
  /** The modules of this run, if it builds only some. */
  Optional<Collection<String>> part = Optional.empty();
  Path baseline;
  boolean all;
  String allSpelling = "--all";

  /** For the project in {@code root}, whose build lets jescape write to the folder {@code output}. */
  public Settings(Path root, Path output) {
    this.root = root;
    this.output = output;
    this.baseline = root.resolve("jescape.baseline");
  }

  /** An installed jescape, by its path or by its name on the PATH; null for the one that the plugin carries. */
  public Settings executable(String value) {
    executable = given(value);
    return this;
  }

  /** The JDK to link against; null for the newest that compiles a module. */
  public Settings jdk(String path) {
    jdk = given(path).map(root::resolve);
    return this;
  }

  /** The names of the modules that are not to be judged. */
  public Settings excludes(Collection<String> names) {
    excludes = names;
    return this;
  }

  /** Says that this run builds only the modules of these names. */
  public Settings part(Collection<String> names) {
    part = Optional.of(names);
    return this;
  }

  /** The entry points of the hot paths. */
  public Settings hot(Collection<String> patterns) {
    hot = patterns;
    return this;
  }

  /** The baseline file; null for {@code jescape.baseline}. */
  public Settings baseline(String path) {
    baseline = given(path).map(root::resolve).orElse(baseline);
    return this;
  }

  /** Whether the gate prints its lists in full, and how a user asks the build tool for that. */
  public Settings all(boolean value, String spelling) {
    all = value;
    allSpelling = spelling;
    return this;
  }

  /** A property that is set to nothing, as CI variables often are, counts as not set. */
  static Optional<String> given(String value) {
    return Optional.ofNullable(value).map(String::trim).filter(text -> !text.isEmpty());
  }

  /** The same holds in the base, since code costs differently as a library and as the input. */
  boolean judges(String module) {
    return !excludes.contains(module) && part.map(names -> names.contains(module)).orElse(true);
  }

  /** The path as a user at the root would write it. */
  String relative(Path path) {
    return (path.startsWith(root) && !path.equals(root) ? root.relativize(path) : path).toString();
  }
}
