package io.millrace.job.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.LetterTable;
import io.millrace.connectors.row.DeadLetters.Letter;
import io.millrace.connectors.text.Printable;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "Shows the newest dead letters.")
final class ListLettersCommand implements Runnable {
  private static final int SHOWN = 300;

  @Mixin final LetterOptions options = new LetterOptions();

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = PositiveCount.class,
      description = "How many to show (default: ${DEFAULT-VALUE}).")
  long limit = 20;

  @Override
  public void run() {
    Pipeline pipeline = options.argument.read();
    List<LetterTable.Stored> letters =
        pipeline.clickhouse().ask(clickhouse -> read(pipeline, clickhouse));
    if (options.json) {
      Json.print(letters.stream().map(ListLettersCommand::fields).toList());
    } else if (letters.isEmpty()) {
      System.out.println("There are no dead letters.");
    } else {
      letters.forEach(ListLettersCommand::print);
    }
  }

  private List<LetterTable.Stored> read(Pipeline pipeline, ClickHouse clickhouse)
      throws SQLException {
    LetterTable letters = new LetterTable(clickhouse, pipeline.name());
    return letters.exists()
        ? letters.newest(options.table, LetterOptions.replayed(pipeline, clickhouse), limit)
        : List.of();
  }

  private static Map<String, @Nullable Object> fields(LetterTable.Stored stored) {
    Letter letter = stored.letter();
    Map<String, @Nullable Object> fields = new HashMap<>();
    fields.put("time", stored.time());
    fields.put("table", stored.table());
    fields.put("reason", stored.reason());
    fields.put("topic", letter.topic());
    fields.put("partition", letter.partition());
    fields.put("offset", letter.offset());
    fields.put("key", text(letter.key()));
    fields.put("payload", text(letter.payload()));
    fields.put("payload_base64", letter.payload());
    return fields;
  }

  private static @Nullable String text(byte @Nullable [] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }

  private static void print(LetterTable.Stored stored) {
    Letter letter = stored.letter();
    String place =
        letter.partition() < 0
            ? ""
            : "  %s/%d offset %d".formatted(letter.topic(), letter.partition(), letter.offset());
    System.out.printf(
        "%s  %s%n  %s%n  %s%n",
        stored.time(),
        shown(stored.table() + place),
        shown(stored.reason()),
        shown(Objects.requireNonNullElse(text(letter.payload()), "(no value)")));
  }

  private static String shown(String text) {
    return Printable.line(text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text);
  }
}
