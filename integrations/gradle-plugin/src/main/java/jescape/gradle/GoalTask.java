package jescape.gradle;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jescape.plugin.BuildModule;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import jescape.plugin.Log;
import jescape.plugin.Settings;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.logging.LogLevel;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs jescape once, on all projects. */
@UntrackedTask(because = GoalTask.WHY_UNTRACKED)
public abstract class GoalTask extends DefaultTask {
  static final String WHY_UNTRACKED = "jescape also reads its own settings, the sources and git's history";

  private final File root = getProject().getProjectDir();

  /** The description of each project. */
  @InputFiles
  @PathSensitive(PathSensitivity.NONE)
  public abstract ConfigurableFileCollection getModules();

  /** The {@code jescape} block. */
  @Internal
  public abstract Property<JescapeExtension> getExtension();

  /** Where the reports go. */
  @Internal
  public abstract DirectoryProperty getOutput();

  /** Whether the gate prints its lists in full. */
  @Internal
  @Option(option = "all", description = "Shortens no list that jescapeDiff or jescapeCheck prints.")
  public abstract Property<Boolean> getAll();

  /** Does the task's own part. */
  abstract void run(Goals goals) throws IOException, JescapeException;

  @TaskAction
  final void runOnAll() throws IOException {
    List<BuildModule> modules = new ArrayList<>();
    for (File file : getModules()) {
      modules.add(BuildModule.read(file.toPath()));
    }
    JescapeExtension extension = getExtension().get();
    Settings settings = new Settings(root.toPath(), getOutput().get().getAsFile().toPath())
        .executable(extension.getExecutable().getOrNull())
        .jdk(extension.getJdk().getOrNull())
        .excludes(extension.getExcludes().get())
        .hot(extension.getHot().get())
        .baseline(extension.getBaseline().getOrNull())
        .all(getAll().getOrElse(false), getName() + " --all");
    try {
      run(new Goals(settings, modules, this::log));
    } catch (JescapeException cause) {
      throw new GradleException(cause.getMessage());
    }
  }

  private void log(Log.Level level, String text) {
    boolean isError = level == Log.Level.ERROR;
    getLogger().log(isError ? LogLevel.ERROR : level == Log.Level.WARNING ? LogLevel.WARN : LogLevel.LIFECYCLE, text);
  }
}
