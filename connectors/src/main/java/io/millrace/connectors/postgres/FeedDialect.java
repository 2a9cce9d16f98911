package io.millrace.connectors.postgres;

import io.debezium.relational.TableId;
import io.debezium.relational.history.TableChanges.TableChange;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.cdc.connectors.base.config.JdbcSourceConfig;
import org.apache.flink.cdc.connectors.postgres.source.PostgresDialect;
import org.apache.flink.cdc.connectors.postgres.source.config.PostgresSourceConfig;

/** Keeps Flink CDC from tracking tables and their schemas, which feeds and plans do here. */
final class FeedDialect extends PostgresDialect {
  private static final long serialVersionUID = 1L;

  FeedDialect(PostgresSourceConfig config) {
    super(config);
  }

  @Override
  public boolean isIncludeDataCollection(JdbcSourceConfig config, TableId table) {
    return true;
  }

  @Override
  public Map<TableId, TableChange> discoverDataCollectionSchemas(JdbcSourceConfig config) {
    return new HashMap<>();
  }
}
