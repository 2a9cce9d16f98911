package io.millrace.job.pipeline;

import com.google.common.primitives.Ints;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.job.streams.catalog.StreamSettings;
import io.millrace.job.streams.config.NamePattern;
import io.millrace.job.streams.config.Selector;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@code streams}. */
final class StreamsSection {
  private static final List<String> KEYS =
      List.of(
          "config",
          "schemas",
          "refresh",
          "period",
          "grace",
          "dedup-ttl",
          "max-columns",
          "include",
          "exclude",
          "high-volume");
  private static final Duration DEFAULT_REFRESH = Duration.ofSeconds(30);
  private static final Duration DEFAULT_PERIOD = Duration.ofHours(1);
  private static final Duration DEFAULT_TTL = Duration.ofDays(7);
  private static final int GRACES_PER_PERIOD = 60;
  private static final int DEFAULT_COLUMNS = 200;
  private static final int MOST_COLUMNS = 1000;

  private StreamsSection() {}

  static StreamSettings read(
      Setting setting,
      Path file,
      String pipeline,
      @Nullable KafkaServer kafka,
      ClickHouseServer clickhouse,
      Set<String> otherTables) {
    Setting section = setting.asSection().withKeys(KEYS);
    if (kafka == null) {
      throw section.error(
          "they are read from Kafka, but the file has no kafka section. Add one with bootstrap-servers.");
    }
    Duration period = section.find("period").map(StreamsSection::period).orElse(DEFAULT_PERIOD);
    return new StreamSettings(
        pipeline,
        kafka,
        clickhouse,
        location(section.require("config", "streams.json"), file),
        section.find("schemas").map(it -> folder(it, file)).orElse(null),
        section.find("refresh").map(Setting::secondOrMore).orElse(DEFAULT_REFRESH),
        period,
        section
            .find("grace")
            .map(it -> grace(it, period))
            .orElse(period.dividedBy(GRACES_PER_PERIOD)),
        section.find("dedup-ttl").map(Setting::secondOrMore).orElse(DEFAULT_TTL),
        section.find("max-columns").map(StreamsSection::columns).orElse(DEFAULT_COLUMNS),
        selector(section, "include"),
        selector(section, "exclude"),
        selector(section, "high-volume"),
        otherTables);
  }

  private static URI location(Setting setting, Path file) {
    String text = setting.text();
    if (!text.contains("://")) {
      return setting.parsed(path -> file.toAbsolutePath().resolveSibling(path).normalize().toUri());
    }
    if (text.matches("[^/]*//[^/?]*@.*")) {
      throw setting.error(
          setting.key()
              + " holds a user or a password, which would reach logs. Serve it without a login, or copy it to a file.");
    }
    try {
      if (Urls.HTTP.matcher(text).matches() && new URI(text).getHost() != null) {
        return new URI(text);
      }
    } catch (URISyntaxException e) {
      throw setting.error(
          setting.key() + " has a character that a URL cannot have. Write it as %XX.");
    }
    throw setting.error(
        setting.key() + " is neither a path nor a URL. Write a path, or https://HOST/PATH.");
  }

  private static URI folder(Setting setting, Path file) {
    URI location = location(setting, file);
    if (location.getQuery() != null) {
      throw setting.error(
          "schemas is a folder, below which each title is a path. Remove the ? and what follows.");
    }
    return URI.create(location.toString().replaceFirst("/?$", "/"));
  }

  private static Duration period(Setting setting) {
    Duration period = setting.secondOrMore();
    if (period.toMillisPart() != 0) {
      throw setting.error("period is not a whole number of seconds. Use one, such as 10s or 1h.");
    }
    return period;
  }

  private static Duration grace(Setting setting, Duration period) {
    Duration grace = setting.parsed(Durations::parse);
    if (grace.compareTo(period.dividedBy(2)) > 0) {
      throw setting.error(
          "grace is more than half the period, so periods would be late. Shorten it, or lengthen the period.");
    }
    return grace;
  }

  private static int columns(Setting setting) {
    Integer columns = Ints.tryParse(setting.text());
    if (columns == null || columns < 1 || columns > MOST_COLUMNS) {
      throw setting.error(
          "max-columns is out of range. Give a whole number from 1 to " + MOST_COLUMNS + ".");
    }
    return columns;
  }

  /** Each item is a name, a pattern, or a mapping of a stream's settings to their values. */
  private static Selector selector(Setting section, String key) {
    List<NamePattern> names = new ArrayList<>();
    List<Map<String, String>> settings = new ArrayList<>();
    for (Setting item : section.find(key).map(Setting::items).orElse(List.of())) {
      if (item.isMapping() && !item.entries().isEmpty()) {
        settings.add(
            item.entries().stream().collect(Collectors.toMap(Setting::key, Setting::text)));
      } else {
        names.add(item.parsed(NamePattern::of));
      }
    }
    return new Selector(names, settings);
  }
}
