package io.millrace.job.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.primitives.Longs;
import io.millrace.connectors.row.type.ColumnType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.flink.runtime.client.JobExecutionException;
import org.jspecify.annotations.Nullable;

/** The two kinds of batch job: checksums by bucket, and rows by key. */
final class Comparison {
  private final BatchCluster cluster;
  private final Servers servers;
  private final CopySql copySql;
  private final List<Findings> findings;

  /** The findings are in the order of their subjects' numbers. */
  Comparison(BatchCluster cluster, Servers servers, CopySql copySql, List<Findings> findings) {
    this.cluster = cluster;
    this.servers = servers;
    this.copySql = copySql;
    this.findings = findings;
  }

  /** Has the servers sum what they can, and returns what is left to compare row by row. */
  List<Scope> sums(Digest digest) throws JobExecutionException, InterruptedException {
    Instant now = Instant.now();
    List<Scope> left = new ArrayList<>();
    List<String> ofSource = new ArrayList<>();
    List<String> ofCopy = new ArrayList<>();
    Map<Integer, Scope.Buckets> differing = new TreeMap<>();
    for (Findings each : findings) {
      Subject subject = each.subject;
      Checksum checksum = Checksum.of(subject, digest).orElse(null);
      if (checksum == null) {
        left.add(new Scope.All(subject));
      } else {
        ofSource.addAll(SourceSql.sums(subject, checksum, digest, now));
        ofCopy.add(copySql.sums(subject, checksum, now));
        differing.put(
            subject.number(),
            new Scope.Buckets(subject, checksum, Collections.synchronizedList(new ArrayList<>())));
      }
    }
    run(
        ofSource,
        ofCopy,
        Comparison::sum,
        group -> {
          Reading any = group.get(0);
          Total source = Total.of(group, Reading.Side.SOURCE);
          findings.get(any.subject()).count(source.rows());
          if (!source.equals(Total.of(group, Reading.Side.COPY))) {
            requireNonNull(differing.get(any.subject())).buckets().add(any.id());
          }
        });
    differing.values().stream().filter(each -> !each.buckets().isEmpty()).forEach(left::add);
    return left;
  }

  /** ClickHouse's sum wraps around, so only the low 64 bits count. */
  private static Reading sum(Reading.Side side, ResultSet row) throws SQLException {
    byte[] checksum = Longs.toByteArray(row.getBigDecimal(4).longValue());
    return new Reading(
        row.getInt(1), side, Long.toString(row.getLong(2)), checksum, row.getLong(3), List.of());
  }

  private record Total(long rows, long checksum) {
    static Total of(List<Reading> group, Reading.Side side) {
      List<Reading> parts = group.stream().filter(each -> each.side() == side).toList();
      return new Total(
          parts.stream().mapToLong(Reading::stamp).sum(),
          parts.stream().mapToLong(each -> Longs.fromByteArray(each.value())).sum());
    }
  }

  /** Compares rows, and adds each key that differs to its subject's findings. */
  void rows(List<Scope> scopes) throws JobExecutionException, InterruptedException {
    Instant now = Instant.now();
    Map<Integer, Rows> bySubject =
        scopes.stream()
            .collect(toMap(scope -> scope.subject().number(), scope -> new Rows(scope, now)));
    run(
        scopes.stream().flatMap(scope -> SourceSql.rows(scope).stream()).toList(),
        scopes.stream().flatMap(scope -> copySql.rows(scope).stream()).toList(),
        (side, row) -> requireNonNull(bySubject.get(row.getInt(1))).read(side, row),
        group -> requireNonNull(bySubject.get(group.get(0).subject())).judge(group));
  }

  /** One subject's part in a comparison of rows. */
  private final class Rows {
    private final Scope scope;
    private final Subject subject;
    private final ExpectedRows expected;
    private final Subject.@Nullable Horizon horizon;

    Rows(Scope scope, Instant now) {
      this.scope = scope;
      this.subject = scope.subject();
      this.expected = new ExpectedRows(subject);
      this.horizon = subject.horizon(now).orElse(null);
    }

    Reading read(Reading.Side side, ResultSet row) throws SQLException {
      Reading reading =
          side == Reading.Side.SOURCE
              ? expected.read(row)
              : Reading.ofRow(
                  subject,
                  side,
                  HexFormat.of().parseHex(row.getString(3)),
                  row.getLong(2),
                  List.of());
      return reading.id().isEmpty() || mayHaveExpired(reading.value()) ? Reading.NONE : reading;
    }

    private boolean mayHaveExpired(byte[] row) {
      if (horizon == null) {
        return false;
      }
      ColumnType type = subject.fields().get(horizon.field()).type();
      return type.read(row, subject.offset(row, horizon.field())) instanceof Instant time
          && time.isBefore(horizon.time());
    }

    void judge(List<Reading> group) {
      Findings own = findings.get(subject.number());
      if (scope instanceof Scope.All
          && group.stream().anyMatch(each -> each.side() == Reading.Side.SOURCE)) {
        own.count(1);
      }
      if (!(scope instanceof Scope.Keys)) {
        own.countFetched();
      }
      Suspect.of(subject, group).ifPresent(own::add);
    }
  }

  private interface RowReader {
    Reading read(Reading.Side side, ResultSet row) throws SQLException;
  }

  private void run(
      List<String> ofSource, List<String> ofCopy, RowReader reader, Consumer<List<Reading>> judge)
      throws JobExecutionException, InterruptedException {
    if (!ofSource.isEmpty()) {
      cluster.run(
          new Queries(
              Servers.POSTGRES,
              () -> servers.openPostgres().connection(),
              ofSource,
              row -> reader.read(Reading.Side.SOURCE, row)),
          new Queries(
              Servers.CLICKHOUSE,
              servers::openClickHouse,
              ofCopy,
              row -> reader.read(Reading.Side.COPY, row)),
          judge);
    }
  }
}
