package io.millrace.connectors.clickhouse.server;

import org.jspecify.annotations.Nullable;

/**
 * How a table stood at one time, as its job saw it.
 *
 * @param at in milliseconds since 1970, by ClickHouse's clock
 * @param lag in seconds, if it is known
 * @param floor that of the load which {@code loaded} is a share of
 * @param trouble why the job could not ask the sources how far they are, or empty
 */
public record Pulse(
    long at,
    String table,
    @Nullable Double lag,
    long rows,
    long moves,
    long deadLetters,
    long parts,
    long floor,
    @Nullable Double loaded,
    long retainedBytes,
    String trouble) {}
