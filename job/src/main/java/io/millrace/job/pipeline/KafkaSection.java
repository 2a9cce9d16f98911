package io.millrace.job.pipeline;

import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.row.Secret;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads {@code kafka} at the top of the file. */
final class KafkaSection {
  private static final List<String> KEYS =
      List.of("bootstrap-servers", "properties", "schema-registry");
  private static final List<String> REGISTRY_KEYS = List.of("url", "user", "password");
  private static final Pattern BROKER =
      Pattern.compile("(?:\\w+://)?" + Urls.HOST + "(?<=:[0-9]{1,5})");

  private KafkaSection() {}

  static KafkaServer read(Setting setting) {
    Setting section = setting.asSection().withKeys(KEYS);
    Map<String, Secret> properties = new HashMap<>();
    section
        .find("properties")
        .ifPresent(all -> all.entries().forEach(it -> properties.put(it.key(), it.secret())));
    return new KafkaServer(
        brokers(section.require("bootstrap-servers", "HOST:9092")),
        properties,
        section.find("schema-registry").map(KafkaSection::registry).orElse(null));
  }

  private static String brokers(Setting setting) {
    List<String> brokers =
        Arrays.stream(String.join(",", setting.texts()).split(",", -1)).map(String::strip).toList();
    if (!brokers.stream().allMatch(BROKER.asMatchPredicate())) {
      throw setting.error(
          "bootstrap-servers is not a list of brokers. Write HOST:9092, or several with commas.");
    }
    return String.join(",", brokers);
  }

  private static KafkaServer.Registry registry(Setting setting) {
    if (!setting.isMapping()) {
      return new KafkaServer.Registry(registryUrl(setting), null, Secret.EMPTY);
    }
    Setting section = setting.asSection().withKeys(REGISTRY_KEYS);
    return new KafkaServer.Registry(
        registryUrl(section.require("url", "http://HOST:8081")),
        section.textOrNull("user"),
        section.find("password").map(Setting::secret).orElse(Secret.EMPTY));
  }

  private static String registryUrl(Setting setting) {
    String url = Urls.withoutCredentials(setting);
    if (!Urls.HTTP.matcher(url).matches()) {
      throw setting.error("the url is not that of a schema registry. Write http://HOST:8081.");
    }
    return url;
  }
}
