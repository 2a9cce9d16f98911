package io.millrace.job.pipeline;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Secret;
import io.millrace.connectors.row.type.Names;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A key of the file with its value and its line. Its own errors never show a value, since a
 * misplaced one may be a password.
 */
final class Setting {
  private static final String MERGE = "<<";
  private static final Set<String> NOTHING = Set.of("", "~", "null", "Null", "NULL");
  private static final Pattern BAD_VARIABLE = Pattern.compile("(?<!\\$)\\$\\{(?![A-Za-z_]\\w*})");

  private static final Pattern KEY = Pattern.compile("^\\S+\\s[a-z-]+:");

  private record Origin(String file, Map<String, String> environment) {}

  private final Origin origin;
  private final String subject;
  private final String key;
  private final int line;
  private final Node node;

  private Setting(Origin origin, String subject, String key, int line, Node node) {
    this.origin = origin;
    this.subject = subject;
    this.key = key;
    this.line = line;
    this.node = node;
  }

  static Setting root(Path file, Map<String, String> environment) {
    Node root = YamlDocument.read(file);
    return new Setting(
        new Origin(file.toString(), environment), "", "the file", lineOf(root), root);
  }

  String key() {
    return key;
  }

  int line() {
    return line;
  }

  /** What errors say that they are about, such as {@code table "events"}. */
  String subject() {
    return subject;
  }

  /** This setting, as the subject of its errors and of those below it. */
  Setting asSection() {
    return about(key);
  }

  /** The same for an entry whose key is a name that the user chose. */
  Setting as(String kind) {
    return about(kind + " \"" + key + "\"");
  }

  private Setting about(String part) {
    return new Setting(origin, subject.isEmpty() ? part : subject + ", " + part, key, line, node);
  }

  PipelineError error(String problem) {
    return errorAt(line, problem);
  }

  private PipelineError errorAt(int at, String problem) {
    return new PipelineError(
        origin.file(), at, subject.isEmpty() ? problem : subject + ": " + problem);
  }

  /** Returns this mapping, unless it has a key beyond those given. */
  Setting withKeys(List<String> keys) {
    if (!isMapping()) {
      throw error(
          "%s must be followed by `key: value` lines, indented. Its keys are: %s."
              .formatted(key, String.join(", ", keys)));
    }
    for (Setting entry : entries()) {
      if (!keys.contains(entry.key) && !(subject.isEmpty() && entry.key.startsWith("x-"))) {
        throw entry.error(
            "there is no key \"" + entry.key + "\". " + Names.suggest(entry.key, keys));
      }
    }
    return this;
  }

  Optional<Setting> find(String name) {
    return entries().stream().filter(entry -> entry.key.equals(name)).findFirst();
  }

  /** The example is a value for the key, to show if it is missing. */
  Setting require(String name, String example) {
    return find(name)
        .orElseThrow(() -> error("%1$s is missing. Add `%1$s: %2$s`.".formatted(name, example)));
  }

  @Nullable String textOrNull(String name) {
    return find(name).map(Setting::text).orElse(null);
  }

  /** Refuses two keys that exclude each other. */
  void refuseBoth(String first, String second, String remedy) {
    if (find(first).isPresent() && find(second).isPresent()) {
      throw find(second).get().error(first + " and " + second + " cannot both be given. " + remedy);
    }
  }

  /** The entries of this mapping, in order, and then those that it merges with {@code <<}. */
  Collection<Setting> entries() {
    if (!(node instanceof MappingNode mapping)) {
      throw error(key + " must be followed by `name: …` lines, indented. Add them, or remove it.");
    }
    Map<String, Setting> entries = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      Setting entry = entry(tuple, mapping.getFlowStyle());
      Setting earlier = entries.putIfAbsent(entry.key, entry);
      if (earlier != null) {
        throw entry.error(
            "\"%s\" is already given on line %d. Remove or rename one of them."
                .formatted(entry.key, earlier.line));
      }
    }
    Setting merge = entries.remove(MERGE);
    if (merge != null) {
      for (Setting merged : merge.items()) {
        merged.entries().forEach(entry -> entries.putIfAbsent(entry.key, entry));
      }
    }
    return entries.values();
  }

  private Setting entry(NodeTuple tuple, FlowStyle style) {
    int at = lineOf(tuple.getKeyNode());
    if (!(tuple.getKeyNode() instanceof ScalarNode name) || name.getValue().isBlank()) {
      throw errorAt(at, "a key must be a name. Write `name: value`.");
    }
    if (style == FlowStyle.FLOW
        && tuple.getValueNode() instanceof ScalarNode value
        && value.isPlain()
        && value.getValue().isEmpty()) {
      throw errorAt(
          at,
          "an entry in { } is not `key: value`. A comma ends a value there, so put one that holds"
              + " a comma in quotes, as in \"Decimal(10, 2)\".");
    }
    return new Setting(origin, subject, YamlDocument.text(name), at, tuple.getValueNode());
  }

  /** The items of a list. Anything else is a list of one. */
  List<Setting> items() {
    if (!(node instanceof SequenceNode sequence)) {
      return List.of(this);
    }
    return sequence.getValue().stream()
        .map(item -> new Setting(origin, subject, key, lineOf(item), item))
        .toList();
  }

  List<String> texts() {
    return items().stream().map(Setting::text).toList();
  }

  boolean isMapping() {
    return node instanceof MappingNode;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  boolean isUnquoted() {
    return node instanceof ScalarNode scalar && scalar.isPlain();
  }

  /** The value, less the blanks around it. It is never empty. */
  String text() {
    String text = exactText().strip();
    if (text.isEmpty()) {
      throw error(key + " is empty. Give it a value, or remove it.");
    }
    return text;
  }

  /** The value with its variables filled in. */
  String exactText() {
    if (isUnquoted() && NOTHING.contains(written())) {
      throw error(key + " has no value. Give it one, or remove it.");
    }
    if (isUnquoted()
        && YamlDocument.line(node.getEndMark()) > lineOf(node)
        && KEY.matcher(written()).find()) {
      throw error(
          key
              + " runs on into the next line. Mend that line's indentation, and put a space after its colon.");
    }
    return expanded();
  }

  /** The value as a parser reads it. The parser's complaint follows the key in the error. */
  <T> T parsed(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw error(key + ": " + e.getMessage());
    }
  }

  /** The value as a duration of a second or more. */
  Duration secondOrMore() {
    Duration duration = parsed(Durations::parse);
    if (duration.toSeconds() < 1) {
      throw error(key + " is too short. Use 1s or more.");
    }
    return duration;
  }

  Secret secret() {
    if (isUnquoted() && written().isEmpty()) {
      throw error(key + " has no value. Put one that starts with # or & in quotes; '' is none.");
    }
    String text = expanded();
    // Only the process's own environment can be read again where the job runs.
    return origin.environment().equals(System.getenv())
        ? Secret.template(written())
        : Secret.literal(text);
  }

  private String expanded() {
    String written = written();
    if (BAD_VARIABLE.matcher(written).find()) {
      throw error(
          key
              + " has a ${ that is not ${NAME}. A variable has no default; for the text, write $${.");
    }
    try {
      return Secret.expand(written, origin.environment());
    } catch (Refusal unset) {
      throw error(key + ": " + unset.getMessage());
    }
  }

  private String written() {
    if (!(node instanceof ScalarNode scalar)) {
      throw error(
          key + " takes one value. Put it in quotes if it starts with [ or {, or holds \": \".");
    }
    return YamlDocument.text(scalar);
  }

  private static int lineOf(Node node) {
    return YamlDocument.line(node.getStartMark());
  }
}
