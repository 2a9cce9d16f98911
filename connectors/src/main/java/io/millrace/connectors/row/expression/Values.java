package io.millrace.connectors.row.expression;

import dev.cel.common.values.CelByteString;
import dev.cel.common.values.CelValueConverter;
import dev.cel.common.values.NullValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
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

  /** Whether CEL takes it as it is. Asked first, because a failed test for an interface is slow. */
  static boolean isScalar(Object value) {
    return value instanceof Boolean
        || value instanceof Long
        || value instanceof String
        || value instanceof NullValue
        || value instanceof Double
        || value instanceof BigDecimal
        || value instanceof Instant;
  }

  static Object toCel(@Nullable Object value) {
    if (value == null) {
      return NULL;
    }
    if (isScalar(value)) {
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
    return value instanceof BigInteger whole
        ? new BigDecimal(whole)
        : CelValueConverter.getDefaultInstance().toRuntimeValue(value);
  }

  static @Nullable Object fromCel(Object value) {
    if (isScalar(value)) {
      return isNull(value) ? null : value;
    }
    if (value instanceof CelByteString bytes) {
      return bytes.toByteArray();
    }
    if (value instanceof List<?> list) {
      List<@Nullable Object> copy = new ArrayList<>(list.size());
      list.forEach(element -> copy.add(fromCel(element)));
      return copy;
    }
    return value;
  }
}
