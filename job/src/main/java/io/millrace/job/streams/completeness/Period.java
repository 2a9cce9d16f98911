package io.millrace.job.streams.completeness;

import java.util.List;

/**
 * One period of one stream.
 *
 * @param state complete, pending or late
 * @param start in ISO-8601, like the end
 * @param waitingFor the topics that lack a later canary
 */
public record Period(
    String stream,
    String table,
    String start,
    String end,
    String state,
    long rows,
    long deadLetters,
    List<String> waitingFor) {
  public static final String COMPLETE = "complete";
  public static final String PENDING = "pending";
  public static final String LATE = "late";
}
