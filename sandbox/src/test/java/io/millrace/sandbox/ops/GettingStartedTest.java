package io.millrace.sandbox.ops;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.job.Command;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what two pages of the manual say, and compares the answers with those that they print. */
class GettingStartedTest {
  @TempDir Path dir;

  private final PostgresDatabase source = SharedSandbox.postgres().createDatabase("shop");
  private final ClickHouseDatabase target = SharedSandbox.clickHouse().database("system");
  private @Nullable ChildProcess job;
  private List<List<String>> answer = List.of();
  private int compared;

  @AfterEach
  void drop() {
    if (job != null) {
      job.close();
    }
    SharedSandbox.postgres().dropDatabase(source);
    target.execute("drop database if exists analytics sync");
  }

  @Test
  void theWalkThroughAndTheQueriesGiveWhatTheyShow() throws Exception {
    List<Page.Block> blocks = new ArrayList<>(Page.at("docs/getting-started.md").blocks());
    blocks.addAll(blocks.size() - 1, Page.at("docs/querying.md").blocks());

    for (Page.Block block : blocks) {
      follow(block);
    }

    assertThat(compared).isEqualTo(5);
    assertThat(
            source.rows(
                "select pubname from pg_publication union all select slot_name from pg_replication_slots where database = current_database()"))
        .isEmpty();
  }

  private void follow(Page.Block block) throws Exception {
    if (block.language().equals("sql")) {
      Stream.of(block.text().split(";\n")).forEach(statement -> answer = target.rows(statement));
    } else if (block.language().equals("text")) {
      assertThat(answer).isEqualTo(block.text().lines().map(Page::words).toList());
      compared++;
    } else {
      for (String line :
          block.text().lines().filter(line -> !line.contains("/tmp/trial")).toList()) {
        type(Page.words(line));
      }
    }
  }

  private void type(List<String> words) throws Exception {
    if (words.get(0).equals("psql")) {
      source.execute(
          words.get(1).equals("-f")
              ? Files.readString(Page.ROOT.resolve(words.get(2)))
              : words.get(2));
      return;
    }
    if (words.get(0).equals("kill")) {
      assertThat(requireNonNull(job).stop(ChildProcess.Signal.TERM)).isZero();
      return;
    }
    ProcessBuilder command = Command.of(words.stream().skip(1).toArray()).directory(dir.toFile());
    command.environment().keySet().removeIf(name -> name.startsWith("CLICKHOUSE_"));
    command.environment().putAll(source.env());
    command.environment().putAll(SharedSandbox.clickHouse().env());
    if (words.get(1).equals("run")) {
      job = ChildProcess.start("millrace run", command, dir.resolve("job.log"));
    } else {
      Command.Result result = Command.run(command, dir.resolve("command.log"));
      assertThat(result.status()).as("%s: %s", words, result.output()).isZero();
    }
  }
}
