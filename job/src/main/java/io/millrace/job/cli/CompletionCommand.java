package io.millrace.job.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints completion for bash and zsh: source <(millrace completion)")
final class CompletionCommand implements Runnable {
  @Spec @Nullable CommandSpec spec;

  @Override
  public void run() {
    CommandSpec root = requireNonNull(spec).root();
    System.out.print(AutoComplete.bash(root.name(), root.commandLine()));
  }
}
