package io.millrace.connectors.postgres.catalog;

/**
 * A column of a PostgreSQL table.
 *
 * @param number its place in the table, which a rename keeps and no other column ever takes
 * @param typeOid its own type, as the WAL names it
 * @param dimensions how many an array was declared with
 */
public record SourceColumn(
    String name,
    int number,
    int typeOid,
    SourceType type,
    int dimensions,
    boolean notNull,
    boolean generated) {}
