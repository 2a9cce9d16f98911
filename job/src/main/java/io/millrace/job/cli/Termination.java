package io.millrace.job.cli;

import java.util.List;
import sun.misc.Signal;

/**
 * Catches SIGTERM and SIGINT. A shutdown hook would not do: it runs beside Flink's own, which take
 * the cluster apart, and it cannot choose the exit status.
 */
public final class Termination {
  private Termination() {}

  public static void onSignal(Runnable action) {
    for (String name : List.of("TERM", "INT")) {
      Signal.handle(new Signal(name), signal -> action.run());
    }
  }
}
