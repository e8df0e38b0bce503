package io.replan.internal.calcite;

import io.replan.internal.PlanText;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;

/** A scan, or another operator that no rule may look into. With no inputs it is a whole subtree. */
public final class Foreign extends AbstractRelNode {
  private final Op op;
  private final int number;
  private final List<RelNode> inputs;

  Foreign(RelOptCluster cluster, Op op, int number, RelDataType type, List<RelNode> inputs) {
    super(cluster, cluster.traitSetOf(Convention.NONE));
    this.op = op;
    this.number = number;
    this.inputs = new ArrayList<>(inputs);
    this.rowType = type;
  }

  Op op() {
    return op;
  }

  @Override
  public List<RelNode> getInputs() {
    return inputs;
  }

  @Override
  public void replaceInput(int position, RelNode input) {
    inputs.set(position, input);
    recomputeDigest();
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> others) {
    return new Foreign(getCluster(), op, number, getRowType(), others);
  }

  @Override
  public double estimateRowCount(RelMetadataQuery query) {
    return Math.max(1, op.meta().rows());
  }

  @Override
  public String getRelTypeName() {
    return op instanceof Op.Scan ? "Scan" : "Opaque";
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    for (int i = 0; i < inputs.size(); i++) {
      writer.input("input#" + i, inputs.get(i));
    }
    return op instanceof Op.Scan scan
        ? writer.item("table", scan.name())
        : writer.item("kind", PlanText.kind(op)).item("number", number);
  }
}
