package io.millrace.sandbox;

import io.millrace.job.cli.Millrace;
import io.millrace.sandbox.bench.BenchCommand;
import io.millrace.sandbox.demo.DemoCommand;
import io.millrace.sandbox.soak.SoakCommand;
import picocli.CommandLine;

/** What {@code ./millrace} starts. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  /** The job's commands, and those that need local servers. */
  public static CommandLine commandLine() {
    return Millrace.commandLine(
        new DemoCommand(), new SandboxCommand(), new BenchCommand(), new SoakCommand());
  }
}
