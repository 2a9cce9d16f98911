package io.millrace.job.pipeline;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.comments.CommentLine;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Turns a file into a tree of bounded size, in which every scalar is text as it was written. */
final class YamlDocument extends Composer {
  private static final int MOST_BYTES = 1 << 20;
  private static final int MOST_DEPTH = 32;
  private static final int MOST_EXPANDED = 8 << 20;

  // In [ ] and { }, YAML would take the braces of ${NAME} for its own. So the parser sees two
  // private-use characters in their place.
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");
  private static final Pattern MASKED = Pattern.compile("\\$\uE000(\\w+)\uE001");

  private final String file;
  private int depth;
  private int expanded;

  private YamlDocument(String file, String text, LoadSettings settings) {
    super(settings, new ParserImpl(settings, new StreamReader(settings, text)));
    this.file = file;
  }

  static Node read(Path path) {
    String file = path.toString();
    String text = VARIABLE.matcher(load(path)).replaceAll("\\$\uE000$1\uE001");
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new FailsafeSchema())
            // What aliases expand to is bounded instead of their number.
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .setBufferSize(text.length() + 1)
            .build();
    try {
      return new YamlDocument(file, text, settings).root();
    } catch (YamlEngineException e) {
      throw YamlMistakes.explain(file, text, e);
    }
  }

  static String text(ScalarNode scalar) {
    return MASKED.matcher(scalar.getValue()).replaceAll("\\${$1}");
  }

  static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }

  private static String load(Path path) {
    String file = path.toString();
    try (InputStream in = Files.newInputStream(path)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new PipelineError(
            file, "it is larger than 1 MiB. Split it into several pipelines, or use anchors.");
      }
      StringWriter text = new StringWriter();
      try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
        reader.transferTo(text);
      }
      return text.toString();
    } catch (NoSuchFileException e) {
      throw new PipelineError(file, "there is no such file. Give the path of a pipeline file.");
    } catch (AccessDeniedException e) {
      throw new PipelineError(file, "this user may not read it. Change its permissions.");
    } catch (CharacterCodingException e) {
      throw new PipelineError(file, "it is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw new PipelineError(
          file, "it cannot be read (" + e.getMessage() + "). Give the path of a pipeline file.");
    }
  }

  private Node root() {
    Node root =
        getSingleNode()
            .orElseThrow(() ->
                new PipelineError(file, "it is empty. It needs name, clickhouse and tables."));
    measure(root, 0);
    return root;
  }

  @Override
  protected Node composeScalarNode(Optional<Anchor> anchor, List<CommentLine> comments) {
    refuseTag(((ScalarEvent) parser.peekEvent()).getTag());
    return super.composeScalarNode(anchor, comments);
  }

  @Override
  protected SequenceNode composeSequenceNode(Optional<Anchor> anchor) {
    enter();
    SequenceNode node = super.composeSequenceNode(anchor);
    depth--;
    return node;
  }

  @Override
  protected Node composeMappingNode(Optional<Anchor> anchor) {
    enter();
    Node node = super.composeMappingNode(anchor);
    depth--;
    return node;
  }

  private void enter() {
    refuseTag(((CollectionStartEvent) parser.peekEvent()).getTag());
    if (++depth > MOST_DEPTH) {
      throw tooDeep(parser.peekEvent().getStartMark());
    }
  }

  /** A filter such as {@code ! deleted} would otherwise lose its {@code !} without a word. */
  private void refuseTag(Optional<String> tag) {
    if (tag.isPresent()) {
      throw new PipelineError(
          file,
          line(parser.peekEvent().getStartMark()),
          "YAML reads a value that starts with ! as a tag. Put the value in quotes.");
    }
  }

  /** Walks the tree as its readers will, through every alias. */
  private void measure(Node node, int level) {
    if (level > MOST_DEPTH) {
      throw tooDeep(node.getStartMark());
    }
    expanded += 1 + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
    if (expanded > MOST_EXPANDED) {
      throw new PipelineError(
          file, "with its aliases written out it is larger than 8 MiB. Use fewer aliases.");
    }
    if (node instanceof SequenceNode sequence) {
      sequence.getValue().forEach(item -> measure(item, level + 1));
    } else if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        measure(entry.getKeyNode(), level + 1);
        measure(entry.getValueNode(), level + 1);
      }
    }
  }

  private PipelineError tooDeep(Optional<Mark> mark) {
    return new PipelineError(
        file,
        line(mark),
        "this is nested more than %d deep, or holds an alias of itself. Flatten it."
            .formatted(MOST_DEPTH));
  }
}
