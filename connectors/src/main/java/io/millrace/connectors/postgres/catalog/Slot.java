package io.millrace.connectors.postgres.catalog;

import org.postgresql.replication.LogSequenceNumber;

/**
 * A replication slot.
 *
 * @param confirmed PostgreSQL sends no transaction that committed before this position
 * @param ours whether it is a pgoutput slot of the database that we are connected to
 * @param lacksFailover whether it could be a failover slot, as from PostgreSQL 17, and is not
 */
public record Slot(long confirmed, boolean lost, boolean ours, boolean lacksFailover) {
  /** The name of a pipeline's slot, and of its publication. */
  public static String nameFor(String pipeline) {
    return "millrace_" + pipeline;
  }

  public static String format(long position) {
    return LogSequenceNumber.valueOf(position).asString();
  }
}
