package io.replan.drill;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.replan.ReplanException;
import io.replan.drill.internal.json.ExprParser;
import io.replan.drill.internal.json.ExprWriter;
import io.replan.model.Column;
import io.replan.model.Expr;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Writing an expression and parsing it gives it back, whatever its names and texts hold. */
class ExpressionTest {
  private static final List<String> ODD =
      List.of(
          "a",
          "it's",
          "a`b",
          "c\\d",
          "é x",
          "end",
          "NULL",
          "a.b",
          "line\nbreak",
          "') or ('1",
          "[0]");
  private static final List<Column> COLUMNS = ODD.stream().map(Column::new).toList();

  private static Expr parse(String text) {
    return ExprParser.parse(
        text,
        (name, path) ->
            ODD.contains(name) ? new Expr.Ref(COLUMNS.get(ODD.indexOf(name)), path) : Expr.NULL);
  }

  private static Expr any(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 6 : 9)) {
      case 0 -> Orders.pick(COLUMNS, random).ref();
      case 1 ->
          new Expr.Ref(
              Orders.pick(COLUMNS, random), List.of(Orders.pick(ODD, random), random.nextInt(9)));
      case 2 -> Expr.of(random.nextLong() >> random.nextInt(64));
      case 3 -> Expr.of(Orders.pick(ODD, random));
      case 4 ->
          new Expr.Literal(
              Expr.Literal.Type.DOUBLE,
              Double.toString(random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20)));
      case 5 -> random.nextBoolean() ? Expr.TRUE : Expr.NULL;
      case 6 ->
          new Expr.Cast(
              any(random, depth - 1),
              Orders.pick(List.of("INT", "VARDECIMAL(4, 2)", "VARCHAR(9)"), random));
      case 7 ->
          Expr.call("if", any(random, depth - 1), any(random, depth - 1), any(random, depth - 1));
      default ->
          new Expr.Call(
              Orders.pick(List.of("add", "repeat", "$sum0", "booleanAnd"), random),
              Stream.generate(() -> any(random, depth - 1)).limit(random.nextInt(4)).toList());
    };
  }

  @Test
  void whatIsWrittenParsesBackAndDamageIsOurOwnError() {
    Random random = new Random(3);
    ExprWriter writer = new ExprWriter(Map.of(), () -> false);
    for (int i = 0; i < 5000; i++) {
      Expr expr = any(random, 4);
      String text = writer.write(expr);
      assertEquals(expr, parse(text), text);
      Expr damaged;
      try {
        damaged =
            parse(new StringBuilder(text).deleteCharAt(random.nextInt(text.length())).toString());
        writer.write(damaged);
      } catch (ReplanException e) {
        continue;
      }
      assertEquals(damaged, parse(writer.write(damaged)));
    }
  }

  @Test
  void operatorsBindAsInDrill() {
    assertEquals(
        "(a + 2 * -3 >= 1 and not(a)) or a <> 1.5",
        parse("`a` + 2 * -3 >= 1 and !a or a != 1.5").toString());
  }

  @Test
  void aNameThatIsNotAWordCannotBeAFunction() {
    assertThrows(
        ReplanException.class,
        () -> new ExprWriter(Map.of(), () -> false).write(Expr.call("f(1), g")));
  }
}
