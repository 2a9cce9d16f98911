package io.millrace.sandbox.bench.alter;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Trial;
import io.millrace.sandbox.gitlab.Checksum;
import io.millrace.sandbox.launch.MillraceProcess;
import io.millrace.sandbox.servers.Database;
import io.millrace.sandbox.servers.PostgresDatabase;
import io.millrace.sandbox.servers.Resources;
import io.millrace.sandbox.servers.Sandbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A mirror in 20 partitions, with its job. Every person has rows all over the table, and new rows
 * go to the last partition.
 */
final class Visits extends Trial {
  static final int PARTITIONS = 20;

  private static final int PEOPLE = 997;
  private static final int BURST = 100;
  private static final Duration BURST_PAUSE = Duration.ofMillis(100);
  private static final List<String> COLUMNS = List.of("id", "month", "person", "page");

  /** The conditions of the rows that were erased. */
  final List<String> erased = new ArrayList<>();

  private final PostgresDatabase source;
  private final MillraceProcess job;
  private long lastId;

  Visits(Bench bench, long rows) {
    super(bench, bench.sandbox().clickHouse().database(Database.freshName("alter")));
    Sandbox.start(List.of(bench.sandbox().postgres(), bench.sandbox().clickHouse()));
    source = bench.sandbox().postgres().createDatabase("alter");
    source.execute(
        "create table visits (id bigint primary key, month int not null, person int not null, page text not null)");
    add(rows, "(id - 1) * %s / %s".formatted(PARTITIONS, rows));
    source.execute("vacuum (freeze, analyze)");
    source.execute("checkpoint");
    job =
        startMillrace(
            Resources.text(getClass(), "visits.yaml").formatted(target.name()), source.env());
  }

  Pipeline pipeline() {
    return job.pipeline();
  }

  private void add(long rows, String month) {
    source.execute(
        "insert into visits select id, %s, id %% %s, md5(id::text) from generate_series(%s::bigint, %s) id"
            .formatted(month, PEOPLE, lastId + 1, lastId + rows));
    lastId += rows;
  }

  /** Called again and again, this adds up to a thousand rows a second. */
  void addBurst() {
    add(BURST, Integer.toString(PARTITIONS - 1));
    Uninterruptibles.sleepUninterruptibly(BURST_PAUSE);
  }

  long lastId() {
    return lastId;
  }

  @Override
  protected void run() {
    job.awaitCaughtUp(Bench.PATIENCE);
  }

  @Override
  public void check() {
    Checksum right =
        Checksum.of(source, "visits where not (" + String.join(" or ", erased) + ")", COLUMNS);
    Checksum stored = Checksum.of(target, "visits final", COLUMNS);
    if (!stored.equals(right)) {
      throw new IllegalStateException(
          "ClickHouse has %s, and should have %s".formatted(stored, right));
    }
  }

  @Override
  public void close() {
    super.close();
    bench.sandbox().postgres().dropDatabase(source);
  }
}
