package io.replan.local;

import java.nio.file.Path;
import java.util.Properties;

/** Builds the properties that {@link DrillMain} starts Drill with. */
final class BootConfig {
  private BootConfig() {}

  static Properties of(Settings settings, Path state) {
    Properties boot = new Properties();
    boot.setProperty(DrillMain.NODES, Integer.toString(settings.nodes()));

    boot.setProperty("drill.exec.http.bind_addr", DrillMain.LOOPBACK);
    boot.setProperty("drill.exec.rpc.bind_addr", DrillMain.LOOPBACK);
    // Each open query holds a handler, and with none left the server cannot even take a cancel.
    boot.setProperty("drill.exec.http.jetty.server.handlers", "200");
    boot.setProperty("drill.exec.udf.disable_dynamic", "true");

    boot.setProperty("drill.tmp-dir", state.resolve("scratch").toString());
    boot.setProperty("drill.exec.sys.store.provider.local.path", state.resolve("store").toString());
    boot.setProperty("drill.exec.udf.directory.root", state.resolve("udf").toString());
    boot.setProperty("drill.exec.trace.directory", state.resolve("trace").toString());
    boot.setProperty("drill.exec.compile.code_dir", state.resolve("code").toString());
    boot.setProperty("drill.exec.tmp.directories.0", state.resolve("scratch").toString());
    boot.setProperty("drill.exec.spill.directories.0", state.resolve("spill").toString());

    Settings.Login login = settings.login();
    if (login != null) {
      boot.setProperty(DrillMain.USER, login.user());
      boot.setProperty(DrillMain.PASSWORD, login.password());
      boot.setProperty(DrillMain.HTPASSWD, state.resolve("htpasswd").toString());
      boot.setProperty("drill.exec.security.user.auth.enabled", "true");
      boot.setProperty("drill.exec.security.user.auth.impl", "htpasswd");
      boot.setProperty("drill.exec.security.auth.mechanisms.0", "PLAIN");
      boot.setProperty("drill.exec.http.auth.mechanisms.0", "FORM");
      boot.setProperty("drill.exec.http.auth.mechanisms.1", "BASIC");
      boot.setProperty("drill.exec.options.security.admin.users", login.user());
    }

    // A list that the user sets replaces the whole of the list above.
    for (String name : settings.boot().keySet()) {
      if (name.endsWith(".0")) {
        String list = name.substring(0, name.length() - 1);
        boot.keySet().removeIf(key -> key.toString().startsWith(list));
      }
    }
    boot.putAll(settings.boot());
    return boot;
  }
}
