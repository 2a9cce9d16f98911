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
    for (int bits : new int[] {128, 256}) {
      plain(WideIntegerType.signed(bits));
      plain(WideIntegerType.unsigned(bits));
    }
    plain(new Ipv4Type());
    plain(new Ipv6Type());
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
        .forEach((family, digits) ->
            FAMILIES.put(family, name -> new DecimalType(digits, name.taking(1, 1).number(0, 0))));
    FAMILIES.put("FixedString", name -> new FixedStringType(name.taking(1, 1).number(0, 0)));
    FAMILIES.put("Enum", EnumType::narrowest);
    FAMILIES.put("Enum8", name -> EnumType.of(8, name));
    FAMILIES.put("Enum16", name -> EnumType.of(16, name));
    FAMILIES.put("Nullable", ColumnTypes::nullable);
    FAMILIES.put("LowCardinality", ColumnTypes::lowCardinality);
    FAMILIES.put("Array", name -> new ArrayType(name.taking(1, 1).type(0)));
    FAMILIES.put("Map", name -> new MapType(name.taking(2, 2).type(0), name.type(1)));
    FAMILIES.put("Tuple", TupleType::of);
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

  private static ColumnType nullable(TypeName name) {
    if (TypeName.split(name.taking(1, 1).arguments().get(0)).family().equals("LowCardinality")) {
      throw new IllegalArgumentException(
          "LowCardinality cannot be inside Nullable. Write LowCardinality(Nullable(String))");
    }
    return new NullableType(name.type(0));
  }

  /** The codec is the inner type's: ClickHouse builds the dictionary when it reads the block. */
  private static ColumnType lowCardinality(TypeName name) {
    ColumnType inner = name.taking(1, 1).type(0);
    ColumnType values = inner.notNull();
    if (name.arguments().get(0).contains("LowCardinality")
        || !(values instanceof StringType
            || values instanceof FixedStringType
            || values instanceof UuidType)) {
      throw new IllegalArgumentException(
          "LowCardinality takes a String, FixedString or UUID, which may be Nullable");
    }
    return inner;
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
