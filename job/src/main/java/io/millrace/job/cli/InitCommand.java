package io.millrace.job.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.text.Printable;
import io.millrace.job.init.Draft;
import io.millrace.job.init.Head;
import io.millrace.job.init.PinotDraft;
import io.millrace.job.init.PostgresDraft;
import io.millrace.job.init.TopicDraft;
import io.millrace.job.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "init",
    sortOptions = false,
    description = {
      "Writes a first pipeline file from a database, a topic or Pinot's configs.",
      "Passwords come from the variables PGPASSWORD and CLICKHOUSE_PASSWORD, which the file names."
    })
final class InitCommand implements Callable<Integer> {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(
      names = "--database",
      paramLabel = "NAME",
      description = "The ClickHouse database to fill (default: ${DEFAULT-VALUE}).")
  String database = "analytics";

  @Option(names = "--clickhouse-url", paramLabel = "URL", description = "Or set CLICKHOUSE_URL.")
  @Nullable String clickHouseUrl;

  @Option(names = "--clickhouse-user", paramLabel = "NAME", description = "Or set CLICKHOUSE_USER.")
  @Nullable String clickHouseUser;

  @Option(
      names = "--postgres-url",
      paramLabel = "URL",
      description = "Or set POSTGRES_URL, or PGHOST and PGDATABASE.")
  @Nullable String postgresUrl;

  @Option(names = "--postgres-user", paramLabel = "NAME", description = "Or set PGUSER.")
  @Nullable String postgresUser;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "Takes only this schema's tables. Can be repeated.")
  List<String> schemas = new ArrayList<>();

  @Option(
      names = "--paths",
      description = "Uses the hierarchies that it finds, which it otherwise only proposes.")
  boolean paths;

  @Option(
      names = "--topic",
      paramLabel = "NAME",
      description = "Samples this topic, and not PostgreSQL. Can be repeated.")
  List<String> topics = new ArrayList<>();

  @Option(
      names = "--bootstrap-servers",
      paramLabel = "HOST:PORT",
      description = "Or set KAFKA_BOOTSTRAP_SERVERS.")
  @Nullable String brokers;

  @Option(
      names = "--schema-registry",
      paramLabel = "URL",
      description = "For Avro. Or set SCHEMA_REGISTRY_URL.")
  @Nullable String registry;

  @Option(
      names = "--kafka-property",
      paramLabel = "NAME=VALUE",
      description = "A setting of Kafka's clients. Give a secret as '$${VARIABLE}'.")
  Map<String, String> properties = new LinkedHashMap<>();

  @ArgGroup(exclusive = false)
  @Nullable Pinot pinot;

  @Option(names = "--force", description = "Replaces the file if it exists.")
  boolean force;

  static final class Pinot {
    @Option(
        names = "--pinot-schema",
        required = true,
        paramLabel = "FILE",
        description = "Converts this Pinot schema.")
    Path schema = Path.of("");

    @Option(
        names = "--pinot-table",
        required = true,
        paramLabel = "FILE",
        description = "Its table config.")
    Path table = Path.of("");
  }

  @Override
  public Integer call() throws IOException {
    if (Files.exists(argument.file) && !force) {
      throw argument.badCall(
          argument.file + " exists. Name another file, or give --force to replace it.");
    }
    Head head = new Head(argument.file, System.getenv());
    Draft draft;
    try {
      head.clickHouse(clickHouseUrl, clickHouseUser, database);
      draft = draft(head);
      head.read(draft.lines()).kafkaFeeds().forEach(KafkaFeed::table);
    } catch (IllegalArgumentException e) {
      throw argument.badCall(String.valueOf(e.getMessage()));
    }
    try {
      Files.writeString(argument.file, head.with(draft.lines()));
    } catch (IOException e) {
      throw new Refusal(
          "Cannot write %s. Name a file in a folder that exists, and that you may write to."
              .formatted(argument.file));
    }
    draft.notes().forEach(note -> System.out.println(Printable.line(note)));
    System.out.printf(
        "Wrote %s, with %d table%s. Next: millrace check %1$s%n",
        argument.file, draft.tables(), draft.tables() == 1 ? "" : "s");
    return 0;
  }

  /**
   * To have the servers' settings judged and read, the head is given a table that stands for any.
   */
  private Draft draft(Head head) throws IOException {
    if (pinot != null) {
      PinotDraft configs = new PinotDraft(pinot.schema, pinot.table);
      boolean hasBrokers = brokers != null || System.getenv("KAFKA_BOOTSTRAP_SERVERS") != null;
      head.kafka(
          hasBrokers ? brokers : configs.brokers().orElse(null),
          registry != null ? registry : configs.registry().orElse(null),
          properties);
      return configs.draft(topics);
    }
    if (!topics.isEmpty()) {
      head.kafka(brokers, registry, properties);
      Pipeline servers = head.read(List.of("tables: {any: {kafka: any, columns: {any: String}}}"));
      return TopicDraft.of(requireNonNull(servers.kafka()), topics.stream().distinct().toList());
    }
    head.postgres(postgresUrl, postgresUser);
    Pipeline servers = head.read(List.of("tables: {any: {postgres: any}}"));
    return PostgresDraft.of(
        requireNonNull(servers.postgres()),
        schemas,
        paths ? PostgresDraft.Paths.USE : PostgresDraft.Paths.PROPOSE);
  }
}
