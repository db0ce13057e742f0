package jescape.gradle;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import jescape.plugin.Goals;
import org.gradle.StartParameter;
import org.gradle.api.invocation.Gradle;

/** The command that starts Gradle for the base, with the home, init scripts and properties of this run. */
final class GradleCommand {
  private static final String INIT_SCRIPT = "base.init.gradle";

  private final List<String> words = new ArrayList<>();

  GradleCommand(Gradle gradle) {
    StartParameter start = gradle.getStartParameter();
    String launcher = File.separatorChar == '\\' ? "bin/gradle.bat" : "bin/gradle";
    words.add(new File(gradle.getGradleHomeDir(), launcher).getPath());
    // This build keeps its daemon busy, and a second one would stay in memory for hours.
    words.addAll(Arrays.asList("--no-daemon", "--no-configuration-cache", "--console=plain",
        "--gradle-user-home=" + gradle.getGradleUserHomeDir()));
    if (start.isOffline()) {
      words.add("--offline");
    }
    start.getInitScripts().forEach(script -> words.add("--init-script=" + script.getAbsolutePath()));
    new TreeMap<>(start.getProjectProperties()).forEach((name, value) -> words.add("-P" + name + "=" + value));
    new TreeMap<>(start.getSystemPropertiesArgs()).forEach((name, value) -> words.add("-D" + name + "=" + value));
  }

  /** Writes the init script that it needs into a folder. */
  List<String> forBase(Path folder) throws IOException {
    try (InputStream script = GradleCommand.class.getResourceAsStream(INIT_SCRIPT)) {
      Files.copy(script, folder.resolve(INIT_SCRIPT), StandardCopyOption.REPLACE_EXISTING);
    }
    List<String> command = new ArrayList<>(words);
    command.add("--init-script=" + folder.resolve(INIT_SCRIPT));
    command.add("-Djescape.classpath=" + jarOf(BasePlugin.class) + File.pathSeparator + jarOf(Goals.class));
    command.add(BasePlugin.TASK);
    return command;
  }

  private static Path jarOf(Class<?> type) {
    return Paths.get(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
