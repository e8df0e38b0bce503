package io.replan.local;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the user chose for one instance. */
record Settings(
    String version,
    int nodes,
    @Nullable Login login,
    Map<String, Path> workspaces,
    Map<String, String> boot,
    Memory memory) {

  record Login(String user, String password) {
    @Override
    public String toString() {
      return user;
    }
  }

  @Override
  public String toString() {
    return "Drill " + version + (nodes == 1 ? "" : " with " + nodes + " nodes");
  }
}
