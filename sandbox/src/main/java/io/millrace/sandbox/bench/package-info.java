/** The benchmark command and its list of workloads. */
@NullMarked
package io.millrace.sandbox.bench;

import org.jspecify.annotations.NullMarked;
