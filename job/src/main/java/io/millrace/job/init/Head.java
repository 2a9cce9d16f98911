package io.millrace.job.init;

import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.pipeline.PipelineError;
import io.millrace.job.pipeline.PipelineFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The beginning of a new pipeline file: its name and its servers. What a flag does not give comes
 * from a variable, which the file then names. So it never holds a password.
 */
public final class Head {
  private final Map<String, String> environment;
  private final List<String> lines = new ArrayList<>();

  /** The pipeline is named after its file. */
  public Head(Path file, Map<String, String> environment) {
    this.environment = environment;
    String name =
        PipelineFile.fittingName(
            String.valueOf(file.getFileName()).replaceFirst("(?<=.)\\.[^.]*$", ""));
    lines.add("# Written by `millrace init`. Next: `millrace check`, and then `millrace run`.");
    lines.add(
        "name: "
            + Yaml.value(name)
            + "   # names the slot, the publication and the consumer groups");
    lines.add("");
  }

  public void clickHouse(@Nullable String url, @Nullable String user, String database) {
    lines.add("clickhouse:");
    require("url", url, "CLICKHOUSE_URL", "--clickhouse-url");
    lines.add(
        "  database: " + Yaml.value(database) + "   # made if it is missing, as the tables are");
    add("user", user, "CLICKHOUSE_USER");
    add("password", null, "CLICKHOUSE_PASSWORD");
  }

  public void postgres(@Nullable String url, @Nullable String user) {
    lines.add("postgres:");
    if (url == null && !isSet("POSTGRES_URL") && isSet("PGHOST") && isSet("PGDATABASE")) {
      lines.add(
          "  url: jdbc:postgresql://${PGHOST}%s/${PGDATABASE}"
              .formatted(isSet("PGPORT") ? ":${PGPORT}" : ""));
    } else {
      require("url", url, "POSTGRES_URL", "--postgres-url");
    }
    require("user", user, "PGUSER", "--postgres-user");
    add("password", null, "PGPASSWORD");
  }

  /** A property's value may name a variable, which is how a secret stays out of the file. */
  public void kafka(
      @Nullable String servers, @Nullable String registry, Map<String, String> properties) {
    lines.add("kafka:");
    require("bootstrap-servers", servers, "KAFKA_BOOTSTRAP_SERVERS", "--bootstrap-servers");
    add("schema-registry", registry, "SCHEMA_REGISTRY_URL");
    if (!properties.isEmpty()) {
      lines.add("  properties:");
      properties.forEach(
          (name, value) -> lines.add("    " + Yaml.key(name) + ": " + Yaml.key(value)));
    }
  }

  private boolean isSet(String variable) {
    return !environment.getOrDefault(variable, "").isEmpty();
  }

  private void add(String key, @Nullable String given, String variable) {
    if (given != null) {
      lines.add("  " + key + ": " + Yaml.value(given));
    } else if (isSet(variable)) {
      lines.add("  " + key + ": ${" + variable + "}");
    }
  }

  private void require(String key, @Nullable String given, String variable, String flag) {
    if (given == null && !isSet(variable)) {
      throw new IllegalArgumentException(
          "Give %s, or set the variable %s.".formatted(flag, variable));
    }
    add(key, given, variable);
  }

  /** The whole file. */
  public String with(List<String> body) {
    return String.join("\n", lines) + "\n\n" + String.join("\n", body) + "\n";
  }

  /** Reads the whole file as every command will, before it is written anywhere. */
  public Pipeline read(List<String> body) throws IOException {
    Path trial = Files.createTempFile("millrace", ".yaml");
    try {
      return PipelineFile.read(Files.writeString(trial, with(body)), environment);
    } catch (PipelineError e) {
      throw new IllegalArgumentException(
          e.getMessage().substring(trial.toString().length()).replaceFirst("^[:\\d]* ", ""), e);
    } finally {
      Files.delete(trial);
    }
  }
}
