package io.millrace.sandbox.demo;

import io.millrace.sandbox.servers.TemporarySandbox;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** {@code millrace demo}. */
@Command(
    name = "demo",
    description =
        "Runs the example on throwaway servers, transfers a group, and checks the tables.")
public final class DemoCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    try (var temporary = new TemporarySandbox()) {
      return new GitLabDemo(temporary.sandbox(), temporary.dir(), System.out).play() ? 0 : 1;
    }
  }
}
