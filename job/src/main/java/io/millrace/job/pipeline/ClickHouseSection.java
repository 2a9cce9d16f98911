package io.millrace.job.pipeline;

import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.row.Secret;
import java.util.List;

/** Reads {@code clickhouse}. */
final class ClickHouseSection {
  private static final List<String> KEYS =
      List.of("url", "database", "user", "password", "cluster");

  private ClickHouseSection() {}

  static ClickHouseServer read(Setting setting) {
    Setting section = setting.asSection().withKeys(KEYS);
    return new ClickHouseServer(
        url(section.require("url", "http://HOST:8123")),
        section.require("database", "NAME").text(),
        section.find("user").map(Setting::text).orElse("default"),
        section.find("password").map(Setting::secret).orElse(Secret.EMPTY),
        section.textOrNull("cluster"));
  }

  private static String url(Setting setting) {
    String url = Urls.withoutCredentials(setting);
    if (!Urls.HTTP.matcher(url).matches()) {
      throw setting.error(
          "the url is not that of ClickHouse's HTTP interface. Write http://HOST:8123 or"
              + " https://HOST:8443.");
    }
    return url;
  }
}
