/** The workloads that read PostgreSQL, and the tools that are timed on them. */
@NullMarked
package io.millrace.sandbox.bench.postgres;

import org.jspecify.annotations.NullMarked;
