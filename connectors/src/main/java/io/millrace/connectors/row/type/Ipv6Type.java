package io.millrace.connectors.row.type;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;

/** IPv6: sixteen bytes in network order. An IPv4 address is stored as {@code ::ffff:a.b.c.d}. */
final class Ipv6Type extends FixedWidthType {
  Ipv6Type() {
    super("IPv6", 16);
  }

  @Override
  public Object read(byte[] row, int at) {
    try {
      return InetAddresses.toAddrString(
          InetAddress.getByAddress(Arrays.copyOfRange(row, at, at + width)));
    } catch (UnknownHostException e) {
      throw new AssertionError("Any sixteen bytes are an address", e);
    }
  }

  @Override
  void parse(Bytes out, String text) {
    byte[] address = Ipv4Type.address(text).getAddress();
    if (address.length < width) {
      out.putZeros(10);
      out.putSized(-1, 2);
    }
    out.put(address);
  }
}
