package io.millrace.sandbox.soak;

import java.util.Locale;

/** What the soak does to a running pipeline. */
enum Fault {
  KILL_JOB,
  RESCALE_FROM_SAVEPOINT,
  KILL_POSTGRES,
  KILL_KAFKA,
  KILL_CLICKHOUSE,
  CUT_POSTGRES,
  CUT_CLICKHOUSE,
  DROP_REPLY,
  DROP_REPLY_AND_KILL_JOB,
  STALL_INSERT,
  KILL_JOB_DURING_LOAD;

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
