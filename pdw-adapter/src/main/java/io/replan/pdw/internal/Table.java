package io.replan.pdw.internal;

import io.replan.pdw.Distribution;
import io.replan.pdw.internal.sql.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one table.
 *
 * @param columns each column's type, with its collation if that is stated; empty text if not known
 * @param complete whether these are all of its columns
 * @param statistics the lower-case columns that lead a statistics object; null if not known
 * @param external where its data lies; null for a table of the database itself
 */
public record Table(
    List<String> name,
    Map<String, String> columns,
    boolean complete,
    @Nullable Distribution distribution,
    @Nullable Set<String> statistics,
    @Nullable External external) {

  /**
   * An external table's data source.
   *
   * @param location its address; empty if not known
   * @param resourceManager whether it names one, without which no job can be started
   */
  public record External(String location, boolean resourceManager) {}

  /** A table of which only the name and some columns are known. */
  public static Table partial(List<String> name, Map<String, String> columns) {
    return new Table(name, columns, false, null, null, null);
  }

  public Table with(Distribution other) {
    return new Table(name, columns, complete, other, statistics, external);
  }

  public Optional<String> type(String column) {
    return columns.entrySet().stream()
        .filter(entry -> entry.getKey().equalsIgnoreCase(column) && !entry.getValue().isEmpty())
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** A type without its length and collation. */
  public static String baseType(String type) {
    return type.replaceFirst("[( ].*", "");
  }

  /** Whether two types hash alike. A collation counts only where both state one. */
  public static boolean sameType(String a, String b) {
    String[] first = a.split(" COLLATE ");
    String[] second = b.split(" COLLATE ");
    return first.length == second.length ? a.equals(b) : first[0].equals(second[0]);
  }

  @Override
  public String toString() {
    return Names.last(name);
  }
}
