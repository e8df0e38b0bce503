package io.replan.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Recipe;
import io.replan.ReplanException;
import io.replan.internal.view.Diagram;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PictureTest {
  private static void assertHolds(String part, String whole) {
    assertTrue(whole.contains(part), whole);
  }

  @Test
  void mermaidAndDotShowFragmentsRowsAndChanges() {
    Picture pair = Picture.of(Samples.before(), Samples.after());
    assertHolds(
        "subgraph d0g0[\"fragment 2\"]\n      d0n0[\"02-00 lineitem<br/>scan id\"]",
        pair.toMermaid());
    assertHolds("d0n0 -->|\"build est#46; 90,000\"| d0n2", pair.toMermaid());
    assertHolds("d1n2[\"00-01 hash join<br/>on id = id\"]:::added", pair.toMermaid());
    assertHolds("d1n0 -> d1n2 [label=\"build est. 1,000\"]", pair.toDot());
    assertHolds("estimate 160x too low", Picture.of(Samples.analysis()).toDot());
    assertHolds("2 search, wrong rows", Picture.of(Samples.tuning()).toDot());
  }

  @Test
  void anExchangeOnAComputedHashNamesItsKeys() {
    Op scan = Samples.scan(Meta.NEW, "t");
    Item hash = Item.of(new Column("HASH"), Expr.call("hash32", scan.column("id").ref()));
    Op project = new Op.Project(Meta.NEW, scan, List.of(hash));
    Op exchange =
        new Op.Exchange(Meta.NEW, project, Op.Exchange.Kind.HASH, hash.column().ref(), List.of());
    assertHolds(
        "hash exchange<br/>on id", Picture.of(Samples.plan(exchange, Recipe.EMPTY)).toMermaid());
  }

  @Test
  void syntaxInTextStaysText() {
    var diagram = new Diagram("t");
    diagram.node("a", "x\"] `<b>`\n\\N &lt; #1; _é_ a_b");
    assertHolds(
        "[\"a x#34;#93; #96;#60;b#62;#96; #92;N #38;lt#59; #35;1#59; #95;é#95; a_b\"]",
        Picture.of(diagram).toMermaid());
    assertHolds(
        "[label=\"a x\\\"] `<b>` \\\\N &amp;lt; #1; _é_ a_b\"]", Picture.of(diagram).toDot());
  }

  @Test
  void noFormatHoldsASecretOrAValueOfTheData() {
    for (Picture picture :
        List.of(
            Picture.of(Samples.awkward()),
            Picture.of(Samples.awkward(), Samples.after()),
            Picture.of(Samples.tuning()),
            Picture.of(Samples.tuning(), Samples.before(), Samples.awkward()))) {
      String all = picture.toHtml() + picture.toMermaid() + picture.toDot() + picture;
      assertTrue(all.contains("****"));
      assertFalse(all.contains(Samples.PASSWORD) || all.contains("Ms Private"));
    }
  }

  @Test
  void aDeepPlanNeedsNoDeepStack() {
    Op op = Samples.scan(Samples.meta(0, 1, 1), "t");
    for (int i = 2; i <= 10_000; i++) {
      op = new Op.Limit(Samples.meta(0, i, 1), op, 0, 1);
    }
    String dot = Picture.of(Samples.plan(op, Recipe.EMPTY)).toDot();
    assertEquals(10_000, dot.lines().filter(line -> line.contains("->")).count());
  }

  @Test
  void theFileNameChoosesTheFormat(@TempDir Path folder) throws IOException {
    Picture picture = Picture.of(Samples.before());
    List.of("a.html", "a.mmd", "a.DOT").forEach(name -> picture.save(folder.resolve(name)));
    assertEquals(picture.toHtml(), Files.readString(folder.resolve("a.html")));
    assertEquals(picture.toMermaid(), Files.readString(folder.resolve("a.mmd")));
    assertEquals(picture.toDot(), Files.readString(folder.resolve("a.DOT")));
    assertHolds(
        "not .png",
        assertThrows(ReplanException.class, () -> picture.save(folder.resolve("a.png")))
            .getMessage());
  }

  @Test
  void aDiagramNamesItsMistakes() {
    var diagram = new Diagram("t");
    Diagram.Node first = diagram.node("1", "first");
    diagram.node("2", "second").input("1");
    assertHolds(
        "already has a node 1",
        assertThrows(ReplanException.class, () -> diagram.node("1", "")).getMessage());
    assertHolds(
        "reads 2", assertThrows(ReplanException.class, () -> first.input("2")).getMessage());
    assertHolds(
        "reads 9", assertThrows(ReplanException.class, () -> first.input("9")).getMessage());
  }

  @Test
  void anAnalysisPrintsActualsBesideEstimates() {
    String text = Samples.analysis().toString();
    assertHolds(
        "(~500 rows; actual 80,000 rows, 2.00 s, 3.0 MB, 1 spill, 2 workers, skew 1.5)", text);
    assertHolds("00-01  It builds on the larger side.  Try buildOn(\"orders\").", text);
  }
}
