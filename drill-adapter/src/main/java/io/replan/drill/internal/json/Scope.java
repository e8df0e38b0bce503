package io.replan.drill.internal.json;

import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that an operator can read, by the names that the JSON gives them. */
final class Scope implements ExprParser.Resolver {
  /** What Replan writes for NULL where a column might be named NULL. */
  static final String NO_SUCH_COLUMN = "$replan_null$";

  private static final String PREFIX = "¦¦";

  private final Map<String, Column> columns = new LinkedHashMap<>();

  /** Collects names that must come from an operator whose columns are not listed. */
  private @Nullable Set<String> discovered;

  Scope add(String name, Column column) {
    columns.putIfAbsent(name.toLowerCase(Locale.ROOT), column);
    return this;
  }

  Scope addAll(Scope other) {
    other.columns.forEach(columns::putIfAbsent);
    discovered = discovered == null ? other.discovered : discovered;
    return this;
  }

  Scope discoverInto(Set<String> names) {
    discovered = names;
    return this;
  }

  /** The names under which these columns are found. */
  List<String> namesOf(List<Column> wanted) {
    Map<Column, String> names = new HashMap<>();
    columns.forEach((name, column) -> names.put(column, name));
    return wanted.stream().map(column -> names.getOrDefault(column, column.name())).toList();
  }

  boolean isOpen() {
    return discovered != null;
  }

  /** Drill writes a plain reference without escapes, so that is tried first. */
  Expr parse(String text) {
    if (text.length() > 2 && text.startsWith("`") && text.endsWith("`")) {
      String name = text.substring(1, text.length() - 1);
      boolean plain = name.indexOf('`') < 0 && name.indexOf('\\') < 0;
      if (plain || columns.containsKey(name.toLowerCase(Locale.ROOT))) {
        return resolve(name, List.of());
      }
    }
    return ExprParser.parse(text, this);
  }

  @Override
  public Expr resolve(String name, List<Object> path) {
    Column column = columns.get(name.toLowerCase(Locale.ROOT));
    if (column != null) {
      return new Expr.Ref(column, path);
    } else if (name.equals(NO_SUCH_COLUMN)) {
      return Expr.NULL;
    }
    int member = name.contains(PREFIX) ? name.indexOf(PREFIX) + PREFIX.length() : 0;
    Column star = columns.get(name.substring(0, member).toLowerCase(Locale.ROOT) + "**");
    if (star != null) {
      return new Expr.Ref(star, Ops.concat(List.of(name.substring(member)), path));
    } else if (discovered != null) {
      discovered.add(name);
    }
    return new Expr.Ref(new Column(name), path);
  }
}
