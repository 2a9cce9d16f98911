/** The benchmark of staged alters. */
@NullMarked
package io.millrace.sandbox.bench.alter;

import org.jspecify.annotations.NullMarked;
