package io.replan.drill.internal;

import io.replan.drill.internal.rest.RestClient;
import io.replan.drill.internal.rest.Submission;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** One Drill and what has been learnt about it. All clients derived from one another share it. */
public final class Server {
  private static final int MOST_CACHED = 10_000;

  private final RestClient rest;
  private final Map<List<Object>, Object> cache =
      Collections.synchronizedMap(
          new LinkedHashMap<>(16, 0.75f, true) {
            private static final long serialVersionUID = 1L;

            @Override
            protected boolean removeEldestEntry(Map.Entry<List<Object>, Object> eldest) {
              return size() > MOST_CACHED;
            }
          });

  public Server(RestClient rest) {
    this.rest = rest;
  }

  public RestClient rest() {
    return rest;
  }

  /** A fact, found at most once for each key unless two threads race for it. */
  public <T> T cached(List<Object> key, Class<T> type, Supplier<T> find) {
    Object known = cache.get(key);
    if (known == null) {
      known = find.get();
      cache.put(key, known);
    }
    return type.cast(known);
  }

  private record Table(Map<String, String> values) {}

  private Map<String, String> table(String sql) {
    return cached(
            List.of(sql),
            Table.class,
            () -> {
              Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
              rest.submit(Submission.sql(sql))
                  .forEach(
                      row -> values.put(String.valueOf(row.get(0)), String.valueOf(row.get(1))));
              return new Table(values);
            })
        .values();
  }

  /** The server's own value of an option that shapes parallel plans. */
  public String option(String name) {
    return table("SELECT name, val FROM sys.options").getOrDefault(name, "");
  }

  public int nodes() {
    return Integer.parseInt(
        table("SELECT 'n' AS k, COUNT(*) AS n FROM sys.drillbits").getOrDefault("n", "1"));
  }

  public boolean hasFunction(String name) {
    return table("SELECT DISTINCT name, 1 AS n FROM sys.functions").containsKey(name);
  }
}
