package io.millrace.connectors.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

class ElementSerializerTest {
  private static final ElementSerializer SERIALIZER = new ElementSerializer();
  private static final TableDefinition DEFINITION =
      new TableDefinition(
          "größe `1`",
          List.of(new Column("id", "Int64"), new Column("owner", "Nullable(Int32)")),
          List.of("id"),
          new Layout(
              Mode.MIRROR,
              List.of("path", "id"),
              "id % 3",
              new PathColumn("path", List.of(new PathColumn.Owner("owner", "hierarchies/h")))));
  private static final Table TABLE = Table.of(DEFINITION);

  @Test
  void elementsOfEveryKindAreReadBackOneAfterTheOther() throws IOException {
    List<Element> elements =
        List.of(
            new Rows(TABLE, new byte[] {1, 2, 3}, 4, 5),
            new Element.Floor(TABLE, 6),
            new Element.Sweep(TABLE, 7),
            new Element.Alter(
                TABLE,
                List.of(new Element.Initial("a", "b", null), new Element.Initial("c", null, "5"))),
            new Element.Clock(TABLE, "topic-0", 4, 14),
            new Element.Mark("t", Map.of("postgres", 8L, "é", Long.MAX_VALUE)),
            new Element.Moves(
                "t",
                "hierarchies/h",
                9,
                List.of(
                    new Element.Move(-1, "0/", "1/".repeat(40_000)),
                    new Element.Move(2, "3/", "0/"))),
            new Element.Block(TABLE, 10, 11, 12, new byte[] {13}));
    DataOutputSerializer out = new DataOutputSerializer(64);
    for (Element element : elements) {
      SERIALIZER.serialize(element, out);
    }

    DataInputDeserializer in = new DataInputDeserializer(out.getCopyOfBuffer());
    for (Element element : elements) {
      assertThat(SERIALIZER.deserialize(in))
          .hasSameClassAs(element)
          .usingRecursiveComparison()
          .withEqualsForType(Table::equals, Table.class)
          .isEqualTo(element);
    }
    assertThat(in.available()).isZero();
  }

  @Test
  void aTableThatThisProcessHasNotMetIsReadFromItsDefinition() throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(64);
    TABLE.write(out);
    byte[] withUnknownFingerprint = out.getCopyOfBuffer();
    withUnknownFingerprint[0]++;

    assertThat(Table.read(new DataInputDeserializer(withUnknownFingerprint)).definition())
        .isEqualTo(DEFINITION);
  }

  @Test
  void anUnknownTagIsRefused() {
    assertThatThrownBy(() -> SERIALIZER.deserialize(new DataInputDeserializer(new byte[] {99})))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("newer Millrace");
  }
}
