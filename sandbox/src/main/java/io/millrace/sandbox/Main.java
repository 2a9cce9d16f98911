package io.millrace.sandbox;

import io.millrace.sandbox.bench.BenchCommand;
import io.millrace.sandbox.demo.DemoCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** What {@code ./millrace} starts. */
@Command(name = "millrace", mixinStandardHelpOptions = true)
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main())
            .addSubcommand(new SandboxCommand())
            .addSubcommand(new DemoCommand())
            .addSubcommand(new BenchCommand())
            .execute(args));
  }
}
