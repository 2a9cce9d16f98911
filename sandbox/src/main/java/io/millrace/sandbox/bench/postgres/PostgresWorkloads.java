package io.millrace.sandbox.bench.postgres;

import static io.millrace.sandbox.bench.method.Contender.PEER;
import static io.millrace.sandbox.bench.method.Contender.STOCK;

import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The PostgreSQL workloads, sized so that a run takes ten seconds or more on two cores. */
public final class PostgresWorkloads {
  private PostgresWorkloads() {}

  public static List<Workload> all() {
    Map<Long, Source> loaded = new HashMap<>();
    Map<Contender, Integer> large = Map.of(PEER, 35, STOCK, 15);
    var ofThousands =
        new Backlogs(1_000, Map.of("catch-up", Layout.MIRROR, "catch-up-paths", Layout.PATHS));
    var ofOnes = new Backlogs(1, Map.of("catch-up-small", Layout.MIRROR));
    return List.of(
        new Load("load", Layout.MIRROR, 20_000_000, Map.of(STOCK, 6), loaded),
        new Load("load-paths", Layout.PATHS, 20_000_000, Map.of(STOCK, 6), loaded),
        new ShapedLoad("load-wide", Layout.WIDE, 3_000_000),
        new ShapedLoad("load-text", Layout.TEXT, 1_000_000),
        new ShapedLoad("load-uuids", Layout.UUIDS, 20_000_000),
        new ShapedLoad("load-skewed", Layout.PATHS, 10_000_000),
        new ShapedLoad("load-tables", Layout.MANY, 10_000_000),
        new Verify("verify", Layout.MIRROR, 20_000_000, loaded),
        new Verify("verify-paths", Layout.PATHS, 20_000_000, loaded),
        new CatchUp("catch-up", ofThousands, 6_000_000, large),
        new CatchUp("catch-up-paths", ofThousands, 6_000_000, large),
        new CatchUp("catch-up-small", ofOnes, 2_500_000, Map.of(PEER, 65, STOCK, 25)),
        new CommitDelay("delay", "1s", List.of(Contender.MILLRACE, PEER)),
        new CommitDelay("delay-250ms", "250ms", List.of(Contender.MILLRACE)),
        new Transfer("transfer", 1),
        new Transfer("transfer-10m", 5),
        new Transfer("transfer-100m", 50),
        new Restore(),
        new FirstRow());
  }
}
