package io.millrace.job.pipeline;

import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.row.Secret;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code postgres}: the server at the top of the file, and a table's name elsewhere. */
final class PostgresSection {
  private static final List<String> KEYS =
      List.of("url", "user", "password", "mask-key", "load-rate");
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:postgresql|postgresql|postgres)://(%1$s(?:,%1$s){0,31})(/[^?\\s]*)?(\\?.*)?"
              .formatted(Urls.HOST));

  /** The driver's form for a database on this machine. */
  private static final Pattern LOCAL = Pattern.compile("jdbc:postgresql:[^/:\\s]+");

  private PostgresSection() {}

  static PostgresServer read(Setting setting) {
    Setting section = setting.asSection().withKeys(KEYS);
    return new PostgresServer(
        url(section.require("url", "jdbc:postgresql://HOST:5432/DATABASE")),
        section.require("user", "NAME").text(),
        section.find("password").map(Setting::secret).orElse(Secret.EMPTY));
  }

  /** In rows a second, or 0 for no limit. */
  static long loadRate(Setting section) {
    Setting rate = section.asSection().find("load-rate").orElse(null);
    if (rate != null && !rate.text().matches("[1-9][0-9]{0,11}")) {
      throw rate.error("load-rate is a number of rows a second. Write one such as 50000.");
    }
    return rate == null ? 0 : Long.parseLong(rate.text());
  }

  /** The source of a table, a hierarchy or a link. */
  static TableName source(Setting entry) {
    Setting setting = entry.require("postgres", "SCHEMA.TABLE");
    String text = setting.text();
    TableName table = TableName.parse(text);
    if (table.schema().isEmpty() || table.name().isEmpty() || text.contains("://")) {
      throw setting.error("postgres names a table here. Write `postgres: SCHEMA.TABLE`.");
    }
    return table;
  }

  private static String url(Setting setting) {
    String url = Urls.withoutCredentials(setting);
    if (LOCAL.matcher(url).matches()) {
      return url;
    }
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw setting.error(
          "the url is not one of PostgreSQL. Write jdbc:postgresql://HOST:5432/DATABASE.");
    }
    return parts.replaceFirst(
        parts.group(2) == null ? "jdbc:postgresql://$1/$3" : "jdbc:postgresql://$1$2$3");
  }
}
