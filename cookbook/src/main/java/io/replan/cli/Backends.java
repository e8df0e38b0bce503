package io.replan.cli;

import io.replan.ReplanException;
import org.jspecify.annotations.Nullable;

/** Gives each input the engine that its content and the options call for. */
final class Backends implements AutoCloseable {
  private final ServerOptions options;
  private final Console console;
  private final DrillBackend drill;
  private @Nullable PdwBackend pdw;

  Backends(ServerOptions options, Console console) {
    options.check();
    this.options = options;
    this.console = console;
    this.drill = new DrillBackend(options, console);
    this.pdw = options.forPdw() ? new PdwBackend(options, console) : null;
  }

  boolean isPdw(Input input) {
    return input.kind() == Input.Kind.PDW_PLAN || options.forPdw();
  }

  Backend<?> of(Input input) {
    if (input.kind() == Input.Kind.DRILL_PLAN && options.forPdw()) {
      throw new ReplanException(
          "this is a Drill plan, but --pdw, --product and --tables are PDW's");
    } else if (input.kind() == Input.Kind.PDW_PLAN && options.forDrill()) {
      throw new ReplanException("this is XML, so it is read as PDW's, but the options are Drill's");
    } else if (!isPdw(input)) {
      return drill;
    }
    if (pdw == null) {
      pdw = new PdwBackend(options, console);
    }
    return pdw;
  }

  @Override
  public void close() {
    drill.close();
  }
}
