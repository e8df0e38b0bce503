package io.replan.data;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Collectors;

/**
 * The text of a {@code .view.drill} file. Drill knows no columns of a Parquet directory when it
 * plans, so without a view it calls each unqualified column in a join ambiguous.
 */
final class DrillView {
  private DrillView() {}

  /** Names the files by absolute path, so the view works under any workspace name. */
  static String json(SourceTable table, Path files) {
    String columns =
        table.columns().stream()
            .map(column -> quote(column.name()))
            .collect(Collectors.joining(", "));
    String path = files.toString().replace(File.separatorChar, '/');
    ObjectNode view = JsonNodeFactory.instance.objectNode();
    view.put("name", table.name());
    view.put("sql", "SELECT " + columns + " FROM `dfs`." + quote(path));
    ArrayNode fields = view.putArray("fields");
    for (SourceTable.Column column : table.columns()) {
      // Any other type would put a cast on the column in every plan.
      fields.addObject().put("name", column.name()).put("type", "ANY").put("isNullable", true);
    }
    view.putArray("workspaceSchemaPath");
    return view.toPrettyString() + "\n";
  }

  private static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }
}
