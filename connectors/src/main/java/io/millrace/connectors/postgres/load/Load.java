package io.millrace.connectors.postgres.load;

import io.millrace.connectors.postgres.catalog.TableName;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;

/**
 * One reading of a PostgreSQL table, for some of its feeds.
 *
 * @param floor the version of its rows. No two loads share one.
 * @param feeds the fingerprint of each table that it fills
 * @param after tables whose loads go first
 */
public record Load(long floor, TableName source, Map<String, Long> feeds, Set<String> after)
    implements Serializable {}
