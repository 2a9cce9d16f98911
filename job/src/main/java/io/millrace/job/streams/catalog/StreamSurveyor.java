package io.millrace.job.streams.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.WorkTables;
import io.millrace.connectors.kafka.server.KafkaRights;
import io.millrace.connectors.kafka.server.Partitions;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.streams.config.ConfiguredStream;
import io.millrace.job.streams.config.Documents;
import io.millrace.job.streams.config.Fetcher;
import io.millrace.job.streams.config.StreamConfig;
import io.millrace.job.streams.config.Unusable;
import io.millrace.job.streams.schema.CanaryEvent;
import io.millrace.job.streams.schema.EventSchema;
import io.millrace.job.streams.schema.SchemaStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/** Reads the config, the schemas and Kafka's topics. It changes nothing. */
public final class StreamSurveyor {
  private final StreamSettings settings;
  private final Catalog known;
  private final Fetcher fetcher = new Fetcher();
  private final List<String> problems = new ArrayList<>();
  private final @Nullable SchemaStore schemas;

  /** The tables whose schemas are not read. */
  private final Set<String> settled;

  private StreamSurveyor(StreamSettings settings, Catalog known, Set<String> settled) {
    this.settled = settled;
    this.settings = settings;
    this.known = known;
    this.schemas = settings.schemas() == null ? null : new SchemaStore(settings.schemas(), fetcher);
  }

  /**
   * Takes a survey. Where a config or a schema is unusable, what is known stays.
   *
   * @throws Refusal if Kafka or ClickHouse does not answer
   */
  public static Survey survey(StreamSettings settings, Catalog known) {
    return new StreamSurveyor(settings, known, Set.of()).survey();
  }

  /** The same, without the schemas of the streams that are known. */
  static Survey glance(StreamSettings settings, Catalog known) {
    return new StreamSurveyor(settings, known, known.streams().keySet()).survey();
  }

  private Survey survey() {
    StreamConfig config = config();
    long millis = System.currentTimeMillis();
    if (config == null) {
      return new Survey(millis, "", List.of(), problems);
    }
    List<Survey.Found> found = new ArrayList<>();
    Map<String, Integer> counts = new HashMap<>();
    for (ConfiguredStream stream : settings.kafka().ask(admin -> list(config, admin, counts))) {
      Map<String, Integer> partitions = new TreeMap<>(counts);
      partitions.keySet().retainAll(stream.datacenters().keySet());
      EventSchema schema = settled.contains(stream.table()) ? null : schemaOf(stream);
      boolean described = schema != null || stream.schemaTitle() == null;
      if (described || known.streams().containsKey(stream.table())) {
        found.add(
            new Survey.Found(
                stream, partitions, schema, described ? canaryOf(stream, schema) : null));
      }
    }
    admit(found);
    return new Survey(millis, config.json(), found, problems);
  }

  private @Nullable StreamConfig config() {
    try {
      byte[] bytes = fetcher.read(settings.config());
      if (bytes == null) {
        throw new Unusable("there is nothing there");
      }
      return new StreamConfig(Documents.parse(bytes));
    } catch (Unusable e) {
      problems.add(
          "the stream config %s cannot be used: %s. Mend it, or streams.config. A running job keeps the last good one."
              .formatted(Fetcher.show(settings.config()), e.getMessage()));
    }
    try {
      return known.config().isEmpty()
          ? null
          : new StreamConfig(Documents.parse(known.config().getBytes(UTF_8)));
    } catch (Unusable e) {
      throw new IllegalStateException("The last good config is not good", e);
    }
  }

  private List<ConfiguredStream> list(
      StreamConfig config, Admin admin, Map<String, Integer> counts) {
    Set<String> listed = Partitions.topics(admin);
    List<ConfiguredStream> streams =
        Claims.settle(
            config.streams(listed).stream().filter(settings::takes).toList(),
            known,
            settings.otherTables(),
            problems);
    // A topic that may not be read counts as missing, since it would fail the consumer of all.
    Set<String> topics =
        streams.stream()
            .flatMap(it -> it.datacenters().keySet().stream())
            .filter(listed::contains)
            .collect(Collectors.toCollection(HashSet::new));
    List<String> closed = KafkaRights.closed(admin, topics);
    if (!closed.isEmpty()) {
      problems.add(new KafkaRights(settings.kafka()).explain(closed));
      closed.forEach(topics::remove);
    }
    Partitions.of(admin, topics)
        .forEach(partition -> counts.merge(partition.topic(), 1, Integer::sum));
    return streams;
  }

  private @Nullable EventSchema schemaOf(ConfiguredStream stream) {
    String title = stream.schemaTitle();
    try {
      if (title != null && schemas == null) {
        throw new Unusable("the pipeline file has no streams.schemas");
      }
      return title == null ? null : requireNonNull(schemas).latest(title);
    } catch (Unusable e) {
      problems.add(
          "stream \"%s\": the schema %s cannot be used: %s. Until that is mended, the stream %s."
              .formatted(
                  stream.name(),
                  title,
                  e.getMessage(),
                  known.streams().containsKey(stream.table())
                      ? "keeps its columns"
                      : "is not read"));
      return null;
    }
  }

  private @Nullable String canaryOf(ConfiguredStream stream, @Nullable EventSchema schema) {
    try {
      return stream.canaries() ? CanaryEvent.template(stream.name(), schema) : null;
    } catch (Unusable e) {
      problems.add(
          "stream \"%s\": its schema gives no valid canary, as %s. Give the schema an example, with meta.domain, or turn canary_events_enabled off."
              .formatted(stream.name(), e.getMessage()));
      return null;
    }
  }

  /** A table that the committer would refuse would stop all others, so it is never begun. */
  private void admit(List<Survey.Found> found) {
    Set<String> flowing =
        known.active().stream().map(EventStream::tableName).collect(Collectors.toSet());
    List<Survey.Found> fresh =
        found.stream().filter(it -> !flowing.contains(it.stream().table())).toList();
    if (!fresh.isEmpty()) {
      settings.clickhouse().run(clickhouse -> dropClashing(clickhouse, fresh, found));
    }
  }

  /** Whether a retired stream has rows. Those of a new one may just be ahead of the ledger. */
  private boolean keepsRows(ClickHouse clickhouse, String table) throws SQLException {
    return known.streams().containsKey(table) && !new WorkTables(clickhouse).isEmpty(table);
  }

  private void dropClashing(
      ClickHouse clickhouse, List<Survey.Found> fresh, List<Survey.Found> found)
      throws SQLException {
    Set<String> filled = Ledger.read(clickhouse).of(settings.pipeline()).keySet();
    Set<String> taken = clickhouse.tableNames();
    // The job may have begun one since the catalog was read.
    Set<String> own = new StreamTable(clickhouse, settings.pipeline()).read().keySet();
    for (Survey.Found each : fresh) {
      String table = each.stream().table();
      boolean exists = taken.contains(table);
      if (exists ? !own.contains(table) : filled.contains(table)) {
        found.remove(each);
        problems.add(
            "stream \"%s\" is not read: its table %s %s. Rename the stream, or exclude it."
                .formatted(
                    each.stream().name(),
                    table,
                    exists
                        ? "is in ClickHouse, and was not made for it"
                        : "was dropped in ClickHouse"));
      } else if (exists && !filled.contains(table) && keepsRows(clickhouse, table)) {
        found.remove(each);
        problems.add(
            "stream \"%s\" is not read: its table %s has rows from before a rewind, which would be stored twice. Drop or rename the table in ClickHouse, or exclude the stream."
                .formatted(each.stream().name(), table));
      }
    }
  }
}
