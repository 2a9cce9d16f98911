package io.millrace.connectors.row.type;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The table of type names, and the codec of each. */
public final class ColumnTypes {
  private static final Map<String, Function<TypeName, ColumnType>> FAMILIES = new TreeMap<>();

  static {
    for (int bits : new int[] {8, 16, 32, 64}) {
      plain(IntegerType.signed(bits));
      plain(IntegerType.unsigned(bits));
    }
    plain(new FloatType(32));
    plain(new FloatType(64));
    plain(new BoolType());
    plain(new StringType());
    plain(new UuidType());
    plain(TimeType.date());
    plain(TimeType.date32());
    FAMILIES.put("DateTime", name -> TimeType.dateTime(name.taking(0, 1).text(0)));
    FAMILIES.put(
        "DateTime64", name -> TimeType.dateTime64(name.taking(0, 2).number(0, 3), name.text(1)));
    FAMILIES.put(
        "Decimal", name -> new DecimalType(name.taking(1, 2).number(0, 0), name.number(1, 0)));
    Map.of("Decimal32", 9, "Decimal64", 18, "Decimal128", 38, "Decimal256", 76)
        .forEach(
            (family, digits) ->
                FAMILIES.put(
                    family, name -> new DecimalType(digits, name.taking(1, 1).number(0, 0))));
    FAMILIES.put("Nullable", name -> new NullableType(name.taking(1, 1).type(0)));
    FAMILIES.put("Array", name -> new ArrayType(name.taking(1, 1).type(0)));
    // ClickHouse builds the dictionary when it reads the block.
    FAMILIES.put("LowCardinality", name -> name.taking(1, 1).type(0));
  }

  private ColumnTypes() {}

  private static void plain(ColumnType type) {
    FAMILIES.put(
        type.name(),
        name -> {
          name.taking(0, 0);
          return type;
        });
  }

  /**
   * Finds the codec of a type as ClickHouse spells it.
   *
   * @throws IllegalArgumentException with a reason that a user can read
   */
  public static ColumnType parse(String text) {
    TypeName name = TypeName.split(text);
    Function<TypeName, ColumnType> family = FAMILIES.get(name.family());
    if (family == null) {
      throw new IllegalArgumentException(
          "there is no type \""
              + name.family()
              + "\". "
              + Names.suggest(name.family(), FAMILIES.keySet()));
    }
    return family.apply(name);
  }
}
