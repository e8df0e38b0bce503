package io.replan.pdw.internal.jdbc;

import io.replan.ReplanException;
import io.replan.internal.Secrets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens connections, and keeps the login's secrets out of messages. */
public final class Connector {
  private static final Pattern SETTING =
      Pattern.compile(";([^=;]*+)=\\s*+(?:\\{((?:[^}]++|}})*+)}|([^;]*+))");

  private interface Opener {
    Connection open() throws SQLException;
  }

  private final Opener opener;
  private final List<String> secrets;
  private final String name;

  private Connector(Opener opener, List<String> secrets, String name) {
    this.opener = opener;
    this.secrets = secrets;
    this.name = name;
  }

  public static Connector of(DataSource source) {
    return new Connector(source::getConnection, List.of(), "the data source");
  }

  public static Connector of(String url, @Nullable String password) {
    if (!url.startsWith("jdbc:")) {
      throw new ReplanException(
          "A JDBC URL is needed, such as jdbc:sqlserver://HOST;databaseName=DB;user=NAME");
    }
    Properties login = new Properties();
    List<String> secrets = new ArrayList<>();
    if (password != null) {
      login.setProperty("password", password);
      secrets.add(password);
    }
    SETTING
        .matcher(url)
        .results()
        .filter(setting -> Secrets.isSecretName(setting.group(1).strip()))
        .map(setting -> Objects.requireNonNullElse(setting.group(2), setting.group(3)))
        .forEach(secret -> secrets.addAll(List.of(secret, secret.replace("}}", "}"))));
    secrets.removeIf(String::isBlank);
    String address = Secrets.mask(url.replaceFirst("(?s)[;?].*", ""), secrets);
    return new Connector(() -> DriverManager.getConnection(url, login), secrets, address);
  }

  /** The driver's exception is not kept as the cause, since its text may hold the URL. */
  Connection open() {
    try {
      return opener.open();
    } catch (SQLException e) {
      throw new ReplanException("Cannot connect to " + name + ": " + message(e));
    }
  }

  String message(SQLException e) {
    return Secrets.mask(
        Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName()), secrets);
  }

  @Override
  public String toString() {
    return name;
  }
}
