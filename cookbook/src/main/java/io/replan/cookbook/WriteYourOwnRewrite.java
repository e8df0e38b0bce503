package io.replan.cookbook;

import static io.replan.Rewrites.custom;

import io.replan.Rewrite;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.List;

/** Uses what the planner cannot know: these names are stored in upper case already. */
public final class WriteYourOwnRewrite {
  private WriteYourOwnRewrite() {}

  public static void main(String[] args) {
    Rewrite skipUpper =
        custom(
            "skipUpper",
            op ->
                op instanceof Op.Filter filter
                    ? new Op.Filter(filter.meta(), filter.input(), withoutUpper(filter.condition()))
                    : op);
    try (Drill drill = Sample.drill()) {
      DrillPlan plan = drill.explain("select n_nationkey from nation where upper(n_name) = 'PERU'");
      DrillPlan mine = plan.apply(skipUpper);
      System.out.println(plan.diff(mine));
      // Replan checks the plan's form. Only a comparison vouches for the meaning of your own edit.
      System.out.println(drill.compare(plan, mine, 1));
    }
  }

  private static Expr withoutUpper(Expr expr) {
    if (!(expr instanceof Expr.Call call)) {
      return expr;
    }
    List<Expr> args = call.args().stream().map(WriteYourOwnRewrite::withoutUpper).toList();
    return call.name().equals("upper") ? args.get(0) : new Expr.Call(call.name(), args);
  }
}
