package io.replan.local;

import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.runtime.standalonestatic.StandaloneStaticRuntime;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.maven.settings.building.SettingsBuildingException;
import org.apache.maven.settings.building.SettingsProblem;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.util.artifact.JavaScopes;
import org.eclipse.aether.util.filter.DependencyFilterUtils;
import org.eclipse.aether.util.repository.SimpleArtifactDescriptorPolicy;

/** Gets Drill's class path through Maven's resolver, and remembers it in the local repository. */
final class DrillJars {
  private DrillJars() {}

  static List<Path> resolve(String version, PrintStream progress) {
    return resolve(version, progress, ContextOverrides.create());
  }

  static List<Path> resolve(String version, PrintStream progress, ContextOverrides.Builder maven) {
    DownloadProgress downloads = new DownloadProgress(progress);
    ContextOverrides overrides =
        maven
            .withUserSettings(true)
            // Drill's POMs name further repositories, which the user has not chosen to trust.
            .ignoreArtifactDescriptorRepositories(true)
            .transferListener(downloads)
            .build();
    try (Context context = new StandaloneStaticRuntime().create(overrides)) {
      Path repository =
          context.repositorySystemSession().getLocalRepository().getBasedir().toPath();
      Path cache = repository.resolve(".cache/replan/drill-" + version + ".classpath");
      if (Files.exists(cache)) {
        List<Path> jars = Files.readAllLines(cache).stream().map(repository::resolve).toList();
        if (!jars.isEmpty() && jars.stream().allMatch(Files::isRegularFile)) {
          return jars;
        }
      }
      progress.println("Getting Drill " + version + " into " + repository + " (160 MB, once)");
      List<Path> jars = fetch(context, version);
      downloads.finish();
      remember(cache, jars.stream().map(jar -> repository.relativize(jar).toString()).toList());
      return jars;
    } catch (RepositoryException
        | SettingsBuildingException
        | IOException
        | IllegalStateException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof SettingsBuildingException invalid) {
          // The parser's message quotes the file, which may hold passwords.
          throw new LocalDrillException(
              invalid.getProblems().stream()
                  .map(SettingsProblem::getLocation)
                  .collect(Collectors.joining("; ", "Maven's settings are not valid: ", "")));
        }
      }
      throw new LocalDrillException(
          "Cannot get Drill " + version + " through Maven: " + explain(e), e);
    }
  }

  /** The resolver says what failed in the outer exception and why in the inner ones. */
  private static String explain(Throwable failure) {
    StringBuilder text = new StringBuilder();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String message = cause instanceof IOException ? cause.toString() : cause.getMessage();
      if (message != null && text.indexOf(message) < 0) {
        text.append(text.isEmpty() ? "" : ": ").append(message);
      }
    }
    return text.toString();
  }

  private static List<Path> fetch(Context context, String version)
      throws RepositoryException, SettingsBuildingException {
    // A POM that cannot be read must fail, or a class path with gaps would be remembered.
    RepositorySystemSession session =
        new DefaultRepositorySystemSession(context.repositorySystemSession())
            .setOffline(MavenSettings.offline(context))
            .setArtifactDescriptorPolicy(new SimpleArtifactDescriptorPolicy(false, false));
    // Drill starts only with the library versions that its root POM manages.
    ArtifactDescriptorRequest root =
        new ArtifactDescriptorRequest(
            new DefaultArtifact("org.apache.drill", "drill-root", "pom", version),
            context.remoteRepositories(),
            null);
    List<Dependency> managed =
        context.repositorySystem().readArtifactDescriptor(session, root).getManagedDependencies();
    Dependency engine =
        new Dependency(
            new DefaultArtifact("org.apache.drill.exec", "drill-java-exec", "jar", version),
            JavaScopes.COMPILE);
    DependencyRequest request =
        new DependencyRequest(
            new CollectRequest(List.of(engine), managed, context.remoteRepositories()),
            DependencyFilterUtils.classpathFilter(JavaScopes.RUNTIME));
    return context
        .repositorySystem()
        .resolveDependencies(session, request)
        .getArtifactResults()
        .stream()
        .map(result -> result.getArtifact().getFile().toPath())
        .filter(file -> file.toString().endsWith(".jar"))
        .toList();
  }

  private static void remember(Path cache, List<String> jars) throws IOException {
    Path draft = Files.createTempFile(Files.createDirectories(cache.getParent()), "draft", null);
    Files.write(draft, jars);
    Files.move(draft, cache, StandardCopyOption.ATOMIC_MOVE);
  }
}
