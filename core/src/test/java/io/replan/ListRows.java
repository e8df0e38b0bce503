package io.replan;

import io.replan.internal.RowSource;
import java.util.Iterator;
import java.util.List;

/** Results made of given values. */
public final class ListRows {
  private ListRows() {}

  public static Rows of(List<Field> fields, List<? extends List<?>> rows) {
    Iterator<? extends List<?>> rest = rows.iterator();
    return Rows.from(
        new RowSource() {
          @Override
          public List<Field> fields() {
            return fields;
          }

          @Override
          public Object[] next() {
            return rest.hasNext() ? rest.next().toArray() : null;
          }

          @Override
          public void close() {}
        });
  }
}
