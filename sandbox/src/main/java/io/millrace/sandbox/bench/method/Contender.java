package io.millrace.sandbox.bench.method;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Who is timed. Each workload says which tool stands for each. */
public enum Contender {
  MILLRACE,
  /** ClickHouse's own connector for the job. */
  PEER,
  /** The job that anyone would write first, from Flink's stock connectors. */
  STOCK,
  /** What the servers alone can do on these cores. */
  LIMIT;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
