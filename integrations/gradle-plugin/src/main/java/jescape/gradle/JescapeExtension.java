package jescape.gradle;

import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The {@code jescape} block of a build script. Relative paths start at the root project's folder. */
public interface JescapeExtension {
  /** A branch, tag or commit. The commit where HEAD left it is built and compared with, instead of the baseline. */
  Property<String> getRevision();

  /** The baseline file. By default, {@code jescape.baseline}. */
  Property<String> getBaseline();

  /** The entry points of the hot paths, as {@code Class#method}. They add to those of {@code jescape.toml}. */
  ListProperty<String> getHot();

  /** The paths of projects that are not judged, such as {@code :tools}. They still count as libraries. */
  ListProperty<String> getExcludes();

  /** An installed jescape, by its path or by its name on the PATH. By default, the one that the plugin carries. */
  Property<String> getExecutable();

  /** The home of the JDK to link against. By default, the newest of the projects' toolchains. */
  Property<String> getJdk();

  /** More arguments for the Gradle that builds the revision. */
  ListProperty<String> getBaseArguments();
}
