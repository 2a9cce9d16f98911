package io.millrace.job.streams.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.connectors.kafka.feed.FeedPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A stream config in Wikimedia's format. */
public final class StreamConfig {
  private static final int MOST_STREAMS = 5000;

  private final JsonNode root;
  private final List<Entry> entries = new ArrayList<>();

  private record Entry(
      NamePattern name, List<NamePattern> topics, List<String> prefixes, JsonNode settings) {
    boolean isPattern() {
      return name.isPattern() || topics.stream().anyMatch(NamePattern::isPattern);
    }

    boolean couldName(String stream) {
      return name.isPattern() ? name.matches(stream) : stream.startsWith(name.text());
    }

    ConfiguredStream stream(String streamName) {
      return new ConfiguredStream(
          streamName,
          new TreeMap<>(),
          settings.path("schema_title").textValue(),
          !isPattern() && settings.path("canary_events_enabled").booleanValue(),
          settings);
    }
  }

  public StreamConfig(JsonNode root) throws Unusable {
    this.root = root;
    JsonNode streams = root.path("streams");
    if (!streams.isObject()) {
      throw new Unusable("it has no object \"streams\"");
    }
    if (streams.size() > MOST_STREAMS) {
      throw new Unusable("it has more than " + MOST_STREAMS + " streams");
    }
    for (Map.Entry<String, JsonNode> stream : streams.properties()) {
      try {
        entries.add(entry(NamePattern.of(stream.getKey()), stream.getValue()));
      } catch (IllegalArgumentException e) {
        throw new Unusable("in the stream \"%s\", %s".formatted(stream.getKey(), e.getMessage()));
      }
    }
  }

  private static Entry entry(NamePattern name, JsonNode settings) {
    if (!settings.isObject()) {
      throw new IllegalArgumentException("the settings are not an object");
    }
    expect(settings, "schema_title", JsonNode::isTextual, "a string");
    expect(settings, "canary_events_enabled", JsonNode::isBoolean, "true or false");
    List<String> prefixes = texts(settings, "topic_prefixes");
    List<String> topics = texts(settings, "topics");
    if (!settings.hasNonNull("topics") && !name.isPattern()) {
      topics =
          prefixes.isEmpty()
              ? List.of(name.text())
              : prefixes.stream().map(prefix -> prefix + name.text()).toList();
    }
    List<NamePattern> patterns = topics.stream().map(NamePattern::of).toList();
    for (NamePattern topic : patterns) {
      if (!topic.isPattern() && !FeedPlan.isTopic(topic.text())) {
        throw new IllegalArgumentException("\"" + topic.text() + "\" cannot be a topic's name");
      }
    }
    if (patterns.isEmpty() && !name.isPattern()) {
      throw new IllegalArgumentException("the list of topics is empty");
    }
    return new Entry(name, patterns, prefixes, settings);
  }

  private static List<String> texts(JsonNode settings, String key) {
    expect(
        settings,
        key,
        it -> it.isArray() && it.valueStream().allMatch(JsonNode::isTextual),
        "a list of strings");
    return settings.path(key).valueStream().map(JsonNode::textValue).toList();
  }

  private static void expect(JsonNode settings, String key, Predicate<JsonNode> fits, String what) {
    if (settings.hasNonNull(key) && !fits.test(settings.path(key))) {
      throw new IllegalArgumentException(key + " is not " + what);
    }
  }

  public String json() {
    return root.toString();
  }

  /** The streams that it names, and then those that its patterns find among the other topics. */
  public List<ConfiguredStream> streams(Set<String> existingTopics) {
    List<Entry> named = entries.stream().filter(entry -> !entry.isPattern()).toList();
    Set<String> datacenters = datacenters(named);
    Map<String, ConfiguredStream> streams = new LinkedHashMap<>();
    Set<String> free = new TreeSet<>(existingTopics);
    for (Entry entry : named) {
      ConfiguredStream stream = entry.stream(entry.name().text());
      streams.put(stream.name(), stream);
      for (NamePattern topic : entry.topics()) {
        String prefix = prefixBefore(stream.name(), topic.text());
        String first = firstPart(topic.text());
        boolean known =
            prefix.isEmpty() && !topic.matches(stream.name()) && datacenters.contains(first);
        stream.datacenters().put(topic.text(), known ? first : prefix);
        free.remove(topic.text());
      }
    }
    Map<String, ConfiguredStream> found = new TreeMap<>();
    for (String topic : free) {
      for (Entry entry : entries) {
        String prefix = entry.isPattern() ? prefixIn(entry, topic, datacenters) : null;
        if (prefix != null) {
          String name = prefix.isEmpty() ? topic : topic.substring(prefix.length() + 1);
          if (!streams.containsKey(name)) {
            found.computeIfAbsent(name, entry::stream).datacenters().put(topic, prefix);
          }
          break;
        }
      }
    }
    streams.putAll(found);
    return List.copyOf(streams.values());
  }

  /** The prefixes that the config declares, or that it puts before the names of streams. */
  private Set<String> datacenters(List<Entry> named) {
    Set<String> all = new HashSet<>();
    entries.forEach(entry -> entry.prefixes().forEach(it -> all.add(it.replaceFirst("\\.$", ""))));
    for (Entry entry : named) {
      entry.topics().forEach(topic -> all.add(prefixBefore(entry.name().text(), topic.text())));
    }
    all.remove("");
    return all;
  }

  private static String prefixBefore(String stream, String topic) {
    return topic.endsWith("." + stream)
        ? topic.substring(0, topic.length() - stream.length() - 1)
        : "";
  }

  private static String firstPart(String topic) {
    int dot = topic.indexOf('.');
    return dot < 0 || dot == topic.length() - 1 ? "" : topic.substring(0, dot);
  }

  /** A topic's prefix, which may be empty, or null if the entry does not match the topic. */
  private static @Nullable String prefixIn(Entry entry, String topic, Set<String> datacenters) {
    String first = firstPart(topic);
    boolean rest = !first.isEmpty() && entry.couldName(topic.substring(first.length() + 1));
    boolean whole = entry.couldName(topic);
    boolean matches =
        entry.topics().isEmpty()
            ? rest || whole
            : entry.topics().stream().anyMatch(it -> it.matches(topic));
    if (!matches) {
      return null;
    }
    return datacenters.contains(first) || (rest && !whole) ? first : "";
  }
}
