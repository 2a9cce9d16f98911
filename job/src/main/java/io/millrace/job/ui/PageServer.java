package io.millrace.job.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.millrace.connectors.clickhouse.server.PulseTable;
import io.millrace.job.pipeline.Pipeline;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Serves the page and its data. It changes nothing, and the page loads nothing from elsewhere. */
public final class PageServer implements AutoCloseable {
  private static final Map<String, String> FILES =
      Map.of(
          "index.html",
          "text/html",
          "page.css",
          "text/css",
          "page.js",
          "text/javascript",
          "charts.js",
          "text/javascript",
          "format.js",
          "text/javascript");
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
              "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'",
          "X-Content-Type-Options", "nosniff",
          "Cache-Control", "no-store");
  private static final Map<String, Duration> SPANS =
      Map.of(
          "15m",
          Duration.ofMinutes(15),
          "1h",
          Duration.ofHours(1),
          "6h",
          Duration.ofHours(6),
          "1d",
          Duration.ofDays(1),
          "7d",
          PulseTable.KEPT);
  private static final int THREADS = 4;

  private final Pipeline pipeline;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  private record Answer(int code, String type, byte[] body) {
    static Answer refusal(int code, String words) {
      return new Answer(code, "text/plain", words.getBytes(UTF_8));
    }
  }

  public PageServer(Pipeline pipeline, InetSocketAddress address) throws IOException {
    this.pipeline = pipeline;
    server = HttpServer.create(address, 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  public String url() {
    return "http://%s:%d/"
        .formatted(
            InetAddresses.toUriString(server.getAddress().getAddress()),
            server.getAddress().getPort());
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Answer answer = answer(exchange);
      HEADERS.forEach(exchange.getResponseHeaders()::set);
      exchange.getResponseHeaders().set("Content-Type", answer.type() + "; charset=utf-8");
      exchange.sendResponseHeaders(answer.code(), answer.body().length);
      exchange.getResponseBody().write(answer.body());
    }
  }

  private Answer answer(HttpExchange exchange) throws IOException {
    if (server.getAddress().getAddress().isLoopbackAddress()
        && !namesThisMachine(exchange.getRequestHeaders().getFirst("Host"))) {
      return Answer.refusal(403, "On loopback, this page answers only to localhost. Open " + url());
    }
    if (!exchange.getRequestMethod().equals("GET")) {
      return Answer.refusal(405, "This page is read-only.");
    }
    String name =
        exchange.getRequestURI().getPath().replaceFirst("^/$", "index.html").replaceFirst("^/", "");
    if (name.equals("overview.json")) {
      return overview(Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
    }
    String type = FILES.get(name);
    return type == null
        ? Answer.refusal(404, "There is no such page.")
        : new Answer(
            200, type, Resources.toByteArray(requireNonNull(PageServer.class.getResource(name))));
  }

  /** Another site could otherwise read the page, by pointing a name of its own at loopback. */
  private static boolean namesThisMachine(@Nullable String host) {
    return host != null && host.matches("(localhost|127(\\.\\d+){3}|\\[[0:]+:1])(:\\d+)?");
  }

  private Answer overview(String query) throws IOException {
    Map<String, String> given = new HashMap<>();
    for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
      given.put(
          pair.replaceFirst("=.*", ""),
          URLDecoder.decode(pair.substring(pair.indexOf('=') + 1), UTF_8));
    }
    Duration span = SPANS.get(given.getOrDefault("span", "15m"));
    if (span == null) {
      return Answer.refusal(400, "The span is 15m, 1h, 6h, 1d or 7d.");
    }
    return new Answer(
        200,
        "application/json",
        new ObjectMapper().writeValueAsBytes(Overview.read(pipeline, given.get("table"), span)));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
