package io.replan.bench;

import io.replan.data.Tpcds;
import io.replan.data.Tpch;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The sets of queries. Work on the optimizer may look at all but the unseen one. */
enum Suite {
  TPCH("tpch"),
  TPCDS_SEEN("tpcds"),
  FILES("files"),
  TPCDS_UNSEEN("tpcds");

  /** The even-numbered TPC-DS queries whose plans were studied before the optimizer was written. */
  private static final Set<Integer> STUDIED = Set.of(4, 6, 46, 58, 72);

  private final String workspace;

  Suite(String workspace) {
    this.workspace = workspace;
  }

  String workspace() {
    return workspace;
  }

  Path data(Path dir) {
    return dir.resolve(workspace).toAbsolutePath();
  }

  void write(Path data) {
    switch (this) {
      case TPCH -> Tpch.write(data, 1);
      case FILES -> Shop.write(data);
      default -> Tpcds.write(data, 1);
    }
  }

  Map<String, String> queries() {
    if (workspace.equals("tpcds")) {
      Map<String, String> queries = new LinkedHashMap<>(Tpcds.queries());
      queries
          .keySet()
          .removeIf(
              name -> isSeen(Integer.parseInt(name.replaceAll("\\D", ""))) != (this == TPCDS_SEEN));
      return queries;
    }
    return this == TPCH ? Tpch.queries() : Shop.queries();
  }

  private static boolean isSeen(int number) {
    return number % 2 == 1 || STUDIED.contains(number);
  }
}
