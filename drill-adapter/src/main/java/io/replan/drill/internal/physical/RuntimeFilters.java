package io.replan.drill.internal.physical;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.drill.internal.json.Pops;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.model.Meta;
import io.replan.model.NativeFields;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.Optional;

/** Wires a hash join's Bloom filter to the scan on its probe side. */
public final class RuntimeFilters {
  private static final String FIELD = "runtimeFilterDef";
  private static final int MOST_BYTES = 32 << 20;

  private long identifier;

  /** Why a join cannot have a runtime filter; empty if it can. */
  public static Optional<String> obstacle(Join join) {
    if (join.strategy().method() != Join.Method.HASH || join.kind().keepsUnmatchedLeft()) {
      return Optional.of(
          PlanText.place(join)
              + " cannot have one: it takes a hash join that drops unmatched probe rows.");
    }
    return key(join).isPresent()
        ? Optional.empty()
        : Optional.of(
            "no key of "
                + PlanText.place(join)
                + " comes straight from a table on its probe side, past only filters and projects.");
  }

  private static Op source(Op input) {
    return Ops.producer(input, Op.Filter.class::isInstance);
  }

  private static Optional<Join.Key> key(Join join) {
    return source(join.left()) instanceof Op.Scan scan
        ? join.keys().stream()
            .filter(
                key ->
                    !key.nullSafe()
                        && scan.outputs().stream().anyMatch(c -> c == key.left().asColumn()))
            .findFirst()
        : Optional.empty();
  }

  /** The join with its filter, if it asks for one and can have it, and otherwise with none. */
  Join attach(Join join) {
    ObjectNode fields =
        JsonNodeFactory.instance.objectNode().setAll((ObjectNode) join.meta().fields().reveal());
    fields.remove(FIELD);
    Join.Strategy strategy = join.strategy();
    boolean wanted = strategy.runtimeFilter() && obstacle(join).isEmpty();
    Op left = join.left();
    if (wanted) {
      Join.Key key = key(join).orElseThrow();
      Op scan = source(left);
      boolean remote = strategy.distribution() == Join.Distribution.REPARTITION;
      ObjectNode definition =
          fields
              .put("pop", "hash-join")
              .putObject(FIELD)
              .put("generateBloomFilter", true)
              .put("generateMinMaxFilter", false)
              .put("sendToForeman", remote)
              .put("runtimeFilterIdentifier", ++identifier);
      definition
          .putArray("bloomFilterDefs")
          .addObject()
          .put("numBytes", bytes(join.right().meta().rows()))
          .put("local", !remote)
          .put("probeField", scan.names().get(key.left().asColumn()))
          .put("buildField", join.right().names().get(key.right().asColumn()));
      NativeFields own =
          new NativeFields(
              fields.objectNode().put("pop", Pops.RUNTIME_FILTER).put("identifier", identifier));
      left =
          Ops.replace(
              left,
              scan,
              Plumbing.compacted(
                  new Op.Passthrough(
                      Meta.NEW.withRows(scan.meta().rows()).withFields(own),
                      scan,
                      Pops.RUNTIME_FILTER)));
    }
    return new Join(
        join.meta().withFields(new NativeFields(fields)),
        left,
        join.right(),
        join.kind(),
        join.keys(),
        join.residual(),
        new Join.Strategy(strategy.method(), strategy.distribution(), wanted));
  }

  /** A power of two, at about two bytes for each key. */
  private static int bytes(double keys) {
    return Integer.highestOneBit((int) Math.min(MOST_BYTES, Math.max(1024, keys * 4)));
  }
}
