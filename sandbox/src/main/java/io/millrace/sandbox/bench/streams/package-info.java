/** The workloads of streams. */
@NullMarked
package io.millrace.sandbox.bench.streams;

import org.jspecify.annotations.NullMarked;
