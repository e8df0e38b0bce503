package io.replan.pdw;

import static io.replan.pdw.Plans.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.replan.Rewrites;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeedKeysTest {
  private static final String SQL =
      "SELECT COUNT(*) FROM big JOIN small ON big.k = small.k WHERE small.wanted = 1";

  private static String tables(String bigType, String smallType) {
    return "CREATE TABLE big (k %s); CREATE TABLE small (k %s, wanted INT);"
        .formatted(bigType, smallType);
  }

  private static PdwPlan fed(Pdw pdw) {
    return pdw.explain(SQL).apply(Rewrites.feedKeys("small", "big"));
  }

  private static Object count(Pdw pdw, PdwPlan plan) {
    return pdw.run(plan).toList().get(0).get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INT           | INT           | -7                     | -7                     | (-7)
          VARCHAR       | VARCHAR       | 'O''Hare'');--'        | 'O''Hare'');--'        | ('O''Hare'');--')
          VARCHAR       | VARCHAR       | 'Zürich'               | 'Zürich'               | (N'Zürich')
          VARCHAR       | VARCHAR       | concat('a\\', chr(10)) | concat('a\\', chr(10)) | ('a\\' + '
          VARCHAR       | INT           | '002'                  | 2                      | (2)
          INT           | VARCHAR       | 2                      | '002'                  | ('002')
          VARCHAR       | BIGINT        | '2'                    | 2                      | (CAST(2 AS BIGINT))
          BIGINT        | BIGINT        | 5000000000             | 5000000000             | (5000000000)
          DECIMAL(9, 2) | DECIMAL(9, 2) | 1.5                    | 1.5                    | (CAST(1.50 AS DECIMAL(9,2)))
          DATE          | DATE          | '2020-01-02'           | '2020-01-02'           | (CAST('2020-01-02' AS DATE))
          TIMESTAMP     | TIMESTAMP     | '2020-01-02 03:04'     | '2020-01-02 03:04'     | (CAST('2020-01-02T03:04:00.0000000' AS DATETIME2))
          """)
  void keysKeepTheirType(String bigType, String smallType, String big, String small, String list)
      throws SQLException {
    try (StandIn server =
        new StandIn(
            tables(bigType, smallType),
            "INSERT INTO big VALUES (%s), (NULL); INSERT INTO small VALUES (%2$s, 1), (%2$s, 1), (NULL, 1)"
                .formatted(big, small))) {
      PdwPlan plan = fed(server.pdw());
      assertHas(plan.toSql(), "a snapshot of 1 key,", "big.[k] IN " + list);
      assertEquals(2L, count(server.pdw(), plan));
    }
  }

  @Test
  void keysAreFetchedAtEachRunAndBounded() throws SQLException {
    try (StandIn server =
        new StandIn(tables("INT", "INT"), "INSERT INTO big SELECT * FROM range(5000)")) {
      Pdw pdw = server.pdw();
      PdwPlan plan = fed(pdw);
      assertHas(plan.toSql(), "IN (NULL)");
      assertEquals(0L, count(pdw, plan));
      server.execute("INSERT INTO small SELECT i, (i < 1000)::INT FROM range(3000) t(i)");
      assertHas(plan.toSql(), "1000 keys", ", 999)");
      assertEquals(1000L, count(pdw, plan));
      server.execute("INSERT INTO small VALUES (4321, 1)");
      assertHas(plan.toSql(), "too many keys", "big.[k] IS NOT NULL");
      assertEquals(1001L, count(pdw, plan));
      assertFalse(plan.recipe().toJson().contains("999"));
    }
  }
}
