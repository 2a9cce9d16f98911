package io.millrace.job.pipeline;

import java.util.Optional;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Explains YAML that does not parse. The parser's own words quote the file, which may hold a
 * password, so they are never passed on, not even as a cause.
 */
final class YamlMistakes {
  private static final char NO_BREAK_SPACE = '\u00A0';

  private YamlMistakes() {}

  static PipelineError explain(String file, String text, YamlEngineException failure) {
    if (failure instanceof ReaderException unreadable) {
      return new PipelineError(
          file,
          lineAt(text, unreadable.getPosition()),
          "there is a control character here. Remove it, and save the file as UTF-8.");
    }
    if (!(failure instanceof MarkedYamlEngineException marked)) {
      return new PipelineError(file, "it is not YAML 1.2. Give the path of a pipeline file.");
    }
    int odd = text.indexOf(NO_BREAK_SPACE);
    int oddLine = odd < 0 ? 0 : lineAt(text, text.codePointCount(0, odd));
    String said = marked.getContext() + " " + marked.getProblem();
    // For what was left open, the place where the parser gave up is of no use.
    boolean open = said.matches("(?s).*(simple key|quoted scalar|flow (mapping|sequence)).*");
    Optional<Mark> mark = open ? marked.getContextMark() : marked.getProblemMark();
    int line = YamlDocument.line(mark);
    // The parser notices one on its line, or on the next.
    if (oddLine > 0 && (oddLine == line || oddLine == line - 1)) {
      return new PipelineError(
          file, oddLine, "there is a no-break space here. Type a plain space.");
    }
    return new PipelineError(file, line, advice(said));
  }

  private static int lineAt(String text, int codePoint) {
    return 1 + (int) text.codePoints().limit(codePoint).filter(c -> c == '\n').count();
  }

  private static String advice(String said) {
    if (said.contains("(TAB)")) {
      return "YAML does not allow a tab here. Use spaces.";
    }
    if (said.contains("undefined alias")) {
      return "this alias has no anchor above it. Define it first with &, or put a value that"
          + " starts with * in quotes.";
    }
    if (said.contains("single document")) {
      return "a second YAML document starts here. Remove the ---, or give it a file of its own.";
    }
    if (said.contains("double-quoted scalar")) {
      return "in double quotes, a backslash starts an escape. Use single quotes.";
    }
    if (said.contains("quoted scalar")) {
      return "a quote that opens here is not closed. Close it.";
    }
    if (said.contains("simple key")) {
      return "this line is not `key: value`. Add the colon and a space after it, or mend the indentation.";
    }
    if (said.contains("flow mapping") || said.contains("flow sequence")) {
      return "the [ ] or { } that opens here is not closed, or a value in it needs quotes. Put"
          + " double quotes around a value that holds a comma, a colon or a bracket.";
    }
    return "this is not valid YAML. Check the indentation and the space after each colon, and put"
        + " quotes around a value that holds \": \" or starts with a symbol or a quote.";
  }
}
