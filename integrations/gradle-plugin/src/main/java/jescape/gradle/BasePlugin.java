package jescape.gradle;

import java.io.IOException;
import jescape.plugin.BaseBuild;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Only for the build of a base, to which an init script applies it. That build may have another jescape plugin. */
public final class BasePlugin implements Plugin<Project> {
  static final String TASK = "jescapeBaseModule";

  @Override
  public void apply(Project root) {
    root.allprojects(project -> ModuleTask.register(project, TASK, BaseModuleTask.class));
  }

  /** Describes a project to the build that started this one. */
  @UntrackedTask(because = ModuleTask.WHY_UNTRACKED)
  public abstract static class BaseModuleTask extends ModuleTask {
    @TaskAction
    final void describe() throws IOException {
      BaseBuild.describe(module());
    }
  }
}
