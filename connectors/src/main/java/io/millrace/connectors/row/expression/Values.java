package io.millrace.connectors.row.expression;

import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries values into CEL, which has an object for null, and out of it. */
final class Values {
  static final Object NULL = NullValue.NULL_VALUE;

  private Values() {}

  static boolean isNull(Object value) {
    return value instanceof NullValue;
  }

  static Object toCel(@Nullable Object value) {
    if (value == null) {
      return NULL;
    }
    // These come first because a failed test for an interface is slow.
    if (value instanceof Long || value instanceof String) {
      return value;
    }
    if (value instanceof List<?> list) {
      List<Object> copy = new ArrayList<>(list.size());
      list.forEach(element -> copy.add(toCel(element)));
      return copy;
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, element) -> copy.put(key, toCel(element)));
      return copy;
    }
    return value instanceof BigInteger whole ? new BigDecimal(whole) : value;
  }

  static @Nullable Object fromCel(Object value) {
    if (value instanceof Boolean) {
      return value;
    }
    if (value instanceof CelByteString bytes) {
      return bytes.toByteArray();
    }
    if (value instanceof List<?> list) {
      List<@Nullable Object> copy = new ArrayList<>(list.size());
      list.forEach(element -> copy.add(fromCel(element)));
      return copy;
    }
    return isNull(value) ? null : value;
  }
}
