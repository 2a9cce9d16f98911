package io.millrace.job.init;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.References;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Plan;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.Names;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Drafts an entry for every table of a database, and the hierarchies that its columns suggest. */
public final class PostgresDraft {
  /** Removing this mark from every line takes up what is proposed. */
  private static final String PROPOSED = "#? ";

  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(.*_)?(password|passwd|secret|token|api_key|private_key)(_(hash|digest|encrypted))?");

  private final Paths paths;
  private final Map<SourceTable, String> names = new LinkedHashMap<>();
  private final Map<TableName, String> leftOut = new LinkedHashMap<>();
  private final List<String> lines = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  /** What becomes of the hierarchies that are found. A sort key cannot change later. */
  public enum Paths {
    PROPOSE,
    USE
  }

  private PostgresDraft(Paths paths) {
    this.paths = paths;
  }

  /** Reads the given schemas, or with none given all. */
  public static Draft of(PostgresServer server, List<String> schemas, Paths paths) {
    return server.ask(postgres -> read(server, postgres, schemas, paths));
  }

  private static Draft read(
      PostgresServer server, Postgres postgres, List<String> schemas, Paths paths)
      throws SQLException {
    List<TableName> all = postgres.tableNames();
    List<String> known = all.stream().map(TableName::schema).distinct().toList();
    for (String schema : schemas) {
      if (!known.contains(schema)) {
        throw new Refusal(
            "The schema \"%s\" has no tables. %s"
                .formatted(schema, known.isEmpty() ? "" : Names.suggest(schema, known)));
      }
    }
    PostgresDraft draft = new PostgresDraft(paths);
    draft.name(
        postgres
            .describe(
                all.stream()
                    .filter(name -> schemas.isEmpty() || schemas.contains(name.schema()))
                    .toList(),
                "")
            .values());
    if (draft.names.isEmpty()) {
      throw new Refusal(
          "PostgreSQL at %s has no table that can be copied. %s"
              .formatted(
                  server.address(),
                  draft.leftOut.values().stream()
                      .findFirst()
                      .orElse("Name another database in its URL.")));
    }
    return draft.write(
        new Trees(List.copyOf(draft.names.keySet()), new References(postgres)).find());
  }

  /** A table keeps its own name. Of two with one name, that in {@code public} does. */
  private void name(Collection<SourceTable> tables) {
    Comparator<SourceTable> order =
        Comparator.comparing((SourceTable table) -> !table.name().schema().equals("public"))
            .thenComparing(table -> table.name().toString());
    for (SourceTable table : tables.stream().sorted(order).toList()) {
      Optional<String> flaw = flaw(table);
      if (flaw.isPresent()) {
        leftOut.put(table.name(), flaw.get());
        continue;
      }
      String own = table.name().name();
      boolean fits =
          !names.containsValue(own) && !own.matches("(?s)(_millrace_|hierarchies/|<<$).*|.*\\*.*");
      names.put(table, fits ? own : free((table.name().schema() + "_" + own).replace('*', '_')));
    }
  }

  private String free(String wanted) {
    return names.containsValue(wanted) ? free(wanted + "_") : wanted;
  }

  private static Optional<String> flaw(SourceTable table) {
    String source = table.name().toString();
    if (!TableName.parse(source.strip()).equals(table.name()) || source.endsWith("*")) {
      return Optional.of("a pipeline file cannot spell the name \"" + source + "\". Rename it.");
    }
    try {
      Plan.of(table, List.of(Feed.mirror(table.name().name(), table.name())));
      return Optional.empty();
    } catch (BadSetting e) {
      return Optional.of(e.problem());
    }
  }

  private Draft write(List<Trees.Tree> trees) {
    if (!trees.isEmpty()) {
      hierarchies(trees);
    }
    lines.add(
        "# Each entry is a ClickHouse table. It can also have exclude, mask, filter, columns, order-by and partition-by.");
    lines.add("tables:");
    names.keySet().forEach(table -> table(table, trees));
    leftOut.forEach((table, why) -> {
      lines.add("  " + Yaml.comment("Left out, " + table + ": " + why));
      notes.add("Left out, " + table + ": " + why);
    });
    return new Draft(lines, names.size(), notes);
  }

  private void propose(String line) {
    lines.add(paths == Paths.USE ? line : PROPOSED + line);
  }

  private String label(SourceTable table) {
    return requireNonNull(names.get(table)).replace('/', '_');
  }

  private void hierarchies(List<Trees.Tree> trees) {
    lines.add(
        "# These tables look like trees. A `path` gives each row its place in one, such as 1/20/300/, and follows moves.");
    if (paths == Paths.PROPOSE) {
      lines.add(
          "# It leads the sort key, so decide before the first run: remove each \"#? \", or run init with --paths.");
      notes.add(
          "Found a hierarchy in %s. To give rows a path, run again with --paths --force."
              .formatted(
                  trees.stream()
                      .map(tree -> tree.nodes().name().toString())
                      .collect(joining(", "))));
    }
    propose("hierarchies:");
    for (Trees.Tree tree : trees) {
      propose("  " + Yaml.key(label(tree.nodes())) + ":");
      propose("    postgres: " + Yaml.value(tree.nodes().name().toString()));
      propose("    " + tree.pointer().getKey() + ": " + Yaml.value(tree.pointer().getValue()));
      tree.prefix().ifPresent(prefix -> propose("    prefix: " + Yaml.value(prefix)));
      propose("    paths-table: " + Yaml.value(free(label(tree.nodes()) + "_paths")));
      if (!tree.links().isEmpty()) {
        propose("    links:");
      }
      tree.links()
          .forEach((link, node) ->
              propose(
                  "      %s: {postgres: %s, node: %s}"
                      .formatted(
                          Yaml.key(label(link)),
                          Yaml.value(link.name().toString()),
                          Yaml.value(node))));
    }
    lines.add("");
  }

  private void table(SourceTable table, List<Trees.Tree> trees) {
    lines.add("  " + Yaml.key(requireNonNull(names.get(table))) + ":");
    lines.add(
        "    postgres: "
            + Yaml.value(table.name().toString())
            + "   "
            + Yaml.comment("key: " + String.join(", ", table.key())));
    List<String> secrets =
        table.columnNames().stream()
            .filter(SECRET.asMatchPredicate())
            .filter(column -> !table.key().contains(column))
            .toList();
    if (!secrets.isEmpty()) {
      lines.add("    # exclude: " + Yaml.list(secrets) + "   # these may be secrets");
      notes.add(
          "%s may hold secrets in %s. See the `exclude` that is commented out."
              .formatted(table.name(), String.join(", ", secrets)));
    }
    trees.stream()
        .filter(tree -> tree.owners().containsKey(table))
        .findFirst()
        .ifPresent(tree -> path(table, tree));
  }

  private void path(SourceTable table, Trees.Tree tree) {
    propose("    path:");
    propose("      hierarchy: " + Yaml.value(label(tree.nodes())));
    if (table.column("path") != null) {
      propose("      column: hierarchy_path");
    }
    propose("      owners:   # the first that is set decides");
    for (Trees.Owner owner : requireNonNull(tree.owners().get(table))) {
      SourceTable link = owner.link();
      propose(
          "        - {column: %s%s}"
              .formatted(
                  Yaml.value(owner.column()),
                  link == null ? "" : ", link: " + Yaml.value(label(link))));
    }
  }
}
