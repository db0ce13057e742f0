package jescape.gradle;

import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.language.base.plugins.LifecycleBasePlugin;

/** Adds jescape's tasks to the root project, and makes {@code check} run the comparison. */
public final class JescapePlugin implements Plugin<Project> {
  private static final String MODULE_TASK = "jescapeModule";

  @Override
  public void apply(Project root) {
    if (root.getParent() != null) {
      throw new GradleException("Apply the jescape plugin to the root project alone. It judges all projects together,"
          + " since a change to one can make another allocate.");
    }
    root.getPluginManager().apply(LifecycleBasePlugin.class);
    JescapeExtension extension = root.getExtensions().create("jescape", JescapeExtension.class);
    ConfigurableFileCollection modules = root.files();
    root.allprojects(project -> modules.from(describe(project)));
    root.getTasks().withType(GoalTask.class).configureEach(task -> {
      task.setGroup(LifecycleBasePlugin.VERIFICATION_GROUP);
      task.getModules().from(modules);
      task.getExtension().set(extension);
      task.getOutput().convention(root.getLayout().getBuildDirectory().dir("jescape"));
      // By path, which makes Gradle configure a project that it would otherwise leave out.
      root.allprojects(project -> task.dependsOn(project.absoluteProjectPath(MODULE_TASK)));
    });

    register(root, "jescapeCheck", CheckTask.class, "Fails if a @NoEscape or @NoAllocation does not hold.");
    register(root, "jescapeReport", ReportTask.class, "Writes an HTML page with the lines that allocate.");
    TaskProvider<?> baseline =
        register(root, "jescapeBaseline", BaselineTask.class, "Writes the baseline, to be kept in git.");
    TaskProvider<?> diff = register(
        root, "jescapeDiff", DiffTask.class, "Fails if the code allocates where a revision or the baseline did not.");
    diff.configure(task -> task.mustRunAfter(baseline));
    root.getTasks().named(LifecycleBasePlugin.CHECK_TASK_NAME).configure(task -> task.dependsOn(diff));
  }

  private static TaskProvider<?> describe(Project project) {
    TaskProvider<HeadModuleTask> provider = ModuleTask.register(project, MODULE_TASK, HeadModuleTask.class);
    provider.configure(
        task -> task.getFile().set(project.getLayout().getBuildDirectory().file("jescape/module.properties")));
    return provider;
  }

  private static TaskProvider<?> register(Project root, String name, Class<? extends GoalTask> type, String summary) {
    return root.getTasks().register(name, type, task -> task.setDescription(summary));
  }
}
