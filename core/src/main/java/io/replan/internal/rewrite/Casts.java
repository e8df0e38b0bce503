package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.Lineage;
import io.replan.internal.OpParts;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Casts a table's column where it is a join key, or everywhere. */
public final class Casts {
  private static final Pattern COLUMN = Pattern.compile("(.+?)(?:\\[(\\d{1,6})])?");

  private final Op root;
  private final Op.Scan scan;
  private final Expr.Ref column;
  private final CastType type;
  private final boolean lenient;
  private final Types types;

  /** {@code name} is {@code table.column}. If {@code lenient}, a bad value becomes NULL. */
  public Casts(Op root, String name, String type, boolean lenient, Types types) {
    int dot = name.lastIndexOf('.');
    Matcher part = COLUMN.matcher(name.substring(dot + 1));
    if (dot <= 0 || !part.matches()) {
      throw new RefusedException("name the column with its table, as in sales.store_id.");
    }
    this.root = root;
    this.scan = Tables.scan(root, name.substring(0, dot));
    Column found =
        scan.outputs().stream()
            .filter(c -> c.name().equalsIgnoreCase(part.group(1)) && !c.isStar())
            .findFirst()
            .orElseThrow(
                () ->
                    new RefusedException(
                        "the plan reads no such column of "
                            + scan.name()
                            + ". It reads: "
                            + PlanText.list(scan.outputs())
                            + "."));
    this.column =
        new Expr.Ref(
            found, part.group(2) == null ? List.of() : List.of(Integer.valueOf(part.group(2))));
    this.type = CastType.parse(type);
    this.lenient = lenient;
    this.types = types;
  }

  private Expr cast(Expr value) {
    return lenient ? type.orNull(value) : new Expr.Cast(value, type.name());
  }

  public Op castKey() {
    Lineage lineage = new Lineage(root);
    Predicate<Expr> fromColumn = key -> isFrom(key, lineage);
    Op edited = root;
    boolean found = false;
    for (Op op : Ops.path(root, scan)) {
      if (op instanceof Op.Join join) {
        for (Op.Join.Key key : join.keys()) {
          for (Expr side : Stream.of(key.left(), key.right()).filter(fromColumn).toList()) {
            found = true;
            // Joins are edited from the top down, so each is still the object that the path holds.
            edited =
                types.of(side).equals(types.of(cast(side)))
                    ? edited
                    : Ops.replace(edited, join, withKey(join, side));
          }
        }
      }
    }
    if (!found) {
      List<String> keys =
          root.find(Op.Join.class).stream()
              .flatMap(join -> Ops.reads(join).stream())
              .flatMap(c -> lineage.sources(c).stream())
              .map(Object::toString)
              .distinct()
              .toList();
      throw new RefusedException(
          "it is no join key. Keys: " + (keys.isEmpty() ? "none" : PlanText.list(keys)) + ".");
    }
    return edited;
  }

  private boolean isFrom(Expr key, Lineage lineage) {
    Column plain = key.asColumn();
    List<Expr> definitions = plain == null ? List.of() : lineage.definitions(plain);
    return key.equals(column)
        || (definitions.size() == 1
            && Exprs.any(definitions.get(0), e -> e instanceof Expr.Ref && isFrom(e, lineage)));
  }

  private Op withKey(Op.Join join, Expr key) {
    Item cast = Item.of(new Column(column.column().name()), cast(key));
    Op widened =
        join.mapInputs(
            input ->
                input.columns().containsAll(key.columns())
                    ? Ops.extend(input, List.of(cast))
                    : input);
    return OpParts.map(
        widened, expr -> expr.equals(key) ? cast.column().ref() : expr, UnaryOperator.identity());
  }

  public Op castColumn() {
    if (!column.path().isEmpty()) {
      Expr cast = cast(column);
      boolean done =
          root.find(Op.class).stream()
              .flatMap(op -> op.expressions().stream())
              .anyMatch(expr -> lenient && Exprs.any(expr, cast::equals));
      return done
          ? root
          : root.transform(
              op ->
                  OpParts.map(
                      op,
                      expr -> expr.transform(e -> e.equals(column) ? cast : e),
                      UnaryOperator.identity()));
    }
    List<Op> path = Ops.path(root, scan);
    Op parent = path.get(path.size() - 2);
    Op source = Ops.hasBareStar(scan) && parent instanceof Op.Project ? parent : scan;
    if (Ops.hasBareStar(source)) {
      throw new RefusedException(
          "the column is part of a star, which cannot be cast. Name the columns in the SQL.");
    }
    Column old = column.column();
    if (OpParts.items(parent).stream()
        .anyMatch(item -> item.name().equals(old.name()) && item.expr().equals(cast(column)))) {
      return root;
    }
    // The column keeps its identity above the cast, and the scan gives a new one.
    Column raw = new Column(old.name());
    Op renamed = source.transform(op -> Ops.rename(op, c -> c == old ? raw : c));
    List<Item> items =
        renamed.columns().stream()
            .map(c -> c == raw ? Item.of(old, cast(raw.ref())) : Item.of(c))
            .toList();
    return Ops.replace(root, source, new Op.Project(Meta.NEW, renamed, items));
  }
}
