package io.millrace.connectors.row.type;

import com.google.common.net.InetAddresses;
import java.net.Inet4Address;
import java.net.InetAddress;

/** IPv4: an unsigned 32-bit number. It takes that number, or the dotted text. */
final class Ipv4Type extends FixedWidthType {
  Ipv4Type() {
    super("IPv4", 4);
  }

  /** Reads an address of either version. It never asks for a host or a network interface. */
  static InetAddress address(String text) {
    if (text.indexOf('%') >= 0) {
      throw new IllegalArgumentException("an address with a scope");
    }
    return InetAddresses.forString(text);
  }

  @Override
  public Object read(byte[] row, int at) {
    return InetAddresses.fromInteger(Bytes.getInt(row, at)).getHostAddress();
  }

  @Override
  public void writeLong(Bytes out, long value) {
    if (value >>> 32 != 0) {
      throw BadValue.of(value, this);
    }
    out.putInt((int) value);
  }

  @Override
  void parse(Bytes out, String text) {
    if (!(address(text) instanceof Inet4Address address)) {
      throw BadValue.of(text, this);
    }
    out.putInt(InetAddresses.coerceToInteger(address));
  }
}
