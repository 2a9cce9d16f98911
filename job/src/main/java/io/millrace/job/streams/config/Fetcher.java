package io.millrace.job.streams.config;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads files and URLs, within limits of size and time. */
public final class Fetcher {
  private static final int MOST_BYTES = 4 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Made at the first URL: it takes a thread, and time to set up TLS. */
  private static final class Http {
    static final HttpClient CLIENT =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  /** A server that gave no answer is not asked again by this fetcher. */
  private final Map<String, Unusable> silent = new HashMap<>();

  /** A location as messages show it: without its query, which may hold a token. */
  public static String show(URI location) {
    return isFile(location)
        ? Path.of(location).toString()
        : location.toString().replaceFirst("\\?.*", "");
  }

  private static boolean isFile(URI location) {
    return "file".equals(location.getScheme());
  }

  /** The bytes, or null if there is nothing at the location. */
  public byte @Nullable [] read(URI location) throws Unusable {
    byte[] bytes = isFile(location) ? file(Path.of(location)) : url(location);
    if (bytes != null && bytes.length > MOST_BYTES) {
      throw new Unusable("it is larger than 4 MiB");
    }
    return bytes;
  }

  private static byte @Nullable [] file(Path path) throws Unusable {
    try (InputStream in = Files.newInputStream(path)) {
      return in.readNBytes(MOST_BYTES + 1);
    } catch (NoSuchFileException e) {
      return null;
    } catch (IOException e) {
      throw new Unusable("it cannot be read (" + e + ")");
    }
  }

  private byte @Nullable [] url(URI url) throws Unusable {
    if (silent.containsKey(url.getAuthority())) {
      throw silent.get(url.getAuthority());
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    CompletableFuture<Integer> status = new CompletableFuture<>();
    Consumer<Optional<byte[]>> gather =
        part -> {
          if (body.size() > MOST_BYTES) {
            status.complete(200);
          } else {
            part.ifPresent(body::writeBytes);
          }
        };
    var exchange =
        Http.CLIENT.sendAsync(
            HttpRequest.newBuilder(url).header("User-Agent", "Millrace").build(),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(gather));
    var unused =
        exchange.handle((response, failure) ->
            failure == null
                ? status.complete(response.statusCode())
                : status.completeExceptionally(failure));
    try {
      int code = status.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      if (code != 200 && code != 404) {
        throw new Unusable(
            "its server answered with HTTP " + code + (code / 100 == 3 ? ", a redirect" : ""));
      }
      return code == 404 ? null : body.toByteArray();
    } catch (ExecutionException e) {
      throw silence(url, String.valueOf(e.getCause()));
    } catch (TimeoutException e) {
      throw silence(url, "in " + PATIENCE.toSeconds() + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw silence(url, "interrupted");
    } finally {
      exchange.cancel(true);
    }
  }

  private Unusable silence(URI url, String detail) {
    Unusable failure = new Unusable("its server gave no answer (" + detail + ")");
    silent.put(url.getAuthority(), failure);
    return failure;
  }
}
