package io.millrace.job.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.millrace.connectors.postgres.feed.Feed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Writes pipeline files for a test, and reads them. */
abstract class PipelineFiles {
  /** Three lines. */
  static final String HEAD =
      """
      name: shop
      clickhouse: {url: http://ch:8123, database: analytics}
      postgres: {url: jdbc:postgresql://pg/shop, user: reader}
      """;

  static final String TABLES = "tables: {orders: {postgres: orders}}\n";

  @TempDir Path dir;
  Map<String, String> environment = Map.of();

  Pipeline read(byte[] bytes) {
    try {
      return PipelineFile.read(Files.write(dir.resolve("pipeline.yaml"), bytes), environment);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Pipeline read(String text) {
    return read(text.getBytes(UTF_8));
  }

  /** A file whose table {@code t} is on line 5, with the given settings from line 7 on. */
  static String table(String... settings) {
    return HEAD + "tables:\n  t:\n    postgres: t\n" + String.join("\n", settings).indent(4);
  }

  Feed feed(String... settings) {
    return read(table(settings)).feeds().get(0);
  }

  String mistake(String text) {
    return message(assertThrows(PipelineError.class, () -> read(text)));
  }

  /** The message, less the folder. */
  String message(PipelineError error) {
    return error.getMessage().substring(dir.toString().length() + 1);
  }
}
