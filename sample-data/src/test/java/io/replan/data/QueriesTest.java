package io.replan.data;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class QueriesTest {
  @Test
  void namesAreInOrder() {
    List<String> names = List.copyOf(Tpcds.queries().keySet());
    assertEquals(103, names.size());
    assertEquals(names.stream().sorted().toList(), names);
    assertTrue(names.containsAll(List.of("q01", "q39a", "q39b", "q99")));
    assertEquals(22, Tpch.queries().size());
  }

  @Test
  void aViewBecomesAWith() {
    assertEquals(
        "WITH v AS (\nSELECT 1) SELECT * FROM v",
        Dialect.respell("-- note\nCREATE OR REPLACE VIEW v AS SELECT 1; SELECT * FROM v;\n"));
  }

  @Test
  void literalsAndReservedNamesAreRespelt() {
    assertEquals(
        "SELECT 0.5 AS `value`, DATE '2001-02-03' + INTERVAL '5' DAY, net_value, 'value'",
        Dialect.respell(
            "SELECT decimal '0.5' AS value, date('2001-02-03') + interval 5 days, net_value,"
                + " 'value'"));
  }

  @Test
  void aMissingArtifactIsNamed() {
    String message =
        assertThrows(
                IllegalStateException.class, () -> QueryTexts.load("none", 1, Set.of(), "a:b:1"))
            .getMessage();
    assertTrue(message.contains("add the dependency a:b:1"), message);
  }
}
