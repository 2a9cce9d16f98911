package io.millrace.sandbox.ops;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.Main;
import io.millrace.sandbox.job.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The manual names only commands, options and pages that exist, and leaves no command out. */
class ManualTest {
  private static final String PAGES = "io.millrace.sandbox.ops.Page#all";

  private final CommandLine commands = Main.commandLine();

  @ParameterizedTest
  @MethodSource(PAGES)
  void everyCallParses(Page page) {
    page.blocks().stream()
        .filter(block -> block.language().equals("sh"))
        .flatMap(block -> block.text().lines())
        .map(Page::words)
        .filter(words -> !words.isEmpty() && words.get(0).matches("(\\./)?millrace"))
        .forEach(words -> commands.parseArgs(words.stream().skip(1).toArray(String[]::new)));
  }

  @ParameterizedTest
  @MethodSource(PAGES)
  void everyLinkLeadsSomewhere(Page page) throws IOException {
    for (var link :
        Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]*))?\\)")
            .matcher(page.text())
            .results()
            .toList()) {
      Path target =
          link.group(1).isEmpty() ? page.file() : page.file().resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(heading ->
                        heading
                            .replaceAll("^#+ |[^\\w -]", "")
                            .replace(' ', '-')
                            .toLowerCase(Locale.ROOT)))
            .as(link.group())
            .contains(link.group(2));
      }
    }
  }

  @Test
  void everyCommandAndOptionIsDescribed() {
    String manual = Page.all().stream().map(Page::text).collect(joining());
    commands
        .getSubcommands()
        .forEach((name, command) -> {
          assertThat(Page.at("docs/commands.md").text()).contains("| `" + name);
          assertThat(command.getCommandSpec().options().stream().map(OptionSpec::longestName))
              .as(name)
              .allMatch(manual::contains);
        });
  }

  @Test
  void bashCompletesCommandsAndOptions(@TempDir Path dir) throws Exception {
    Path script = Files.writeString(dir.resolve("completion"), Command.here("completion").output());
    String trial =
        "source \"$0\"; COMP_LINE='millrace status --wa'; COMP_WORDS=($COMP_LINE); COMP_CWORD=2; _complete_millrace; echo ${COMPREPLY[@]}";

    assertThat(
            Command.run(
                    new ProcessBuilder("bash", "-c", trial, script.toString()), dir.resolve("log"))
                .output())
        .endsWith("\n--watch\n");
  }
}
