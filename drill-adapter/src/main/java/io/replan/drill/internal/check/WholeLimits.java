package io.replan.drill.internal.check;

import io.replan.drill.internal.json.Pops;
import io.replan.drill.internal.json.Scans;
import io.replan.model.Op;
import java.util.Optional;

/**
 * A limit counts one thread's rows, and a scan that was cut for a limit cannot serve a larger one.
 */
final class WholeLimits implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    if (op instanceof Op.Limit limit && !facts.isSerial(limit) && !facts.spread(limit).copied()) {
      Op whole =
          facts.above(
              limit,
              o ->
                  !(o instanceof Op.Aggregate
                      || o instanceof Op.Window
                      || (o instanceof Op.Limit && facts.isSerial(o))));
      return Invariant.unless(
          limit.offset() == 0 && whole instanceof Op.Limit,
          "applies to each thread, and no limit above the exchange applies to all rows.");
    }
    long cut =
        op instanceof Op.Scan scan && Scans.readsFiles(scan)
            ? scan.meta().fields().reveal().path("limit").asLong(-1)
            : -1;
    if (cut < 0) {
      return Invariant.unless(
          !(op instanceof Op.Scan scan && lostFiles(scan, facts)),
          "lists only the files that a lower limit needed, and the limit has been raised. Change it in the SQL.");
    }
    for (Op above = facts.parent(op); above != null; above = facts.parent(above)) {
      if (above instanceof Op.Limit limit
          && limit.count() >= 0
          && (limit.end() <= cut || limit.count() == 0)) {
        return Optional.empty();
      }
    }
    return Optional.of(
        "was cut to "
            + cut
            + " rows for a limit that is gone or has been raised. Change the limit in the SQL.");
  }

  /** A Parquet scan does not record its cut, but the limit's estimate still tells what it was. */
  private static boolean lostFiles(Op.Scan scan, Facts facts) {
    Op above =
        facts.above(
            scan,
            o ->
                o instanceof Op.Project || o instanceof Op.Passthrough || o instanceof Op.Exchange);
    double rows = scan.meta().rows();
    return above instanceof Op.Limit limit
        && Pops.of(scan).equals("parquet-scan")
        && !Scans.files(scan).contains(scan.location())
        && limit.end() > rows
        && limit.meta().rows() > 1
        && limit.meta().rows() < Math.min(limit.count(), rows - limit.offset()) - 1;
  }
}
