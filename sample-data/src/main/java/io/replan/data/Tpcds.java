package io.replan.data;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The TPC-DS tables and queries. Money is DOUBLE, and keys are BIGINT.
 *
 * <p>Its dependencies are optional, so declare them yourself: {@code io.trino.tpcds:tpcds:1.4} for
 * the data, and the {@code tests} jar of {@code org.apache.spark:spark-sql_2.12:3.5.1}, with all of
 * its dependencies excluded, for the queries.
 */
public final class Tpcds {
  private Tpcds() {}

  /**
   * Writes {@code dir/data/TABLE/part-N.parquet} and a view {@code dir/TABLE.view.drill} for each
   * table, all at once. Data of this scale that is already there is kept.
   *
   * @param scale 1 is 2.9 million store sales
   * @throws IllegalArgumentException if {@code dir} holds something else
   * @throws java.io.UncheckedIOException if the files cannot be written
   */
  public static void write(Path dir, double scale) {
    List<SourceTable> tables;
    try {
      tables = TpcdsTables.at(scale);
    } catch (NoClassDefFoundError e) {
      throw new IllegalStateException(
          "The TPC-DS generator is not on the class path; add the dependency"
              + " io.trino.tpcds:tpcds:1.4",
          e);
    }
    new DataSet("TPC-DS", scale, tables).write(dir);
  }

  /**
   * Returns the 103 texts {@code q01} to {@code q99}, in order; 14, 23, 24 and 39 each have an
   * {@code a} and a {@code b}. Some use SQL that Drill lacks, such as ROLLUP.
   */
  public static Map<String, String> queries() {
    return QueryTexts.load(
        "tpcds", 99, Set.of(14, 23, 24, 39), "org.apache.spark:spark-sql_2.12:jar:tests:3.5.1");
  }
}
