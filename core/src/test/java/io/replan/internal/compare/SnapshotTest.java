package io.replan.internal.compare;

import static io.replan.internal.compare.ResultOrder.NONE;
import static io.replan.internal.compare.Results.by;
import static io.replan.internal.compare.Results.match;
import static io.replan.internal.compare.Results.row;
import static io.replan.internal.compare.Results.rows;
import static io.replan.internal.compare.Results.top;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Field;
import io.replan.ListRows;
import io.replan.ReplanException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class SnapshotTest {
  private static final double NEAR_ONE = 1 + 1e-12;

  private static boolean same(Object a, Object b) {
    return match(List.of(row(a, 0)), List.of(row(b, 0)), NONE).sameRows();
  }

  @Test
  void comparesValuesByMeaning() {
    assertTrue(same(1.0, NEAR_ONE));
    assertTrue(same(0.0, -0.0));
    assertTrue(same(Double.NaN, Double.NaN));
    assertTrue(same(new byte[] {1}, new byte[] {1}));
    assertTrue(same(Map.of("a", List.of(1.0), "b", 2), Map.of("b", 2, "a", List.of(NEAR_ONE))));
    assertFalse(same(1.0, 1 + 1e-8));
    assertFalse(same(0.0, 1e-300));
    assertFalse(same(Double.POSITIVE_INFINITY, Double.MAX_VALUE));
    assertFalse(same(new BigDecimal("1.00000000000001"), BigDecimal.ONE));
    assertFalse(same(Long.MAX_VALUE, Long.MAX_VALUE - 1));
    assertFalse(same(null, "null"));
    assertFalse(same("2020-01-01", LocalDate.of(2020, 1, 1)));
    assertFalse(same(List.of("a', 'b"), List.of("a", "b")));
  }

  @Test
  void namesTheFirstDifference() {
    assertEquals(
        "the row ['why?', 2.5] of the first result has no partner in the second",
        match(
                List.of(row("why?", 2.5), row("why?", 2.5), row("z", 1.0)),
                List.of(row("why?", 2.5), row("z", 1.0), row("z", 1.0)),
                NONE)
            .difference()
            .orElseThrow());
    assertEquals(
        "the first result has 1 row and the second has 2",
        match(List.of(row(1)), List.of(row(1), row(1)), NONE).difference().orElseThrow());
    assertEquals(
        "the order differs: row 1 is sorted by [1] in the first result and by [2] in the second",
        match(List.of(row(1), row(2)), List.of(row(2), row(1)), by(0)).difference().orElseThrow());
  }

  @Test
  void comparesNamesAndTypes() {
    try (Snapshot snapshot = Snapshot.of(rows(List.of(row(1))), NONE)) {
      assertEquals(
          "column 1 is c0 ANY in the first result and c0 INT in the second",
          snapshot
              .match(ListRows.of(List.of(new Field("c0", "INT")), List.of()))
              .difference()
              .get());
      assertFalse(snapshot.match(rows(List.of(row(1))).renamed(List.of("C0"))).sameRows());
      assertTrue(snapshot.match(rows(List.of(row(1)))).sameRows());
    }
  }

  @Test
  void closedSnapshotIsRefused() {
    Snapshot snapshot = Snapshot.of(rows(List.of(row(1))), NONE);
    snapshot.close();
    assertThrows(ReplanException.class, () -> snapshot.match(rows(List.of(row(2)))));
  }

  @Test
  void roundingInOneKeyFreesTheKeysAfterIt() {
    var exact = List.of(row(1.0, "a"), row(1.0, "b"), row(2.0, "c"));
    assertTrue(
        match(exact, List.of(row(1.0, "b"), row(NEAR_ONE, "a"), row(2.0, "c")), by(0, 1))
            .sameRows());
    assertFalse(
        match(exact, List.of(row(1.0, "b"), row(1.0, "a"), row(2 + 1e-12, "c")), by(0, 1))
            .sameRows());
  }

  @Test
  void limitMayCutATieAnywhere() {
    var kept = List.of(row(1, "a"), row(2, "b"));
    Match tie = match(kept, List.of(row(1, "a"), row(2, "x")), top(2, false, 0));
    assertTrue(tie.sameRows() && tie.conclusive());
    assertTrue(tie.caveat().orElseThrow().contains("tie"));
    assertFalse(match(kept, List.of(row(1, "x"), row(2, "b")), top(2, false, 0)).sameRows());
    assertTrue(match(kept, List.of(row(1, "x"), row(2, "b")), top(2, true, 0)).sameRows());
    assertFalse(match(kept, List.of(row(1, "a"), row(3, "b")), top(2, false, 0)).sameRows());
    assertFalse(match(kept, List.of(row(1, "a"), row(2, "x")), top(3, false, 0)).sameRows());
    assertTrue(
        match(List.of(row(1.0, "a")), List.of(row(NEAR_ONE, "b")), top(1, false, 0, 1)).sameRows());
  }

  @Test
  void limitWithNoOrderSaysWhatWasLeftOut() {
    Match match = match(List.of(row(1)), List.of(row(2)), top(1, false));
    assertTrue(match.sameRows());
    assertFalse(match.conclusive());
    assertTrue(match.caveat().orElseThrow().contains("only columns and count"));
    assertFalse(match(List.of(row(1)), List.of(row(2)), top(5, false)).sameRows());
  }

  @Test
  void hiddenKeysLeaveTheOrderOpen() {
    var hidden = new ResultOrder(List.of(), true, OptionalLong.empty(), false);
    var rows = List.of(row(1), row(2));
    assertEquals(Match.SAME, match(rows, rows, hidden));
    Match reordered = match(rows, List.of(row(2), row(1)), hidden);
    assertTrue(reordered.sameRows());
    assertFalse(reordered.conclusive());
    assertFalse(match(rows, List.of(row(1), row(3)), hidden).sameRows());
  }
}
