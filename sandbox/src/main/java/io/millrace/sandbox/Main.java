package io.millrace.sandbox;

import io.millrace.job.cli.Millrace;
import io.millrace.sandbox.bench.BenchCommand;
import io.millrace.sandbox.demo.DemoCommand;
import io.millrace.sandbox.soak.SoakCommand;

/** What {@code ./millrace} starts. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(
        Millrace.execute(
            args, new DemoCommand(), new SandboxCommand(), new BenchCommand(), new SoakCommand()));
  }
}
