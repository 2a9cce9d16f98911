package io.millrace.job.pipeline;

import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.row.BadSetting;
import io.millrace.job.hierarchy.Hierarchy;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline file says. Nothing in it has been compared with a server yet.
 *
 * @param postgres present whenever there is a hierarchy or a feed
 * @param feeds the entries of {@code tables} that read PostgreSQL, in the file's order
 */
public record Pipeline(
    String name,
    Duration checkpointInterval,
    ClickHouseServer clickhouse,
    @Nullable PostgresServer postgres,
    List<Hierarchy> hierarchies,
    List<Feed> feeds,
    Locations locations)
    implements Serializable {

  /** The same complaint, at the line of the setting, or of its table if the key is absent. */
  public PipelineError locate(BadSetting bad) {
    return locations.locate(bad);
  }
}
