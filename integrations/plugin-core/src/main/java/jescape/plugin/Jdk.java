package jescape.plugin;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collection;
import java.util.Properties;

/** A JDK, and the version that its {@code release} file states. */
final class Jdk {
  final Path home;
  /** Such as {@code 17.0.9} or {@code 1.8.0_392}; {@code 0} if it does not say. */
  final String version;

  Jdk(Path home) throws IOException {
    Properties release = new Properties();
    if (Files.isRegularFile(home.resolve("release"))) {
      try (InputStream in = Files.newInputStream(home.resolve("release"))) {
        release.load(in);
      }
    }
    this.home = home;
    this.version = release.getProperty("JAVA_VERSION", "0").replace("\"", "");
  }

  /** The home of the JVM that runs the build. */
  static Path running() {
    return Paths.get(System.getProperty("java.home"));
  }

  /** Only the newest has the classes that all modules use. With none, it is the one that runs the build. */
  static Jdk newest(Collection<Path> homes) throws IOException {
    Jdk newest = null;
    for (Path home : homes) {
      Jdk jdk = new Jdk(home);
      if (newest == null || jdk.major() > newest.major()) {
        newest = jdk;
      }
    }
    return newest == null ? new Jdk(running()) : newest;
  }

  /** Java 8 has 1, which sorts as well. */
  private int major() {
    return Integer.parseInt("0" + version.replaceFirst("\\D.*", ""));
  }
}
