package io.replan.pdw;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/**
 * A real DuckDB that takes T-SQL, so that rows can be compared. It pools its one connection, so a
 * temp table that is not dropped stays. It says nothing about how PDW plans: EXPLAIN binds the
 * statement and answers with whatever the test supplies.
 */
final class StandIn implements AutoCloseable {
  static final String NO_MOVES = Plans.xml("", Plans.returns("SELECT 1 AS [col]"));
  private static final Map<String, String> TYPES =
      Map.of("INTEGER", "INT", "TIMESTAMP", "DATETIME2");

  final List<String> log = new CopyOnWriteArrayList<>();
  final AtomicInteger borrowed = new AtomicInteger();
  UnaryOperator<String> explain = sql -> NO_MOVES;
  int edition = 6;
  private final Connection real;

  StandIn(String... setUp) throws SQLException {
    real = DriverManager.getConnection("jdbc:duckdb:");
    execute(
        """
        SET threads = 1; SET integer_division = true; SET autoinstall_known_extensions = false;
        CREATE SCHEMA dbo; USE memory.dbo; CREATE SCHEMA sys;
        CREATE MACRO session_id() AS 'SID1';
        CREATE TABLE sys.spread (name TEXT, policy INT, hashed TEXT, counted TEXT, source INT);
        CREATE VIEW sys.objects AS SELECT table_oid AS object_id, table_name AS name, 1 AS schema_id
          FROM duckdb_tables() WHERE schema_name = 'dbo';
        CREATE TABLE sys.schemas AS SELECT 1 AS schema_id, 'dbo' AS name;
        CREATE VIEW sys.columns AS SELECT table_oid AS object_id, column_index AS column_id,
          column_name AS name, split_part(data_type, '(', 1) AS user_type_id, 20 AS max_length,
          numeric_precision AS "precision", numeric_scale AS scale, NULL AS collation_name
          FROM duckdb_columns();
        CREATE TABLE sys.types AS SELECT * FROM (VALUES ('INTEGER', 'int'), ('BIGINT', 'bigint'),
          ('VARCHAR', 'varchar'), ('DATE', 'date'), ('DECIMAL', 'decimal'), ('DOUBLE', 'float'),
          ('TIMESTAMP', 'datetime2')) t(user_type_id, name);
        CREATE VIEW sys.pdw_table_distribution_properties AS SELECT object_id,
          policy AS distribution_policy FROM sys.objects JOIN sys.spread USING (name);
        CREATE VIEW sys.pdw_column_distribution_properties AS SELECT c.object_id, column_id,
          (c.name = hashed)::INT AS distribution_ordinal
          FROM sys.objects o JOIN sys.spread USING (name) JOIN sys.columns c USING (object_id);
        CREATE VIEW sys.stats_columns AS SELECT c.object_id, column_id, 1 AS stats_column_id
          FROM sys.objects o JOIN sys.spread USING (name) JOIN sys.columns c USING (object_id)
          WHERE c.name = counted;
        CREATE VIEW sys.external_tables AS SELECT object_id, source AS data_source_id
          FROM sys.objects JOIN sys.spread USING (name) WHERE source IS NOT NULL;
        CREATE TABLE sys.external_data_sources (data_source_id INT, location TEXT,
          resource_manager_location TEXT);
        """);
    for (String sql : setUp) {
      execute(sql);
    }
  }

  /** Runs DuckDB's own SQL. */
  void execute(String sql) throws SQLException {
    try (Statement statement = real.createStatement()) {
      statement.execute(sql);
    }
  }

  List<String> tempTables() throws SQLException {
    List<String> names = new ArrayList<>();
    try (Statement statement = real.createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT table_name FROM duckdb_tables() WHERE temporary")) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    return names;
  }

  Pdw pdw() {
    return Pdw.on(proxy(DataSource.class, (method, args) -> connection()));
  }

  Connection connection() {
    borrowed.incrementAndGet();
    return proxy(
        Connection.class,
        (method, args) ->
            switch (method.getName()) {
              case "close" -> borrowed.decrementAndGet();
              case "createStatement" -> statement(real.createStatement());
              case "getCatalog" -> "shop";
              case "getAutoCommit" -> true;
              case "setAutoCommit", "abort" -> null;
              default -> method.invoke(real, args);
            });
  }

  private Statement statement(Statement statement) {
    return proxy(
        Statement.class,
        (method, args) ->
            switch (method.getName()) {
              case "execute" -> statement.execute(translate((String) args[0]));
              case "getResultSet" -> result(statement.getResultSet());
              case "setQueryTimeout" -> null;
              default -> method.invoke(statement, args);
            });
  }

  private static ResultSet result(ResultSet rows) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    ResultSetMetaData renamed =
        proxy(
            ResultSetMetaData.class,
            (method, args) -> {
              Object value = method.invoke(columns, args);
              return method.getName().equals("getColumnTypeName")
                  ? TYPES.getOrDefault(value, value.toString())
                  : value;
            });
    return proxy(
        ResultSet.class,
        (method, args) ->
            method.getName().equals("getMetaData") ? renamed : method.invoke(rows, args));
  }

  private String translate(String tsql) throws SQLException {
    log.add(tsql);
    if (tsql.contains("SERVERPROPERTY")) {
      return "SELECT " + edition + " AS edition";
    } else if (tsql.startsWith("EXPLAIN ")) {
      execute("EXPLAIN " + Dialect.duckDb(tsql.substring(8)));
      return "SELECT '" + explain.apply(tsql.substring(8)).replace("'", "''") + "'";
    }
    return tsql.startsWith("SET RESULT_SET_CACHING") ? "SELECT 1" : Dialect.duckDb(tsql);
  }

  private interface Handler {
    Object call(Method method, Object[] args) throws Exception;
  }

  private static <T> T proxy(Class<T> type, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            StandIn.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, args) -> {
              try {
                return handler.call(method, args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }

  @Override
  public void close() throws SQLException {
    real.close();
  }
}
