package io.replan.drill.internal.json;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.NativeFields;
import io.replan.model.Op;
import java.util.List;

/**
 * The project beneath the screen. Drill's REST server reads every batch through the first one's
 * container, which an exchange replaces, so without a project between them rows are lost or
 * repeated.
 */
public final class ResultProject {
  private ResultProject() {}

  /** Marks a project as the result's, which gives its columns even where the input has none. */
  public static Op mark(Op.Project project) {
    NativeFields fields =
        new NativeFields(
            JsonNodeFactory.instance.objectNode().put("pop", "project").put("outputProj", true));
    return project.withMeta(project.meta().withFields(fields));
  }

  /** Whether rows reach the screen straight from an exchange. */
  public static boolean isMissing(Op screen) {
    return Pops.isExchange(screen.inputs().get(0));
  }

  /**
   * The plan with a result project, if it needs one. Drill also hangs on a result with no columns.
   */
  public static Op ensure(Op screen) {
    Op input = screen.inputs().get(0);
    // Elsewhere none is added, as a project can garble maps that come from several files.
    boolean mayBeEmpty =
        screen.find(Op.Project.class).isEmpty()
            && Ops.hasBareStar(input)
            && screen.find(Op.Scan.class).stream()
                .allMatch(
                    scan -> Scans.files(scan).size() <= 1 && !Pops.of(scan).equals("parquet-scan"));
    if (!isMissing(screen) && !mayBeEmpty) {
      return screen;
    }
    List<Item> items =
        Ops.isOpen(input)
            ? List.of(
                Item.of(
                    input.columns().stream()
                        .filter(Column::isBareStar)
                        .findFirst()
                        .orElseGet(() -> new Column("**"))))
            : Ops.passing(input);
    return screen.withInputs(
        List.of(mark(new Op.Project(Meta.NEW.withRows(input.meta().rows()), input, items))));
  }
}
