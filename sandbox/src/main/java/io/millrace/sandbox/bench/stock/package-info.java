/** The baseline that is built from the stock Flink connectors alone. */
@NullMarked
package io.millrace.sandbox.bench.stock;

import org.jspecify.annotations.NullMarked;
