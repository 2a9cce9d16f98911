package io.millrace.connectors.row;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the user wants a table stored.
 *
 * @param orderBy columns or ClickHouse expressions; empty for the default
 * @param rule for a dedup or upsert table; null stands for {@link Rule#PLAIN}
 * @param storage null stands for {@link Storage#PLAIN}
 */
public record Layout(
    Mode mode,
    List<String> orderBy,
    @Nullable String partitionBy,
    @Nullable PathColumn path,
    @Nullable Rule rule,
    @Nullable Storage storage)
    implements Serializable {

  public Layout(
      Mode mode,
      List<String> orderBy,
      @Nullable String partitionBy,
      @Nullable PathColumn path,
      @Nullable Rule rule) {
    this(mode, orderBy, partitionBy, path, rule, null);
  }

  public Layout(
      Mode mode, List<String> orderBy, @Nullable String partitionBy, @Nullable PathColumn path) {
    this(mode, orderBy, partitionBy, path, null);
  }

  public Storage storageOrPlain() {
    return storage == null ? Storage.PLAIN : storage;
  }

  public Rule ruleOrPlain() {
    return rule == null ? Rule.PLAIN : rule;
  }

  /** What else the job's state of a Kafka table depends on, each after a comma. */
  public String stateFacts() {
    Rule own = ruleOrPlain();
    return (own.hash() == Rule.Hash.NONE ? "" : ", hash")
        + (own.compare() == null ? "" : ", compare " + own.compare())
        + (own.timeColumn() == null ? "" : ", time-column " + own.timeColumn())
        + (own.partial() ? ", merge" : "")
        + (path == null || mode == Mode.MIRROR ? "" : ", path " + path.describe());
  }

  public static Layout of(Mode mode) {
    return new Layout(mode, List.of(), null, null);
  }
}
