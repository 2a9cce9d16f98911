package io.millrace.connectors.kafka.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.BadValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Finds Avro schemas by their ids, for one thread. Only the registry's own word that an id is
 * unknown is the record's fault. Any other failure says nothing of the record, and fails the job.
 */
public final class SchemaRegistry {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final int ATTEMPTS = 5;
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final int UNKNOWN_SCHEMA = 40_403;
  private static final int MOST_REFERENCES = 1000;

  /** Short, since a replica of the registry may learn of a new schema a moment after its use. */
  private static final Duration MISS_KEPT = Duration.ofSeconds(1);

  private static final int MOST_MISSES = 1000;

  private final KafkaServer.Registry registry;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final Map<Integer, Schema> known = new HashMap<>();
  private final Cache<Integer, BadValue> misses =
      CacheBuilder.newBuilder().expireAfterWrite(MISS_KEPT).maximumSize(MOST_MISSES).build();
  private int lastId;
  private @Nullable Schema last;

  private SchemaRegistry(KafkaServer.Registry registry) {
    this.registry = registry;
  }

  /** The registry that a table in the Avro format needs. */
  public static SchemaRegistry of(KafkaServer server, String table) {
    KafkaServer.Registry registry = server.registry();
    if (registry == null) {
      throw new BadSetting(
          table,
          "format",
          "format: avro needs a schema registry. Add schema-registry, with its url, under kafka.");
    }
    return new SchemaRegistry(registry);
  }

  /**
   * Returns the schema of an id.
   *
   * @throws BadValue if the registry has no Avro schema of that id
   * @throws UncheckedIOException if the registry does not answer
   */
  public Schema schema(int id) {
    if (last == null || id != lastId) {
      last = known.computeIfAbsent(id, this::fetchUnlessMissed);
      lastId = id;
    }
    return last;
  }

  /** Throws unless the registry answers, and takes the credentials. */
  void check() {
    try {
      get("/schemas/types");
    } catch (UncheckedIOException e) {
      throw new Refusal(e.getMessage() + " Check its url, and that it runs.");
    }
  }

  private Schema fetchUnlessMissed(int id) {
    BadValue miss = misses.getIfPresent(id);
    if (miss != null) {
      throw miss;
    }
    try {
      return fetch(id);
    } catch (BadValue e) {
      misses.put(id, e);
      throw e;
    }
  }

  private Schema fetch(int id) {
    JsonNode entry = get("/schemas/ids/" + id);
    if (entry.path("error_code").asInt() == UNKNOWN_SCHEMA) {
      throw new BadValue("the schema registry has no schema " + id);
    }
    String type = entry.path("schemaType").asText("AVRO");
    if (!type.equals("AVRO")) {
      throw new BadValue("schema " + id + " is " + type + ", and not Avro");
    }
    try {
      return parse(
          entry,
          new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false),
          new HashSet<>());
    } catch (AvroRuntimeException e) {
      throw new BadValue("schema " + id + " cannot be read: " + e.getMessage());
    }
  }

  /** Parses a schema after those that it refers to. */
  private Schema parse(JsonNode entry, Schema.Parser parser, Set<String> seen) {
    for (JsonNode reference : entry.path("references")) {
      String subject =
          URLEncoder.encode(reference.path("subject").asText(), UTF_8).replace("+", "%20");
      String path =
          "/subjects/"
              + subject
              + "/versions/"
              + reference.path("version").asInt()
              + "?deleted=true";
      if (seen.size() >= MOST_REFERENCES) {
        throw new BadValue("a schema refers to more than " + MOST_REFERENCES + " others");
      }
      if (seen.add(path)) {
        parse(get(path), parser, seen);
      }
    }
    if (!entry.path("schema").isTextual()) {
      throw new Refusal(
          name() + " answered without a schema. Check that the url is the registry's root.");
    }
    return parser.parse(entry.path("schema").asText());
  }

  private JsonNode get(String path) {
    for (int attempt = 1; ; attempt++) {
      try {
        try {
          return ask(path);
        } catch (IOException e) {
          if (attempt == ATTEMPTS) {
            throw new UncheckedIOException(
                name() + " gave no answer in " + ATTEMPTS + " attempts (" + e + ").", e);
          }
          Thread.sleep(FIRST_PAUSE_MILLIS << (attempt - 1));
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IllegalStateException("Interrupted while asking the schema registry", e);
      }
    }
  }

  private JsonNode ask(String path) throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(registry.url().replaceAll("/+$", "") + path))
            .timeout(TIMEOUT);
    if (registry.user() != null) {
      byte[] credentials = (registry.user() + ":" + registry.password().reveal()).getBytes(UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
    HttpResponse<byte[]> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    int status = response.statusCode();
    if (status == 401 || status == 403) {
      throw new Refusal(
          name() + " refused the credentials (HTTP " + status + "). Check its user and password.");
    }
    if (status != 200 && status != 404) {
      throw new IOException("HTTP " + status);
    }
    return JSON.readTree(response.body());
  }

  private String name() {
    return "The schema registry at " + registry.url().replaceFirst("//[^/]*@", "//");
  }
}
