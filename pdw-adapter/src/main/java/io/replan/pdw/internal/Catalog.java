package io.replan.pdw.internal;

import io.replan.internal.Ops;
import io.replan.pdw.internal.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The tables that something is known about. */
public final class Catalog {
  public static final Catalog EMPTY = new Catalog(List.of());

  private final List<Table> tables;
  private final Map<String, List<Table>> byName;

  public Catalog(List<Table> tables) {
    this.tables = List.copyOf(tables);
    byName = tables.stream().collect(Collectors.groupingBy(t -> Names.key(Names.last(t.name()))));
  }

  public List<Table> tables() {
    return tables;
  }

  /** The one table that a name can mean. A part that either name leaves out matches any. */
  public Optional<Table> find(List<String> name) {
    List<Table> found = candidates(name);
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  public List<Table> candidates(List<String> name) {
    return byName.getOrDefault(Names.key(Names.last(name)), List.of()).stream()
        .filter(table -> matches(table.name(), name))
        .toList();
  }

  public static boolean matches(List<String> a, List<String> b) {
    for (int i = 1; i <= Math.min(a.size(), b.size()); i++) {
      String first = a.get(a.size() - i);
      String second = b.get(b.size() - i);
      if (!first.isEmpty() && !second.isEmpty() && !first.equalsIgnoreCase(second)) {
        return false;
      }
    }
    return true;
  }

  /** This catalog with a table added, in place of the one that its name means now. */
  public Catalog with(Table table) {
    List<Table> others = new ArrayList<>(tables);
    find(table.name()).ifPresent(others::remove);
    return new Catalog(Ops.concat(others, List.of(table)));
  }
}
