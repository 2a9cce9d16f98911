package io.millrace.connectors.kafka.tape;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value that is looked for in every record, with the members that are looked for inside it. */
public final class Field {
  private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

  private final byte[] name;
  private final long head;
  private Field[] members = {};
  private @Nullable Field[] byHash = new Field[1];
  private int token = Tape.ABSENT;

  public Field() {
    this(new byte[0]);
  }

  private Field(byte[] name) {
    this.name = name;
    this.head = head(name, 0, name.length);
  }

  /** The member of this name, which is looked for from now on. */
  public Field member(String memberName) {
    byte[] bytes = memberName.getBytes(UTF_8);
    Field member = find(bytes, 0, bytes.length);
    if (member == null) {
      member = new Field(bytes);
      members = Arrays.copyOf(members, members.length + 1);
      members[members.length - 1] = member;
      index();
    }
    return member;
  }

  public Field member(List<String> path) {
    return path.isEmpty() ? this : member(path.get(0)).member(path.subList(1, path.size()));
  }

  /** Whether the name at a token is that of a member. */
  public boolean looksFor(Tape tape, int memberName) {
    return find(tape.bytes(memberName), tape.from(memberName), tape.length(memberName)) != null;
  }

  public boolean hasMembers() {
    return members.length > 0;
  }

  /** Where the value is in the current record, or {@link Tape#ABSENT}. */
  public int token() {
    return token;
  }

  /** Takes a value, and finds the members in it. Of two with one name, the later counts. */
  public void bind(Tape tape, int value) {
    token = value;
    for (Field member : members) {
      member.token = Tape.ABSENT;
    }
    if (members.length > 0 && tape.kind(value) == Tape.OBJECT) {
      for (int at = value + 1, end = tape.next(value); at < end; at = tape.next(at + 1)) {
        Field member = find(tape.bytes(at), tape.from(at), tape.length(at));
        if (member != null) {
          member.token = at + 1;
        }
      }
    }
    for (Field member : members) {
      if (member.hasMembers()) {
        member.bind(tape, member.token);
      }
    }
  }

  private void index() {
    byHash = new Field[Integer.highestOneBit(members.length) * 8];
    for (Field member : members) {
      int slot = hash(member.head, member.name, 0, member.name.length);
      while (byHash[slot & (byHash.length - 1)] != null) {
        slot++;
      }
      byHash[slot & (byHash.length - 1)] = member;
    }
  }

  private @Nullable Field find(byte[] text, int from, int length) {
    long first = head(text, from, length);
    for (int slot = hash(first, text, from, length); ; slot++) {
      Field member = byHash[slot & (byHash.length - 1)];
      if (member == null
          || (member.head == first && member.name.length == length && member.hasTail(text, from))) {
        return member;
      }
    }
  }

  private boolean hasTail(byte[] text, int from) {
    for (int at = name.length - 8; at > 0; at -= 8) {
      if (Bytes.getLong(name, at) != Bytes.getLong(text, from + at)) {
        return false;
      }
    }
    return true;
  }

  private static int hash(long head, byte[] text, int from, int length) {
    long tail = length > 8 ? Bytes.getLong(text, from + length - 8) >>> 24 : 0;
    return Integer.reverseBytes((int) (((head + tail) * SPREAD) >>> 32));
  }

  /** The first eight bytes of a name, filled up with zeros. */
  private static long head(byte[] text, int from, int length) {
    if (from + 8 <= text.length) {
      long word = Bytes.getLong(text, from);
      return length >= 8 ? word : word & ~(-1L << (length * 8));
    }
    long word = 0;
    for (int at = from + length - 1; at >= from; at--) {
      word = word << 8 | (text[at] & 0xFF);
    }
    return word;
  }
}
