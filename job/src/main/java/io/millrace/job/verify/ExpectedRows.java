package io.millrace.job.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works out what the copy should hold for each row of {@link SourceSql#rows}. */
final class ExpectedRows {
  private static final int PATH = 3;

  private final Subject subject;
  private final List<SourceColumn> inputs;

  ExpectedRows(Subject subject) {
    this.subject = subject;
    this.inputs = subject.inputs();
  }

  Reading read(ResultSet row) throws SQLException {
    Map<String, SourceValues.Value> values = new HashMap<>();
    int next = PATH + 1;
    for (SourceColumn input : inputs) {
      String text = row.getString(next++);
      Array array = SourceValues.isArray(input) ? row.getArray(next++) : null;
      values.put(
          input.name(),
          new SourceValues.Value(input, text, array == null ? null : array.getArray()));
    }
    Function<SourceColumn, SourceValues.Value> of =
        input -> requireNonNull(values.get(input.name()));
    if (!passesFilter(of)) {
      return Reading.NONE;
    }
    Bytes out = new Bytes(128);
    for (Field field : subject.fields()) {
      if (field.origin() instanceof Field.Located) {
        field.type().write(out, row.getString(PATH));
      } else {
        write(field, of, out);
      }
    }
    List<String> key =
        inputs.stream()
            .limit(subject.key().size())
            .map(each -> requireNonNull(of.apply(each).text()))
            .toList();
    return Reading.ofRow(subject, Reading.Side.SOURCE, out.toArray(), row.getLong(2), key);
  }

  private boolean passesFilter(Function<SourceColumn, SourceValues.Value> of) {
    Formula filter = subject.filter();
    try {
      return filter == null || filter.expression().test(arguments(filter, of));
    } catch (BadValue e) {
      // The reason is left out, as it could quote a value that is masked or excluded.
      throw new Refusal(
          "table \"%s\": the filter fails for a row. Change it so that it has an answer for every row."
              .formatted(subject.name()));
    }
  }

  private static void write(Field field, Function<SourceColumn, SourceValues.Value> of, Bytes out) {
    ColumnType type = field.type();
    if (field.origin() instanceof Field.Copied copied) {
      of.apply(copied.column()).write(type, field.fallback(), out);
      return;
    }
    Object value = null;
    if (field.origin() instanceof Field.Hashed hashed) {
      value = hash(hashed, of.apply(hashed.column()));
    } else if (field.origin() instanceof Field.Computed computed) {
      value = evaluate(computed.formula(), of);
    }
    if (value == null || !SourceValues.tryWrite(type, value, out)) {
      SourceValues.writeSubstitute(type, field.fallback(), out);
    }
  }

  /** The hash of what a String column would hold: the text, or a bytea's bytes. */
  private static @Nullable String hash(Field.Hashed hashed, SourceValues.Value value) {
    String text = value.text();
    if (text == null) {
      return null;
    }
    byte[] bytes =
        hashed.column().type().name().equals("bytea")
            ? HexFormat.of().parseHex(text, 2, text.length())
            : text.getBytes(UTF_8);
    return hashed.hash().hashBytes(bytes).toString();
  }

  /** An expression that fails gets the same substitute as NULL. */
  private static @Nullable Object evaluate(
      Formula formula, Function<SourceColumn, SourceValues.Value> of) {
    try {
      return formula.expression().evaluate(arguments(formula, of));
    } catch (BadValue e) {
      return null;
    }
  }

  private static @Nullable Object[] arguments(
      Formula formula, Function<SourceColumn, SourceValues.Value> of) {
    @Nullable Object[] arguments = new Object[formula.inputs().size()];
    Bytes scratch = new Bytes(32);
    for (int i = 0; i < arguments.length; i++) {
      scratch.truncate(0);
      of.apply(formula.inputs().get(i)).write(formula.types().get(i), null, scratch);
      arguments[i] = formula.types().get(i).read(scratch.array(), 0);
    }
    return arguments;
  }
}
