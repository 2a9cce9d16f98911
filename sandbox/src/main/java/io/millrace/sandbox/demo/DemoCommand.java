package io.millrace.sandbox.demo;

import io.millrace.connectors.row.Refusal;
import io.millrace.sandbox.servers.SideBySide;
import io.millrace.sandbox.servers.TemporarySandbox;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import picocli.CommandLine.Command;

/** {@code millrace demo}. */
@Command(
    name = "demo",
    description =
        "Runs the examples on throwaway servers, transfers a group, and checks the tables.")
public final class DemoCommand implements Callable<Integer> {
  @Override
  public Integer call() throws InterruptedException {
    try (var temporary = new TemporarySandbox()) {
      System.out.println("Starting PostgreSQL, Kafka and ClickHouse.");
      var examples = new Examples(temporary.sandbox(), temporary.dir());
      var clicks = new ClicksDemo(examples);
      var streams = new StreamsDemo(examples);
      // Most of each example's time is start-up, so the others run behind the first.
      Future<Void> stored = SideBySide.start(clicks::run).thenRun(streams::run);
      boolean equal = new GitLabDemo(examples).play();
      try {
        stored.get();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof Refusal refusal ? refusal : new IllegalStateException(e);
      }
      boolean exact = clicks.show();
      boolean complete = streams.show();
      return equal && exact && complete ? 0 : 1;
    }
  }
}
