package io.millrace.connectors.postgres.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A column's type, with any domain resolved to its base.
 *
 * @param name the catalog's name of a built-in type, {@code enum} for any enum, or else the name of
 *     an extension's or user's type after a {@code +}
 * @param modifier the type's length, or precision and scale, as the catalog packs them
 * @param element the type of an array's elements, or null if this is not an array
 */
public record SourceType(String name, int modifier, @Nullable SourceType element) {}
