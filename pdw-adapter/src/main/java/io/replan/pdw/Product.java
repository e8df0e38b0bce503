package io.replan.pdw;

/** The two products, whose rules for hints and temp tables differ. */
public enum Product {
  /** Parallel Data Warehouse, also sold as Analytics Platform System. */
  APS,
  /** A dedicated SQL pool of Azure Synapse Analytics. */
  SYNAPSE
}
