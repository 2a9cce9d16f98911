package io.millrace.sandbox.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import io.millrace.sandbox.servers.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Stands on loopback between a client and the sandbox's ClickHouse, and spoils chosen requests. */
public final class ClickHouseProxy implements AutoCloseable {
  private static final int STATEMENT_BYTES = 4096;

  private static final Set<String> OF_THE_CONNECTION =
      Set.of(
          "connection",
          "content-length",
          "expect",
          "host",
          "keep-alive",
          "transfer-encoding",
          "upgrade");

  private final String target;
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final Queue<HttpRequest> stalled = new ConcurrentLinkedQueue<>();
  private volatile Function<String, Fate> judge = statement -> Fate.PASS;

  /** What becomes of a request. With all but the first, the client's connection is cut. */
  public enum Fate {
    PASS,
    /** ClickHouse never sees it. */
    REFUSE,
    /** ClickHouse carries it out. */
    DROP_REPLY,
    /** ClickHouse sees it only at {@link #deliverStalled}. */
    STALL
  }

  public ClickHouseProxy(String target) throws IOException {
    this(target, HttpServer.create());
  }

  /** Listens with a server that is not bound yet, which may be one for TLS. */
  public ClickHouseProxy(String target, HttpServer unbound) throws IOException {
    this.target = target;
    this.server = unbound;
    server.bind(Loopback.address(Loopback.freePort()), 0);
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  public String url() {
    return "%s://%s:%s"
        .formatted(
            server instanceof HttpsServer ? "https" : "http",
            Loopback.HOST,
            server.getAddress().getPort());
  }

  /** From now on, each request's fate is decided from the beginning of its statement. */
  public void decide(Function<String, Fate> byStatement) {
    judge = byStatement;
  }

  /** Spoils the next statement that matches, and completes with it as it arrives. */
  public CompletableFuture<String> spoilNext(Predicate<String> matches, Fate fate) {
    CompletableFuture<String> met = new CompletableFuture<>();
    decide(statement -> matches.test(statement) && met.complete(statement) ? fate : Fate.PASS);
    return met;
  }

  /** Lets the stalled requests land, and tells how many there were. */
  public int deliverStalled() {
    int count = 0;
    for (HttpRequest request; (request = stalled.poll()) != null; count++) {
      send(request);
    }
    return count;
  }

  /** The server cuts the connection of an exchange that is closed with no answer. */
  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(target + exchange.getRequestURI()))
              .method(exchange.getRequestMethod(), BodyPublishers.ofByteArray(body));
      copy(exchange.getRequestHeaders(), request::header);
      switch (judge.apply(statement(exchange.getRequestURI(), body))) {
        case PASS -> answer(exchange, send(request.build()));
        case DROP_REPLY -> send(request.build());
        case STALL -> stalled.add(request.build());
        case REFUSE -> {}
      }
    }
  }

  private static String statement(URI uri, byte[] body) {
    return Arrays.stream(String.valueOf(uri.getRawQuery()).split("&"))
        .filter(parameter -> parameter.startsWith("query="))
        .map(parameter -> URLDecoder.decode(parameter.substring("query=".length()), UTF_8))
        .findAny()
        .orElseGet(() -> new String(body, 0, Math.min(body.length, STATEMENT_BYTES), UTF_8));
  }

  @CanIgnoreReturnValue
  private HttpResponse<byte[]> send(HttpRequest request) {
    return http.sendAsync(request, BodyHandlers.ofByteArray()).join();
  }

  private static void answer(HttpExchange exchange, HttpResponse<byte[]> response)
      throws IOException {
    copy(response.headers().map(), exchange.getResponseHeaders()::add);
    exchange.sendResponseHeaders(
        response.statusCode(), response.body().length == 0 ? -1 : response.body().length);
    exchange.getResponseBody().write(response.body());
  }

  private static void copy(Map<String, List<String>> headers, BiConsumer<String, String> to) {
    headers.forEach((name, values) -> {
      if (!OF_THE_CONNECTION.contains(name.toLowerCase(Locale.ROOT))) {
        values.forEach(value -> to.accept(name, value));
      }
    });
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
