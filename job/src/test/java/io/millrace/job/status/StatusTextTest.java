package io.millrace.job.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.job.pipeline.PipelineFile;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusTextTest {
  @TempDir Path dir;

  @Test
  void withoutClickHouseItDoesNotClaimThatTheJobHasStopped() throws IOException {
    HttpServer broken = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    broken.createContext("/", HttpExchange::close);
    broken.start();
    try {
      Path file =
          Files.writeString(
              dir.resolve("shop.yaml"),
              """
              name: shop
              clickhouse: {url: 'http://127.0.0.1:%1$d', database: shop}
              kafka: {bootstrap-servers: '127.0.0.1:%1$d'}
              tables: {t: {kafka: t, columns: {n: Int32}}}\
              """
                  .formatted(broken.getAddress().getPort()));

      assertThat(StatusText.of(Assessment.of(PipelineFile.read(file, Map.of()), Duration.ZERO)))
          .contains("Cannot use ClickHouse")
          .doesNotContain("running.");
    } finally {
      broken.stop(0);
    }
  }
}
