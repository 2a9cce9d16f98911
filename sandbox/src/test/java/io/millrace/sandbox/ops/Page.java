package io.millrace.sandbox.ops;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual. */
record Page(Path file, String text) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w+)\n(.*?)```");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");

  record Block(String language, String text) {}

  static Page at(String path) {
    try {
      return new Page(ROOT.resolve(path), Files.readString(ROOT.resolve(path)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Page> all() {
    return Stream.of(".", "docs", "deploy", "savepoints-docs")
        .flatMap(folder ->
            Stream.of(requireNonNull(ROOT.resolve(folder).toFile().list()))
                .map(name -> folder + "/" + name))
        .filter(path -> path.endsWith(".md"))
        .map(Page::at)
        .toList();
  }

  List<Block> blocks() {
    return BLOCK
        .matcher(text)
        .results()
        .map(block -> new Block(block.group(1), block.group(2)))
        .toList();
  }

  /**
   * A line's words as a shell takes them, up to a comment, another command or an [optional] part.
   */
  static List<String> words(String line) {
    return WORD.matcher(line)
        .results()
        .takeWhile(word -> !word.group().matches("[#&|>\\[].*"))
        .map(word ->
            Stream.of(word.group(1), word.group(2), word.group(3))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow())
        .toList();
  }

  @Override
  public String toString() {
    return ROOT.relativize(file).toString();
  }
}
