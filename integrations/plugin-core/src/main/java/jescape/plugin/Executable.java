package jescape.plugin;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Locale;

/** Finds the program to run: the one that is named, else the one that this jar carries for the platform. */
final class Executable {
  private Executable() {}

  static String find(Settings settings) throws IOException, JescapeException {
    if (!settings.executable.isPresent()) {
      return unpack(settings.output).toString();
    }
    Path named = Paths.get(settings.executable.get());
    boolean isBareName = named.getParent() == null;
    return (isBareName ? named : settings.root.resolve(named)).toString();
  }

  /** As the files of a release spell it. */
  static String platform(String osName, String osArch) {
    String system = osName.toLowerCase(Locale.ROOT).replaceFirst("^mac.*", "macos").replaceFirst(" .*", "");
    String processor = osArch.replace("amd64", "x86_64").replace("arm64", "aarch64");
    return system + "-" + processor;
  }

  /** Two tasks may run at once, and Windows does not replace a program that is running. */
  private static synchronized Path unpack(Path folder) throws IOException, JescapeException {
    String platform = platform(System.getProperty("os.name"), System.getProperty("os.arch"));
    String name = "jescape-" + platform + (platform.startsWith("windows") ? ".exe" : "");
    try (InputStream carried = Executable.class.getResourceAsStream("executables/" + name)) {
      if (carried == null) {
        throw new JescapeException("This plugin carries no executable for " + platform
            + ". Install jescape, and give its name or path as the plugin's `executable`.");
      }
      Path fresh = Files.createTempFile(folder, "jescape", ".tmp");
      Files.copy(carried, fresh, StandardCopyOption.REPLACE_EXISTING);
      Path file = folder.resolve(name);
      if (Files.isExecutable(file) && Arrays.equals(Files.readAllBytes(file), Files.readAllBytes(fresh))) {
        Files.delete(fresh);
        return file;
      }
      fresh.toFile().setExecutable(true);
      return Files.move(fresh, file, StandardCopyOption.ATOMIC_MOVE);
    }
  }
}
